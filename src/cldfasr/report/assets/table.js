// Tables that can be searched and sorted.

const PAGE_OF_ROWS = 300;

// A column is {title, value(row), cell(row)?, isNumber?}. Rows are sorted and found by `value`.
// `search` labels a search box, and `tools` stand beside it.
function table(columns, rows, { search = null, tools = [] } = {}) {
  const body = html("tbody");
  const more = html("div");
  let [query, limit, order] = ["", PAGE_OF_ROWS, rows];
  const kind = (column) => (column.isNumber ? "number" : null);
  const isFound = (row) =>
    columns.some((column) => !column.isNumber && searchKey(column.value(row)).includes(query));
  const cell = (column, row) =>
    html("td", { class: kind(column) }, (column.cell ?? column.value)(row));

  function draw() {
    const found = query ? order.filter(isFound) : order;
    refill(
      body,
      found.slice(0, limit).map((row) =>
        html(
          "tr",
          {},
          columns.map((c) => cell(c, row)),
        ),
      ),
    );
    const showMore = () => draw((limit += 3 * PAGE_OF_ROWS));
    const rest = found.length - limit;
    refill(
      more,
      !found.length && note("None."),
      rest > 0 && button(`More (${whole(rest)} left)`, showMore),
    );
  }

  // Numbers start from the highest, and text from A.
  function sortBy(column, header) {
    const before = header.getAttribute("aria-sort");
    const rises = before ? before === "descending" : !column.isNumber;
    for (const other of headers) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", rises ? "ascending" : "descending");
    const compare = column.isNumber
      ? (a, b) => a - b
      : new Intl.Collator("en", { numeric: true }).compare;
    order = [...rows].sort((a, b) => (rises ? 1 : -1) * compare(column.value(a), column.value(b)));
    draw();
  }

  const headers = columns.map((column, index) =>
    html(
      "th",
      { class: kind(column) },
      button(column.title, () => sortBy(column, headers[index])),
    ),
  );
  draw();
  const box = search && searchBox(search, (text) => draw((query = text)));
  const element = html("table", {}, html("thead", {}, html("tr", {}, headers)), body);
  return html("div", {}, (search || tools.length > 0) && controls(tools, box), element, more);
}

const numberColumn = (title, value, places = 0) => ({
  title,
  value,
  cell: (row) => (places ? value(row).toFixed(places) : whole(value(row))),
  isNumber: true,
});

// Tables that can be searched, sorted and saved.

const PAGE_OF_ROWS = 300;

// A column is {title, value(row), cell(row)?, isNumber?, saved?}. Rows are sorted, found and saved
// by `value`, unless `saved` has a function for each of several titles.
// `search` labels a search box. Where a view has several tables, each has an `id`.
function table(columns, rows, { name = currentView().title, id = "", search = null } = {}) {
  const [head, body, more] = [html("thead"), html("tbody"), html("div", { class: "controls" })];
  const [sortName, limitName] = ["sort", "rows"].map((what) => (id ? `${id}-${what}` : what));
  const kind = (column) => (column.isNumber ? "number" : null);
  const cell = (row) => (column) =>
    html(
      "td",
      { class: kind(column), "data-title": column.title },
      (column.cell ?? column.value)(row),
    );

  // The column and the direction. A minus before a title stands for falling order.
  function sorting() {
    const [, minus, title] = (choices()[sortName] ?? "").match(/^(-?)(.*)/);
    return [columns.find((column) => column.title === title), minus ? -1 : 1];
  }

  function chosenRows() {
    const query = search && searchKey(choices().search ?? "");
    const isFound = (row) =>
      columns.some((column) => !column.isNumber && searchKey(column.value(row)).includes(query));
    const found = query ? rows.filter(isFound) : [...rows];
    const [column, direction] = sorting();
    if (!column) return found;
    const compare = column.isNumber
      ? (a, b) => (a ?? -Number.MAX_VALUE) - (b ?? -Number.MAX_VALUE)
      : new Intl.Collator("en", { numeric: true }).compare;
    return found.sort((a, b) => direction * compare(column.value(a), column.value(b)));
  }

  function change(changes) {
    remember(changes);
    draw();
  }

  // Numbers start from the highest, and text from A.
  function header(column) {
    const [sorted, direction] = sorting();
    const falls = column === sorted ? direction > 0 : column.isNumber;
    const order = column !== sorted ? null : direction > 0 ? "ascending" : "descending";
    const sort = () => change({ [sortName]: (falls ? "-" : "") + column.title });
    return html("th", { class: kind(column), "aria-sort": order }, button(column.title, sort));
  }

  function draw(limit = Number(choices()[limitName]) || PAGE_OF_ROWS) {
    const found = chosenRows();
    const showMore = () => change({ [limitName]: limit + 3 * PAGE_OF_ROWS });
    refill(head, html("tr", {}, columns.map(header)));
    refill(
      body,
      found.slice(0, limit).map((row) => html("tr", {}, columns.map(cell(row)))),
    );
    refill(
      more,
      !found.length && note("None."),
      found.length > limit && button(`Show more of the ${whole(found.length)} rows`, showMore),
    );
  }

  function savedRows() {
    const saved = columns.flatMap(({ title, value, saved }) =>
      Object.entries(saved ?? { [title]: value }),
    );
    const cells = (row) => saved.map(([, value]) => value(row) ?? null);
    return [saved.map(([title]) => title), ...chosenRows().map(cells)];
  }

  draw();
  const box = search && searchBox(search, "search", () => draw());
  const listing = completedForPrint(html("table", { class: "listing" }, head, body), () =>
    draw(Infinity),
  );
  return html(
    "div",
    { id: id || null },
    controls(box, saveButtons(name, tableFormats(savedRows))),
    listing,
    more,
  );
}

const numberColumn = (title, value, places = 0) => ({
  title,
  value,
  cell: (row) => (places ? value(row)?.toFixed(places) : whole(value(row))),
  isNumber: true,
});

const barColumn = (title, value) => ({
  title,
  value,
  cell: (row) => value(row) !== undefined && bar(value(row)),
  isNumber: true,
});

// Its cells list items, of which `text` is searched and saved, and `render` is shown.
const listColumn = (title, items, most, text, render = text) => ({
  title,
  value: (row) =>
    items(row)
      .map((item) => text(item, row))
      .join(", "),
  cell: (row) => some(items(row), most, (item) => render(item, row)),
});

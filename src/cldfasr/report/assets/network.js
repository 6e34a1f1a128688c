// Classes that arose more than once, and the lateral links between their origins.

function renderOrigins() {
  const origins = Map.groupBy(data.origins.node, (_, row) => data.origins.class[row]);
  const rows = [...origins]
    .filter(([, nodes]) => nodes.length > 1)
    .map(([number, nodes]) => ({ concept: classes[number][0], k: classes[number][1], nodes }))
    .sort((a, b) => b.nodes.length - a.nodes.length);
  const loan = (node, { concept, k }) => loanMark(isLoanAt(concept, k, node));
  const text = (node, row) => tree.label[node] + loan(node, row);
  const place = (node, row) =>
    node === root ? tree.name[root] : [branchLink(node), loan(node, row)];
  const { saved, ...word } = classColumn("Word");
  delete saved.Loan; // Here it is a matter of each origin.
  const columns = [
    conceptColumn,
    { ...word, saved },
    numberColumn("Origins", (row) => row.nodes.length),
    numberColumn("Languages", (row) => row.concept.sizes[row.k]),
    listColumn("Arose in", (row) => row.nodes, 5, text, place),
  ];
  return [
    note(
      `Classes with several origins (${whole(rows.length)}) are candidates for borrowing or for parallel semantic shift. A wrong tree gives them too.`,
    ),
    table(columns, rows, { search: "Search concepts and languages" }),
  ];
}

const LINK_COUNTS = ["5", "10", "20", "50", "100", "200"];
const LINK_KEY =
  "A link joins two branches on which the same classes arose, and is wider the more there are. It has no direction.";
const linkName = ({ ends }) => ends.map((node) => tree.label[node]).join(" – ");

// Curves bend to the left, away from the names. Links into a folded clade are not drawn.
function linkCurves(links, point) {
  return links
    .filter(({ ends }) => ends.every(point))
    .map((each) => {
      const [[x1, y1], [x2, y2]] = each.ends.map(point);
      const bend = Math.max(4, (x1 + x2) / 2 - 30 - Math.abs(y1 - y2) * 0.7);
      const attributes = {
        class: "link",
        d: `M${x1} ${y1}Q${bend} ${(y1 + y2) / 2} ${x2} ${y2}`,
        fill: "none",
        opacity: 0.6,
        stroke: data.colours.link,
        "stroke-width": 0.5 + (6 * each.words.length) / links[0].words.length,
      };
      const title = svg("title", {}, `${linkName(each)}: ${each.words.length} classes`);
      const dot = ([cx, cy]) => svg("circle", { cx, cy, r: 3.5, fill: data.colours.link });
      return [svg("path", attributes, title), each.ends.map(point).map(dot)];
    });
}

function renderNetwork() {
  if (!data.links.length)
    return note("No class has several origins, so there are no lateral links.");
  const isLarge = tips.length > tree.mostRows;
  const count = LINK_COUNTS.find((n) => n === choices().links) ?? (isLarge ? "10" : "20");
  const links = data.links.slice(0, Number(count)).map(([one, other, numbers]) => ({
    ends: [one, other],
    words: numbers.map((n) => classes[n]),
  }));
  const drawing = new TreeDrawing({
    title: `The ${links.length} heaviest lateral links`,
    key: LINK_KEY,
    start: isLarge ? links.flatMap(({ ends }) => ends.flatMap(lineage)) : ancestors,
    folds: "network-folds",
    step: 12,
    span: 380,
    overlay: (point) => linkCurves(links, point),
  });
  const text = ([concept, k], { ends }) =>
    `${concept.labels[k]} ‘${concept.name}’${loanMark(ends.some((node) => isLoanAt(concept, k, node)))}`;
  const columns = [
    { title: "Link", value: linkName },
    numberColumn("Classes", (each) => each.words.length),
    listColumn(
      "Words",
      (each) => each.words,
      8,
      text,
      (word, each) => classLink(...word, text(word, each)),
    ),
  ];
  const options = LINK_COUNTS.map((n) => [n, n]);
  return [
    controls(
      menu("Heaviest links", options, count, (n) => go({ links: n })),
      drawing.controls(),
    ),
    note(LINK_KEY, advice(TREE_KEYS)),
    drawing.element,
    table(columns, links, { name: "Lateral links" }),
  ];
}

views.push({ id: "origins", title: "Several origins", render: renderOrigins });
views.push({ id: "network", title: "Lateral network", render: renderNetwork });

// Classes that arose more than once, and the lateral links between their origins.

function renderOrigins() {
  const origins = new Map();
  data.origins.class.forEach((number, row) => {
    const [concept, k] = classes[number];
    if (!origins.has(number)) origins.set(number, { concept, k, nodes: [] });
    origins.get(number).nodes.push(data.origins.node[row]);
  });
  const rows = [...origins.values()]
    .filter((row) => row.nodes.length > 1)
    .sort((a, b) => b.nodes.length - a.nodes.length);
  const place = (row) => (node, index) => [
    index ? ", " : "",
    node === root ? tree.name[root] : branchLink(node),
    loanMark(isLoanAt(row.concept, row.k, node)),
  ];
  const columns = [
    conceptColumn,
    classColumn("Word and class"),
    numberColumn("Origins", (row) => row.nodes.length),
    numberColumn("Languages", (row) => row.concept.sizes[row.k]),
    {
      title: "Arose in",
      value: (row) => row.nodes.map((node) => tree.label[node]).join(", "),
      cell: (row) => [
        row.nodes.slice(0, 5).map(place(row)),
        row.nodes.length > 5 && ` and ${row.nodes.length - 5} more`,
      ],
    },
  ];
  return [
    note(
      `Classes with several origins (${whole(rows.length)}) are candidates for borrowing or for parallel semantic shift. A wrong tree gives them too.`,
    ),
    table(columns, rows, { search: "Search concepts and languages" }),
  ];
}

const linkName = ([one, other]) => `${tree.label[one]} – ${tree.label[other]}`;

// Curves bend to the left, away from the names. Links into a folded clade are not drawn.
function linkCurves(links, point, shown) {
  return links
    .filter(([one, other]) => shown.has(one) && shown.has(other))
    .map((each) => {
      const [[x1, y1], [x2, y2]] = [point(each[0]), point(each[1])];
      const bend = Math.max(4, (x1 + x2) / 2 - 30 - Math.abs(y1 - y2) * 0.7);
      const width = 0.5 + (6 * each[2].length) / links[0][2].length;
      const attributes = {
        class: "link",
        d: `M${x1} ${y1}Q${bend} ${(y1 + y2) / 2} ${x2} ${y2}`,
        stroke: data.colours.link,
        "stroke-width": width,
      };
      const ends = [
        [x1, y1],
        [x2, y2],
      ].map(([cx, cy]) => svg("circle", { cx, cy, r: 3.5, fill: data.colours.link }));
      return [
        svg("path", attributes, svg("title", {}, `${linkName(each)}: ${each[2].length} classes`)),
        ends,
      ];
    });
}

function renderNetwork(count) {
  if (!data.links.length)
    return note("No class has several origins, so there are no lateral links.");
  const choices = [5, 10, 20, 50, 100, 200];
  if (!choices.includes(count)) count = tips.length > tree.mostRows ? 10 : 20;
  const links = data.links.slice(0, count);
  const opened = new Set(tips.length > tree.mostRows ? [] : ancestors);
  for (const [one, other] of links) [one, other].forEach((node) => openTo(node, opened));
  const drawing = new TreeDrawing(opened, {
    step: 12,
    span: 380,
    overlay: (point, shown) => linkCurves(links, point, shown),
  });
  const words = (numbers) => numbers.map((number) => classes[number]);
  const word = (ends) => ([concept, k], index) => [
    index ? ", " : "",
    link("concept", `${concept.number}/${k}`, `${concept.labels[k]} ‘${concept.name}’`),
    loanMark(ends.some((node) => isLoanAt(concept, k, node))),
  ];
  const columns = [
    { title: "Link", value: linkName },
    numberColumn("Classes", (each) => each[2].length),
    {
      title: "Words",
      value: (each) =>
        words(each[2])
          .map(([concept]) => concept.name)
          .join(" "),
      cell: (each) => words(each[2]).map(word(each.slice(0, 2))),
    },
  ];
  return [
    controls(
      menu(
        "Heaviest links",
        "network",
        choices.map((n) => [n, String(n)]),
        count,
      ),
    ),
    note(
      "A link joins two branches on which the same classes arose, and is wider the more there are. It has no direction.",
    ),
    drawing.element,
    table(columns, links),
  ];
}

views.push({ id: "origins", title: "Several origins", render: renderOrigins });
views.push({ id: "network", title: "Lateral network", render: renderNetwork });

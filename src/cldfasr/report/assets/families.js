// A distance tree, folded into its families, and how well it recovers them.

const familyAt = new Map(
  data.families.filter((family) => family.isDrawn).map((family) => [family.node, family]),
);
const openedForFamilies = new Set(tree.opened);

// Of a language, its family and codes. Of a clade, its fit or the families in it.
function describe(node) {
  if (isTip(node))
    return [data.families[data.familyOf[node]]?.name, ...data.codes[node]]
      .filter(Boolean)
      .join(" · ");
  const family = familyAt.get(node);
  if (family) return `F ${family.f.toFixed(2)}; the family has ${whole(family.size)}`;
  const counts = tally(data.familyOf.slice(tree.first[node], node).filter((number) => number >= 0));
  const named = counts
    .slice(0, 2)
    .map(([number, count]) => `${data.families[number].name} ${whole(count)}`);
  return named.join(", ") + (counts.length > 2 ? ", …" : "");
}

function familyMark(node) {
  const family = familyAt.get(node);
  const support = tree.support[node];
  const shape = [
    svg("circle", { r: family ? 4.5 : 2, fill: family?.colour ?? "#555" }),
    support !== null &&
      node !== root &&
      svg("text", { x: -3, y: -4, "text-anchor": "end" }, Math.round(100 * support)),
  ];
  return [shape, family ? [`${family.name}: ${describe(node)}`] : []];
}

function fitLegend() {
  const swatch = ([least, colour], index) => [
    html("span", { class: "swatch", style: `background: ${colour}` }),
    least ? ` F from ${least}  ` : ` F below ${data.colours.fits[index - 1][0]}`,
  ];
  return [` Families are from ${data.classifiedBy}: `, data.colours.fits.map(swatch)];
}

function renderTree(node) {
  const hasSupport = tree.support.some((support) => support !== null);
  const drawing = new TreeDrawing(openedForFamilies, {
    step: hasSupport ? 23 : 6,
    span: 420,
    toScale: true,
    name: (v) => familyAt.get(v)?.name,
    detail: (v) => html("small", {}, describe(v)),
    colour: (v) => familyAt.get(v)?.colour,
    mark: familyMark,
  });
  if (node in tree.parent) queueMicrotask(() => drawing.reveal(node));
  const textOf = (v) => familyAt.get(v)?.name ?? `${tree.name[v]} ${data.codes[v].join(" ")}`;
  return [
    controls(drawing.controls(textOf, [...familyAt.keys(), ...tips])),
    note(
      "Search by name, Glottocode, ISO code or family. Click a clade to fold or unfold it. Short branches are drawn longer.",
      hasSupport && " Numbers are support in percent.",
      familyAt.size > 0 && fitLegend(),
    ),
    drawing.element,
  ];
}

function renderFamilies() {
  const columns = [
    {
      title: "Family",
      value: (family) => family.name,
      cell: (family) => link("tree", family.node, family.name),
    },
    numberColumn("Languages", (family) => family.size),
    { title: "F", value: (family) => family.f, cell: (family) => bar(family.f), isNumber: true },
    numberColumn("Precision", (family) => family.precision, 3),
    numberColumn("Recall", (family) => family.recall, 3),
  ];
  return [
    note(
      `Each family of ${data.classifiedBy} against the clade that fits it best, on either side of any branch.`,
    ),
    table(columns, data.families, { search: "Search families" }),
  ];
}

views.push({ id: "tree", title: "Tree", render: renderTree });
if (data.families.length) views.push({ id: "families", title: "Families", render: renderFamilies });

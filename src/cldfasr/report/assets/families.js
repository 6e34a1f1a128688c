// A distance tree, folded into its families, and how well it recovers them.

const familyAt = new Map(
  data.families.filter((family) => family.isDrawn).map((family) => [family.node, family]),
);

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
  return named.join(", ") + (counts.length > 2 ? ` and ${counts.length - 2} more` : "");
}

function familyMark(node) {
  const [family, support] = [familyAt.get(node), tree.support[node]];
  const shape = [
    svg("circle", { r: family ? 4.5 : 2, fill: family?.colour ?? data.colours.line }),
    support !== null &&
      node !== root &&
      svg("text", { x: 5, y: 3.5, "font-size": 10 }, Math.round(100 * support)),
  ];
  return [shape, family ? [`${family.name}: ${describe(node)}`] : []];
}

function fitLegend() {
  const swatch = ([least, colour], index) => [
    html("span", { class: "swatch", style: `background: ${colour}` }),
    least ? ` F from ${least}  ` : ` F below ${data.colours.fits[index - 1][0]}`,
  ];
  return [`Families are from ${data.classifiedBy}: `, data.colours.fits.map(swatch)];
}

function renderTree() {
  const key = tree.support.some((support) => support !== null)
    ? "Numbers are support in percent."
    : "";
  const drawing = new TreeDrawing({
    title: `The tree of ${counted(tips.length, "language")}`,
    key,
    step: tree.scale ? 0 : 12,
    span: 640,
    name: (node) => familyAt.get(node)?.name,
    detail: (node) => [{ small: describe(node), kind: isTip(node) ? null : "folded" }],
    colour: (node) => familyAt.get(node)?.colour,
    mark: familyMark,
  });
  const nodes = [...new Set([...familyAt.keys(), ...tree.named, ...tips])];
  return [
    controls(drawing.controls("Find a language, code or family", nodes)),
    note(key, advice(" Click a clade to fold or unfold it.", TREE_KEYS)),
    familyAt.size > 0 && note(fitLegend()),
    drawing.element,
  ];
}

function renderFamilies() {
  const columns = [
    {
      title: "Family",
      value: (family) => family.name,
      cell: (family) => link("tree", choiceOf(family.node), family.name),
    },
    numberColumn("Languages", (family) => family.size),
    barColumn("F", (family) => family.f),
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

// The ages of the nodes in years, as [age, lower, upper], where the trees are a dated sample.

const ages = data.tree.ages;
const rootAge = ages?.at(-1)[0];
// How far the oldest interval reaches beyond the root, as a share of the tree's height.
const ageMargin = ages ? Math.max(0, ...ages.map(([, , upper]) => upper / rootAge - 1)) : 0;

function aboutAge(node) {
  if (!ages?.[node][2]) return "";
  const [age, lower, upper] = ages[node].map((years) => whole(Math.round(years)));
  return `, ${age} years old (95%: ${lower} to ${upper})`;
}

// About the node's own place. The tree's height is drawn `span` pixels long.
function ageBar(node, span) {
  if (!ages?.[node][2]) return null;
  const [age, lower, upper] = ages[node].map((years) => (span * years) / rootAge);
  const box = { x: age - upper, y: -3, width: upper - lower, height: 6 };
  const look = { class: "age", fill: data.colours.classes[4], "fill-opacity": 0.45 };
  return svg("rect", { ...box, ...look }, svg("title", {}, data.tree.name[node] + aboutAge(node)));
}

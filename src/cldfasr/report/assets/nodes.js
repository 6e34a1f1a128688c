// The nodes of the tree, numbered with the root last, and how to find one.

const tree = data.tree;
const root = tree.parent.length - 1;
const isTip = (node) => tree.children[node].length === 0;
const isBelow = (node, ancestor) => tree.first[ancestor] <= node && node <= ancestor;
const allNodes = range(root + 1);
const tips = allNodes.filter(isTip);
const ancestors = allNodes.filter((node) => !isTip(node));
const byRow = (a, b) => tree.row[a] - tree.row[b];

// The node's ancestors, from its parent up.
function lineage(node) {
  const above = [];
  while (node !== root) above.push((node = tree.parent[node]));
  return above;
}

const byId = (nodes) => new Map(nodes.map((node) => [tree.id[node], node]));
const [tipById, ancestorById] = [byId(tips), byId(ancestors)];
const chosenAncestor = () => chosenFrom(ancestorById, "ancestor");
const chosenNode = () => chosenFrom(tipById, "language") ?? chosenAncestor();
const choiceOf = (node) =>
  isTip(node) ? { language: tree.id[node] } : { ancestor: tree.id[node], language: "" };

const withSize = (node, name = tree.name[node]) =>
  isTip(node) ? name : `${name} (${whole(tree.size[node])})`;

const searchKeys = new Map();

// 3 if the query is the whole text, 2 if it is its beginning, 1 if it is some other part.
function fitOf(query, text) {
  if (!searchKeys.has(text)) searchKeys.set(text, searchKey(text));
  const key = searchKeys.get(text);
  return key.includes(query) + key.startsWith(query) + (key === query);
}

// Those of the nodes that match, as [node, fit], from the best down. A name or ID counts for more
// than a code or a group that fits as well.
function matching(text, nodes, nameOf = (node) => tree.name[node]) {
  const query = searchKey(text);
  const ofAlias = tree.aliases.map((alias) => 2 * fitOf(query, alias) - 1);
  const fit = (node) =>
    Math.max(
      2 * fitOf(query, nameOf(node)),
      2 * fitOf(query, tree.label[node]),
      2 * (isTip(node) || text === tree.id[node]) * fitOf(query, tree.id[node]),
      ...tree.aliasesOf[node].map((alias) => ofAlias[alias]),
    );
  return nodes
    .map((node) => [node, fit(node)])
    .filter(([, own]) => own > 0)
    .sort(([a, one], [b, other]) => other - one || tree.size[b] - tree.size[a]);
}

// Named ancestors by their names. Then the languages that match best, and their ancestors from the
// nearest up. With commas, the common ancestors of several languages.
function relativesMatching(text) {
  const named = matching(text, tree.named).map(([node]) => node);
  const isOneName = matching(text, tips).length > 0;
  const parts = (isOneName ? [text] : text.split(",")).filter(searchKey);
  const members = parts.map((part) => {
    const found = matching(part, tips);
    return found.filter(([, fit]) => fit === found[0][1]).map(([node]) => node);
  });
  const hasAll = (node) => members.every((own) => own.some((tip) => isBelow(tip, node)));
  const holding = allNodes.filter(hasAll).sort((a, b) => tree.size[a] - tree.size[b]);
  const byOwnId = ancestorById.has(text) ? [ancestorById.get(text)] : [];
  return [...new Set([...byOwnId, ...named, ...holding])];
}

const MOST_IN_MENU = 40;

// A menu and a search for one of the nodes that pass the test. A large tree's menu has only the
// ancestors with a name, and the neighbours of the current node.
function nodeChooser(label, current, test) {
  const isSmall = ancestors.length <= MOST_IN_MENU;
  const near = [root, current, ...lineage(current).slice(0, 1), ...tree.children[current]];
  const options = [...new Set(isSmall ? allNodes : [...tree.named, ...near])]
    .filter(test)
    .sort((a, b) => tree.size[b] - tree.size[a] || byRow(a, b))
    .map((node) => [node, withSize(node)]);
  const choose = (node) => go({ ...choiceOf(Number(node)), find: "" });
  const matchesOf = (text) => relativesMatching(text).filter(test);
  return [
    menu(label, options, current, choose),
    finder("Find it by name or by member", matchesOf, (node) => withSize(node), choose),
  ];
}

// Links up and down from a node, and its languages.
function relatives(view, node, test) {
  const linked = (title, nodes) =>
    nodes.some(test) && [
      `${title}: `,
      some(nodes.filter(test), 8, (v) => link(view, choiceOf(v), tree.label[v]), " · "),
      ". ",
    ];
  const members = tips.filter((tip) => tip !== node && isBelow(tip, node)).sort(byRow);
  return note(
    advice(linked("Parent", lineage(node).slice(0, 1)), linked("Daughters", tree.children[node])),
    members.length > tree.children[node].length && [
      "Languages: ",
      some(members, 4, (tip) => tree.name[tip]),
    ],
  );
}

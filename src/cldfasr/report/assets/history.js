// Queries on a reconstruction, and how its classes look.

const concepts = data.concepts;
const UNCODED = -1;

// Tables that span concepts number the classes through; this gives [concept, its own number].
const classes = concepts.flatMap((concept, number) => {
  concept.number = number;
  return concept.sets.map((_, k) => [concept, k]);
});
const codedConcepts = concepts.filter((concept) => concept.sets.length);

function statesAt(concept, node) {
  const { rows, selected, thousandths } = concept.states;
  let total = 0;
  concept.starts ??= rows.map((count) => (total += count) - count);
  return range(rows[root - node])
    .map((offset) => concept.starts[root - node] + offset)
    .map((row) => ({
      k: concept.states.class[row],
      score: thousandths[row] / 1000,
      isSelected: selected[row],
    }))
    .sort((a, b) => b.isSelected - a.isSelected || b.score - a.score);
}

// Those of the words for which `test(node, class)` holds.
function wordsWhere(concept, test) {
  const { node, text, class: k } = concept.words;
  const found = [];
  for (let row = 0; row < node.length; row++) {
    if (test(node[row], k[row]))
      found.push({ row, node: node[row], k: k[row], text: concept.texts[text[row]] });
  }
  return found;
}

// The class's forms in the languages below a node, commonest first.
const reflexesBelow = (concept, k, ancestor) =>
  tally(
    wordsWhere(concept, (v, own) => own === k && isTip(v) && isBelow(v, ancestor)).map(
      (word) => word.text,
    ),
  );

// The node's own word for a class, or else the commonest below it.
const wordAt = (concept, k, node) =>
  wordsWhere(concept, (v, own) => v === node && own === k)[0]?.text ??
  reflexesBelow(concept, k, node)[0]?.[0] ??
  concept.labels[k];

function eventsOf(concept) {
  const { node, isGain, loans, class: k } = concept.events;
  const isLoan = (row) => loans.includes(row);
  return node.map((v, r) => ({ concept, node: v, k: k[r], isGain: isGain[r], isLoan: isLoan(r) }));
}

// Whether the class was borrowed on the branch that leads to the node.
const isLoanAt = ({ events }, k, node) =>
  events.loans.some((row) => events.node[row] === node && events.class[row] === k);

const loanMark = (isLoan) => (isLoan ? " (loan)" : "");

const colourOf = (k) => data.colours.classes[k] ?? data.colours.other;
const scoreText = (score) => (data.isProbability ? score.toFixed(2) : String(score));

function chip(concept, k, text, colour = colourOf(k), tag = "span") {
  if (k === UNCODED)
    return html("span", { class: "chip note", title: `${text}: not coded` }, shortened(text));
  const style = `background: ${colour}; color: ${data.colours.dark.includes(colour) ? "#fff" : "#000"}`;
  // Sets often repeat their concept's ID, as in hand-12.
  const set = concept.sets[k].replace(`${concept.id}-`, "");
  const title = `${text}: class ${concept.sets[k]}`;
  return html(
    tag,
    { class: "chip", style, title },
    shortened(text),
    " ",
    html("small", {}, shortened(set, 16)),
  );
}

// Columns for rows that have a `concept` and a class `k`.
const conceptColumn = {
  title: "Concept",
  value: (row) => row.concept.name,
  cell: ({ concept, k }) => link("concept", concept.number, concept.name),
};

const classColumn = (title) => ({
  title,
  value: ({ concept, k, word, isLoan }) =>
    `${word ?? concept.labels[k]} ${concept.sets[k]}${loanMark(isLoan)}`,
  cell: ({ concept, k, word, isLoan }) => [
    link("concept", `${concept.number}/${k}`, chip(concept, k, word ?? concept.labels[k])),
    loanMark(isLoan),
  ],
});

// From the root down, in the order of the drawing.
function nodeMenu(label, view, current, test) {
  const text = (node) =>
    isTip(node) ? tree.name[node] : `${tree.name[node]} (${tree.size[node]})`;
  const largestFirst = [...allNodes].sort((a, b) => tree.size[b] - tree.size[a] || byRow(a, b));
  return menu(
    label,
    view,
    largestFirst.filter(test).map((node) => [node, text(node)]),
    current,
  );
}

const branchLink = (node) => link("branches", node, tree.label[node]);

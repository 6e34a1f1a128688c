// Queries on a reconstruction, and how its classes look.

const concepts = data.concepts;
const conceptById = new Map(concepts.map((concept) => [concept.id, concept]));
const codedConcepts = concepts.filter((concept) => concept.sets.length);
const UNCODED = -1;

// Tables that span concepts number the classes through; this gives [concept, its own number].
const classes = concepts.flatMap((concept) => concept.sets.map((_, k) => [concept, k]));

function statesAt(concept, node) {
  const { rows, selected, scores } = concept.states;
  let total = 0;
  concept.starts ??= rows.map((count) => (total += count) - count);
  return range(rows[root - node])
    .map((offset) => concept.starts[root - node] + offset)
    .map((row) => ({
      k: concept.states.class[row],
      score: scores[row] / 10000,
      isSelected: selected[row],
    }));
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
function reflexesBelow(concept, k, ancestor) {
  const words = wordsWhere(concept, (v, own) => own === k && isTip(v) && isBelow(v, ancestor));
  return tally(words.map((word) => word.text)).map(([text]) => text);
}

// The node's own word for a class, or else the commonest below it.
const wordAt = (concept, k, node) =>
  wordsWhere(concept, (v, own) => v === node && own === k)[0]?.text ??
  reflexesBelow(concept, k, node)[0] ??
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
const SCORE = data.isProbability ? "Probability" : "Score";
const classText = (concept, k, word = concept.labels[k]) => `${word} [${concept.sets[k]}]`;

// Sets often repeat their concept's ID, as in hand-12.
const shortSet = (concept, k) => shortened(concept.sets[k].replace(`${concept.id}-`, ""), 16);

function chip(concept, k, text, tag = "span") {
  const style = `background: ${colourOf(k)}; color: ${inkOn(colourOf(k))}`;
  const title = classText(concept, k, text);
  return html(
    tag,
    { class: "chip", style, title },
    text,
    " ",
    html("small", {}, shortSet(concept, k)),
  );
}

const classLink = (concept, k, content, node) =>
  link(
    "concept",
    { concept: concept.id, set: concept.sets[k], ...(node >= 0 && choiceOf(node)) },
    content,
  );

const branchLink = (node) => link("branches", choiceOf(node), tree.label[node]);

// Columns for rows that have a `concept`; and perhaps a class `k`, its `word` and a `node`.
const conceptColumn = {
  title: "Concept",
  value: (row) => row.concept.name,
  cell: ({ concept, node }) => classLink(concept, UNCODED, concept.name, node),
};

function classColumn(title, none = "") {
  const word = ({ concept, k, word }) => word ?? concept.labels[k];
  const set = ({ concept, k }) => concept.sets[k];
  const cell = (row) => [
    classLink(row.concept, row.k, chip(row.concept, row.k, word(row)), row.node),
    loanMark(row.isLoan),
  ];
  return {
    title,
    value: (row) =>
      set(row) === undefined ? "" : `${word(row)} ${set(row)}${loanMark(row.isLoan)}`,
    cell: (row) => (set(row) === undefined ? html("small", {}, none) : cell(row)),
    saved: { [title]: word, "Cognate set": set, Loan: (row) => (row.isLoan ? "yes" : "") },
  };
}

const scoreColumn = data.isProbability
  ? barColumn(SCORE, (row) => row.score)
  : { title: SCORE, value: (row) => row.score, isNumber: true };

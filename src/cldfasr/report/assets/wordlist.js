// The words of one ancestor.

// A concept for which the method selects nothing has a row too.
function wordlistRows(concept, node) {
  const states = statesAt(concept, node);
  const selected = states.filter((state) => state.isSelected);
  const next = states.find((state) => !state.isSelected);
  const shared = { concept, node, next: next && { ...next, word: wordAt(concept, next.k, node) } };
  const rows = selected.map(({ k, score }) => {
    const isTied = selected.some((other) => other.k !== k && other.score === score);
    const lead = isTied ? 0 : next ? Math.max(score - next.score, 0) : Infinity;
    const doubt = Number((data.isProbability ? 1 - score : 1 / (1 + lead)).toFixed(4));
    const [word, isLoan] = [wordAt(concept, k, node), isLoanAt(concept, k, node)];
    return { ...shared, k, score, doubt, word, isLoan, reflexes: reflexesBelow(concept, k, node) };
  });
  return rows.length ? rows : [{ ...shared, reflexes: [] }];
}

function whyNoRunnerUp({ concept, node }) {
  if (statesAt(concept, node).length === concept.sets.length) return "no other class";
  return data.isProbability ? `none reaches ${data.leastProbability}` : "none stands out";
}

const runnerUpColumn = {
  title: "Runner-up",
  value: ({ next }) => next?.word ?? "",
  cell: ({ concept, node, next }) =>
    next
      ? [classLink(concept, next.k, chip(concept, next.k, next.word)), ` ${scoreText(next.score)}`]
      : html("small", {}, whyNoRunnerUp({ concept, node })),
  saved: {
    "Runner-up": ({ next }) => next?.word,
    "Its cognate set": ({ concept, next }) => concept.sets[next?.k],
    [`Its ${SCORE.toLowerCase()}`]: ({ next }) => next?.score,
  },
};

function renderWordlist() {
  const node = chosenAncestor() ?? root;
  const isInner = (v) => !isTip(v);
  const columns = [
    conceptColumn,
    classColumn("Word", "none selected"),
    scoreColumn,
    listColumn(
      "Reflexes",
      (row) => row.reflexes,
      3,
      (text) => text,
    ),
    runnerUpColumn,
    numberColumn("Doubt", (row) => row.doubt, 2),
  ];
  const rows = codedConcepts.flatMap((concept) => wordlistRows(concept, node));
  const doubt = data.isProbability ? "1 − probability" : "1 / (1 + the lead over the next class)";
  return [
    controls(nodeChooser("Ancestor", node, isInner)),
    heading(tree.name[node]),
    relatives("words", node, isInner),
    note(
      `A word stands for its class, and is no reconstructed pronunciation. Doubt is ${doubt}.`,
      advice(" Click a heading to sort, or a concept for its tree."),
    ),
    table(columns, rows, {
      name: `Words of ${tree.name[node]}`,
      search: "Search concepts and words",
    }),
  ];
}

views.push({ id: "words", title: "Ancestral words", render: renderWordlist });

// The words of one ancestor.

function wordlistRows(concept, node) {
  const states = statesAt(concept, node);
  const next = states.find((state) => !state.isSelected);
  const selected = states.filter((state) => state.isSelected);
  return selected.map(({ k, score }) => {
    const rival = next?.score ?? 0;
    const isTied = selected.some((other) => other.k !== k && other.score === score);
    const lead = isTied ? 0 : next ? Math.max(score - rival, 0) : Infinity;
    return {
      concept,
      k,
      score,
      next: next && { ...next, word: wordAt(concept, next.k, node) },
      doubt: data.isProbability ? 1 - score : 1 / (1 + lead),
      word: wordAt(concept, k, node),
      isLoan: isLoanAt(concept, k, node),
      reflexes: reflexesBelow(concept, k, node)
        .slice(0, 4)
        .map(([text]) => shortened(text)),
    };
  });
}

function renderWordlist(node) {
  if (!ancestors.includes(node)) node = root;
  const columns = [
    conceptColumn,
    classColumn("Word and class"),
    { title: "Typical reflexes", value: (row) => row.reflexes.join(", ") },
    {
      title: data.isProbability ? "Probability" : "Score",
      value: (row) => row.score,
      cell: (row) => (data.isProbability ? bar(row.score) : scoreText(row.score)),
      isNumber: true,
    },
    {
      title: "Runner-up",
      value: ({ next }) => next?.word ?? "",
      cell: ({ concept, next }) =>
        next && [chip(concept, next.k, next.word), ` ${scoreText(next.score)}`],
    },
    numberColumn("Doubt", (row) => row.doubt, 2),
  ];
  const rows = codedConcepts.flatMap((concept) => wordlistRows(concept, node));
  const tools = [nodeMenu("Ancestor", "words", node, (v) => !isTip(v))];
  const doubt = data.isProbability ? "1 − probability" : "1 / (1 + the lead over the next class)";
  return [
    note(
      `A word stands for its class, and is no reconstructed pronunciation. Doubt is ${doubt}. Click a heading to sort, or a concept for its tree.`,
    ),
    table(columns, rows, { search: "Search concepts and words", tools }),
  ];
}

views.push({ id: "words", title: "Ancestral words", render: renderWordlist });

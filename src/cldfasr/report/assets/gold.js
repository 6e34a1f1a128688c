// The scores against the gold language, and each error with the causes that the data show.

const NO_CAUSE = "none shown";
const CAUSES = {
  "one branch only": "One daughter of the ancestor attests the class, and no other language.",
  "several origins": "The class arises more than once on the tree.",
  compound:
    "A missed word survives inside words of another class, or a proposed one is built on another.",
  "flagged loan": "The data mark a form of the class as a loan.",
  tie: "Another selected class has the same score.",
  "synonym in the gold": "The gold language has several classes for the concept.",
  [NO_CAUSE]: "None of these holds. The gold language may be wrong too.",
};

function scoreTable({ baseline, ...own }) {
  const rows = [
    { name: data.method, ...own },
    ...(baseline ? [{ name: "frequency baseline", ...baseline }] : []),
  ];
  const columns = [
    { title: "Method", value: (row) => row.name },
    numberColumn("Precision", (row) => row.precision, 3),
    numberColumn("Recall", (row) => row.recall, 3),
    numberColumn("F", (row) => row.f_score, 3),
    {
      title: "95% interval of F",
      value: (row) => row.f_interval.map((x) => x.toFixed(3)).join("–"),
    },
  ];
  return table(columns, rows);
}

function errorRows({ errors, node }) {
  const order = Object.keys(CAUSES);
  const rows = errors.map((error) => {
    const [concept, k] = classes[error.class];
    const score = statesAt(concept, node).find((state) => state.k === k)?.score;
    return {
      concept,
      k,
      score,
      kind: error.kind,
      word: wordAt(concept, k, node),
      causes: error.causes.length ? error.causes : [NO_CAUSE],
    };
  });
  return rows.sort((a, b) => order.indexOf(a.causes[0]) - order.indexOf(b.causes[0]));
}

function errorTables(rows) {
  const count = (kind) => (cause) =>
    rows.filter((row) => row.kind === kind && row.causes.includes(cause)).length;
  const byCause = [
    { title: "Cause", value: (cause) => cause },
    numberColumn("Misses", count("miss")),
    numberColumn("False proposals", count("false proposal")),
    { title: "Meaning", value: (cause) => CAUSES[cause] },
  ];
  const columns = [
    conceptColumn,
    { title: "Error", value: (row) => row.kind },
    classColumn("Word and class"),
    {
      title: data.isProbability ? "Probability" : "Score",
      value: (row) => row.score ?? -1e9,
      cell: (row) => (row.score === undefined ? "–" : scoreText(row.score)),
      isNumber: true,
    },
    { title: "Causes", value: (row) => row.causes.join(", ") },
  ];
  return [
    heading("Causes"),
    note("An error can have several. They are signs in the data, and no proof."),
    table(byCause, Object.keys(CAUSES)),
    heading(counted(rows.length, "error")),
    html("div", { id: "errors" }, table(columns, rows, { search: "Search concepts and causes" })),
  ];
}

function renderGold() {
  const { gold, node, concepts: count, errors } = data.evaluation;
  return [
    heading(`${tree.name[node]} against ${gold}, on ${counted(count, "concept")}`),
    scoreTable(data.evaluation),
    errors && errorTables(errorRows(data.evaluation)),
  ];
}

if (data.evaluation) views.push({ id: "gold", title: "Against the gold", render: renderGold });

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
  return table(columns, rows, { id: "scores", name: "Scores" });
}

function errorRows({ errors, node }) {
  const order = Object.keys(CAUSES);
  const rows = errors.map((error) => {
    const [concept, k] = classes[error.class];
    const states = statesAt(concept, node);
    return {
      concept,
      k,
      node,
      kind: error.kind,
      word: wordAt(concept, k, node),
      isLoan: isLoanAt(concept, k, node),
      score: states.find((state) => state.k === k)?.score,
      ours: states.filter((state) => state.isSelected).map((state) => state.k),
      gold: error.gold || "not recorded",
      causes: error.causes.length ? error.causes : [NO_CAUSE],
    };
  });
  return rows.sort((a, b) => order.indexOf(a.causes[0]) - order.indexOf(b.causes[0]));
}

const oursColumn = listColumn(
  "Our word",
  (row) => row.ours,
  3,
  (k, { concept, node }) => wordAt(concept, k, node),
  (k, { concept, node }) => chip(concept, k, wordAt(concept, k, node)),
);

function errorTables(rows, gold) {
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
    oursColumn,
    { title: `Word of ${gold}`, value: (row) => row.gold },
    { title: "Error", value: (row) => row.kind },
    classColumn("Class in question"),
    scoreColumn,
    { title: "Causes", value: (row) => row.causes.join(", ") },
  ];
  return [
    heading("Causes"),
    note("An error can have several. They are signs in the data, and no proof."),
    table(byCause, Object.keys(CAUSES), { id: "causes", name: "Causes of errors" }),
    heading(counted(rows.length, "error")),
    table(columns, rows, { id: "errors", name: "Errors", search: "Search concepts and causes" }),
  ];
}

// For the concept's own view, where the gold language is not on the tree.
function goldBeside(concept) {
  if (!data.evaluation) return null;
  const { gold, node } = data.evaluation;
  const line = (row) => {
    const ours = row.ours.length ? oursColumn.cell(row) : "no word";
    const error = [`A ${row.kind}: `, chip(concept, row.k, row.word), `. ${gold} has ${row.gold}`];
    return html("p", { class: "note error" }, error, `, and ${tree.name[node]} has `, ours, ".");
  };
  return errorRows(data.evaluation)
    .filter((row) => row.concept === concept)
    .map(line);
}

function renderGold() {
  const { gold, node, concepts: count } = data.evaluation;
  return [
    heading(`${tree.name[node]} against ${gold}, on ${counted(count, "concept")}`),
    scoreTable(data.evaluation),
    errorTables(errorRows(data.evaluation), gold),
  ];
}

if (data.evaluation) views.push({ id: "gold", title: "Against the gold", render: renderGold });

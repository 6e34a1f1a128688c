// The reflexes of one class: aligned where they are transcribed, and all as written.

const speakersColumn = listColumn(
  "Languages",
  (row) => [...new Set(row.nodes)],
  6,
  (node) => tree.name[node],
);

function alignmentTable(rows) {
  const sound = (text) => html("td", { class: text === "-" ? "sound gap" : "sound" }, text);
  const lines = rows.map(([segments, nodes]) =>
    html("tr", {}, segments.map(sound), html("td", {}, speakersColumn.cell({ nodes }))),
  );
  return [
    note("The commonest transcriptions, aligned:"),
    html("div", { class: "scroll" }, html("table", { class: "alignment" }, lines)),
  ];
}

function reflexesOf(concept, k) {
  const words = wordsWhere(concept, (node, own) => own === k && isTip(node));
  const rows = [...Map.groupBy(words, (word) => word.text)]
    .map(([text, own]) => ({ text, nodes: own.map((word) => word.node) }))
    .sort((a, b) => b.nodes.length - a.nodes.length);
  const columns = [{ title: "Form", value: (row) => row.text }, speakersColumn];
  const aligned = data.alignments[classes.findIndex(([own]) => own === concept) + k];
  return [
    heading("Reflexes of ", chip(concept, k, concept.labels[k])),
    aligned && alignmentTable(aligned),
    table(columns, rows, { name: `Reflexes of ${concept.name} ${shortSet(concept, k)}` }),
  ];
}

// The reflexes of one class: aligned where they are transcribed, and all as written.

function speakers(nodes) {
  const names = [...new Set(nodes)].map((node) => tree.name[node]);
  const rest = names.length > 6 ? ` and ${names.length - 6} more` : "";
  return html("span", { title: names.join(", ") }, names.slice(0, 6).join(", ") + rest);
}

function alignmentTable(rows) {
  const sound = (text) => html("td", { class: text === "-" ? "sound gap" : "sound" }, text);
  const lines = rows.map(([segments, nodes]) =>
    html("tr", {}, segments.map(sound), html("td", {}, speakers(nodes))),
  );
  return [
    note("The commonest transcriptions, aligned by LingPy:"),
    html("table", { class: "alignment" }, lines),
  ];
}

function reflexesOf(concept, k) {
  const words = wordsWhere(concept, (node, own) => own === k && isTip(node));
  const rows = tally(words.map((word) => word.text)).map(([text]) => ({
    text,
    nodes: words.filter((word) => word.text === text).map((word) => word.node),
  }));
  const columns = [
    { title: "Form", value: (row) => row.text },
    {
      title: "Languages",
      value: (row) => tree.name[row.nodes[0]],
      cell: (row) => speakers(row.nodes),
    },
  ];
  const aligned = data.alignments[classes.findIndex(([own]) => own === concept) + k];
  return [
    heading(["Reflexes of ", chip(concept, k, concept.labels[k])]),
    aligned && alignmentTable(aligned),
    table(columns, rows),
  ];
}

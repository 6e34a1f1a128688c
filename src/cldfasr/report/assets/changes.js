// What changed on a branch, and which concepts change least.

function renderBranch() {
  const hasBranch = (v) => v !== root;
  const chosen = chosenNode() ?? root;
  const node = hasBranch(chosen) ? chosen : tree.children[root].at(-1);
  const above = tree.parent[node];
  const events = concepts.flatMap((concept) =>
    eventsOf(concept).filter((event) => event.node === node),
  );
  const side = (title, isGain) => {
    const rows = events
      .filter((event) => event.isGain === isGain)
      .map((event) => ({ ...event, word: wordAt(event.concept, event.k, isGain ? node : above) }));
    const options = { id: title.toLowerCase(), name: `${title} by ${tree.name[node]}` };
    return html(
      "div",
      {},
      heading(`${title} (${rows.length})`),
      table([conceptColumn, classColumn("Word")], rows, options),
    );
  };
  return [
    controls(nodeChooser("Branch leading to", node, hasBranch)),
    heading(`From ${tree.name[above]} to ${tree.name[node]}`),
    relatives("branches", node, hasBranch),
    html("div", { class: "beside" }, side("Gained", 1), side("Lost", 0)),
  ];
}

function renderStability() {
  const rows = codedConcepts
    .map((concept) => ({ concept }))
    .sort((a, b) => b.concept.stability - a.concept.stability);
  const changes = (isGain) => (row) =>
    row.concept.events.isGain.filter((kind) => kind === isGain).length;
  const columns = [
    conceptColumn,
    barColumn("Stability", (row) => row.concept.stability),
    numberColumn("Classes", (row) => row.concept.sets.length),
    numberColumn("Gains", changes(1)),
    numberColumn("Of them loans", (row) => row.concept.events.loans.length),
    numberColumn("Losses", changes(0)),
  ];
  return [
    note(
      "Stability is the share of branches on which the concept has no gain or loss, among those with data below them.",
    ),
    table(columns, rows, { search: "Search concepts" }),
  ];
}

views.push({ id: "branches", title: "Gains and losses", render: renderBranch });
views.push({ id: "stability", title: "Stability", render: renderStability });

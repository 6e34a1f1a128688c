// Proto-forms above their reflexes, the sound correspondences, and the changes on each branch.

const proto = data.protoforms;
const DOUBTFUL_SOUND = 0.5;
const EXAMPLES_AT_ONCE = 12;
const REFLEXES_AT_ONCE = 25;

const withZero = (sound) => (sound === "-" ? "∅" : sound.replaceAll(".", ""));
const spelledRow = (row) => row.replace(/(^| )-(?= |$)/g, "").replace(/[ .]/g, "");
const conceptOfSet = (set) => data.concepts[set.concept].name;
const ownerOfSet = (set) => (set.node === null ? proto.learnedFrom : tree.name[set.node]);
const lawOf = ([node, old, context, outcome, examples, cases, sets]) => ({
  node,
  old,
  context,
  outcome,
  examples,
  cases,
  sets: sets.map((k) => proto.sets[k]),
});
const lawText = (law) =>
  `*${withZero(law.old)} > ${withZero(law.outcome)}${law.context && ` / ${law.context}`}`;
const setKey = (set) => `${data.concepts[set.concept].id} ${set.id}`;
const lawKey = (law) => `${tree.id[law.node]} ${lawText(law)}`;

// Their names are long, so only the one asked for, or else the highest, is spelled out.
function ancestorsNamed(nodes, wanted) {
  const first = nodes.includes(wanted) ? wanted : Math.max(...nodes);
  const rest = nodes.length > 1 ? `; ${counted(nodes.length - 1, "more ancestor")}` : "";
  const title = nodes.map((node) => tree.name[node]).join("; ");
  return html("span", { title }, tree.name[first] + rest);
}

// The lowest probability among the sounds of each site. A gap has none.
function siteProbabilities(set) {
  const each = set.sure ? set.sure.split(" ").map(Number) : [];
  const taken = (sound) => Math.min(...each.splice(0, sound.split(".").length));
  return set.row.split(" ").map((sound) => (sound === "-" ? Infinity : taken(sound)));
}

const markedSound = (sound, probability) =>
  html(
    "span",
    {
      class: probability < DOUBTFUL_SOUND ? "doubtful-sound" : null,
      title: probability <= 1 ? `probability ${probability.toFixed(2)}` : null,
    },
    withZero(sound),
  );

function markedForm(set) {
  const sure = siteProbabilities(set);
  return ["*", set.row.split(" ").map((x, site) => x !== "-" && markedSound(x, sure[site]))];
}

// With a law or a language, its rows come first and are marked.
function setAlignment(set, { node, outcome } = {}) {
  const sure = siteProbabilities(set);
  const isOwn = ([, nodes]) => nodes.includes(node);
  const cell = (sound, content, isMarked) =>
    html("td", { class: `sound ${sound === "-" ? "gap" : ""} ${isMarked ? "shown" : ""}` }, content);
  const line = (star) => (entry) =>
    html(
      "tr",
      {},
      entry[0].split(" ").map((x) => cell(x, x, isOwn(entry) && (outcome ?? x) === x)),
      html("td", {}, star, star ? ancestorsNamed(entry[1], node) : some(entry[1], 6, (v) => tree.name[v])),
    );
  const head = html(
    "tr",
    { class: "proto" },
    set.row.split(" ").map((x, site) => cell(x, x === "-" ? x : markedSound(x, sure[site]))),
    html("td", {}, `* ${ownerOfSet(set)}, ${set.basis}`),
  );
  const rows = [...set.ancestors.map((x) => [x, "* "]), ...set.reflexes.map((x) => [x, ""])];
  const isNew = ([entry, star]) => !star || entry[0] !== set.row || isOwn(entry);
  const rank = ([entry, star]) => (isOwn(entry) ? 0 : star ? 2 : 1);
  const lines = rows.filter(isNew).sort((a, b) => rank(a) - rank(b));
  const rivals = set.rivals.map(([form, p]) => `, or *${form} (${p.toFixed(2)})`).join("");
  const chance = set.basis === "given" ? "" : ` (${set.probability.toFixed(2)})`;
  return html(
    "section",
    { class: "proto-set" },
    html("h3", {}, markedForm(set), `${chance}${rivals} ‘${conceptOfSet(set)}’ [${set.id}]`),
    inParts(lines, REFLEXES_AT_ONCE, (shown) =>
      html(
        "div",
        { class: "scroll" },
        html("table", { class: "alignment" }, head, shown.map(([entry, star]) => line(star)(entry))),
      ),
    ),
  );
}

// The first items as `render` shows them, and a button for more.
function inParts(items, atOnce, render) {
  const element = html("div");
  const draw = (count) =>
    refill(
      element,
      render(items.slice(0, count)),
      count < items.length && button(`Show more of the ${whole(items.length)}`, () => draw(3 * count)),
    );
  draw(atOnce);
  return element;
}

// A listing, and beside it the evidence for the set or the law that the address names.
function withEvidence(hint, laws, listing) {
  const panel = html("aside", { class: "proto-evidence", "aria-live": "polite" });
  const sets = new Map(proto.sets.map((set) => [setKey(set), set]));
  const byKey = new Map(laws.map((law) => [lawKey(law), law]));

  function draw() {
    const [set, law] = [chosenFrom(sets, "set"), chosenFrom(byKey, "law")];
    const node = chosenFrom(tipById, "language");
    refill(panel, law ? lawEvidence(law) : set ? setAlignment(set, { node }) : note(advice(hint)));
    panel.scrollTop = 0;
  }

  const opener = (text, changes) =>
    button(
      text,
      () => {
        remember(changes);
        draw();
        panel.scrollIntoView({ block: "nearest" });
      },
      "plain opener",
    );
  draw();
  return html("div", { class: "proto-split" }, html("div", {}, listing(opener)), panel);
}

const lawEvidence = (law) => [
  heading(`${tree.name[law.node]}: ${lawText(law)}`),
  note(`${law.examples} of ${counted(law.cases, "case")}.`),
  inParts(law.sets, EXAMPLES_AT_ONCE, (sets) => sets.map((set) => setAlignment(set, law))),
];

const protoFormColumn = (opener, setOf, nodeOf = () => undefined) => ({
  title: "Proto-form",
  value: (row) => `*${spelledRow(setOf(row).row)}`,
  cell: (row) =>
    opener(markedForm(setOf(row)), { set: setKey(setOf(row)), language: tree.id[nodeOf(row)] }),
});

function renderProtoForms() {
  const isMain = (set) => set.node === null || set.node === proto.ancestor;
  const rank = (set) => (isMain(set) ? +(set.basis === "as if inherited") : 2);
  const sets = [...proto.sets].sort((a, b) => rank(a) - rank(b) || a.concept - b.concept);
  const columns = (opener) => [
    { title: "Concept", value: conceptOfSet },
    protoFormColumn(opener, (set) => set),
    numberColumn("Probability", (set) => set.probability, 2),
    { title: "Set", value: (set) => set.id },
    { title: "Of", value: ownerOfSet },
    { title: "Basis", value: (set) => set.basis },
  ];
  return [
    note(
      "The probability is that of the whole form being exactly right. A sound that is less " +
        "likely right than wrong is ",
      html("span", { class: "doubtful-sound" }, "marked"),
      ". A form “as if inherited” is of a set that does not reach back to the ancestor.",
    ),
    withEvidence("Choose a form to see its reflexes.", [], (opener) =>
      table(columns(opener), sets, { search: "Search the proto-forms" }),
    ),
  ];
}

// A row for each proto-sound, and a column for each language.
function renderCorrespondences() {
  const [laws, bySound] = [proto.correspondences.map(lawOf), new Map()];
  for (const law of laws) {
    if (!bySound.has(law.old)) bySound.set(law.old, { old: law.old, cases: 0, in: [] });
    const row = bySound.get(law.old);
    (row.in[law.node] ??= []).push(law);
    row.cases += law.examples;
  }
  const reflex = (law) => withZero(law.outcome) + (law.context && ` / ${law.context}`);
  const entry = (opener) => (law) =>
    html(
      "div",
      {},
      opener(withZero(law.outcome), { law: lawKey(law) }),
      html("small", {}, `${law.context && ` ${law.context}`} (${law.examples})`),
    );
  const columns = (opener) => [
    { title: "Sound", value: (row) => `*${withZero(row.old)}` },
    ...tips.toSorted(byRow).map((node) => ({
      title: tree.name[node],
      value: (row) => (row.in[node] ?? []).map(reflex).join("; "),
      cell: (row) => (row.in[node] ?? []).map(entry(opener)),
    })),
  ];
  const rows = [...bySound.values()].sort((a, b) => b.cases - a.cases);
  return [
    note(
      `The regular reflexes of the sounds of ${tree.name[proto.ancestor]}, with the number of ` +
        "examples. The contexts of a sound apply from the top down.",
    ),
    withEvidence("Choose a reflex to see its examples.", laws, (opener) =>
      html("div", { class: "scroll laws" }, table(columns(opener), rows, { search: "Search the sounds" })),
    ),
  ];
}

function renderSoundChanges() {
  const laws = proto.changes.map(lawOf);
  const columns = (opener) => [
    { title: "Branch to", value: (law) => tree.name[law.node] },
    {
      title: "Change",
      value: lawText,
      cell: (law) => opener(lawText(law), { law: lawKey(law) }),
    },
    numberColumn("Examples", (law) => law.examples),
    numberColumn("Cases", (law) => law.cases),
  ];
  return [
    note("From the root down. Where a sound changes only in part, the rows also show where it stays."),
    withEvidence("Choose a change to see its examples.", laws, (opener) =>
      table(columns(opener), laws, { search: "Search the changes" }),
    ),
  ];
}

function renderExceptions() {
  const joinedUp = (at) => (row) => row[at].replaceAll(" ", "");
  const ofWords = (opener) => [
    { title: "Language", value: (row) => tree.name[row[0]] },
    { title: "Concept", value: (row) => conceptOfSet(proto.sets[row[1]]) },
    protoFormColumn(opener, (row) => proto.sets[row[1]], (row) => row[0]),
    { title: "Word", value: (row) => joinedUp(2)(row) + (row[6] ? " (loan)" : "") },
    { title: "Expected", value: joinedUp(3) },
    { title: "Breaks", value: (row) => row[4] },
    numberColumn("Surprise", (row) => row[5], 1),
  ];
  const ofGiven = (opener) => [
    { title: "Concept", value: (row) => conceptOfSet(proto.sets[row[0]]) },
    protoFormColumn(opener, (row) => proto.sets[row[0]]),
    { title: "Expected", value: joinedUp(1) },
    numberColumn("Probability", (row) => row[2], 2),
  ];
  return withEvidence("Choose a proto-form to see its reflexes.", [], (opener) => [
    proto.learnedFrom && [
      heading(`Forms of ${proto.learnedFrom} that the other data contradict`),
      table(ofGiven(opener), proto.contradicted, { id: "given", name: "Contradicted forms" }),
    ],
    heading("Words that break a correspondence"),
    note(
      `Likely loans and wrong judgments, the most surprising first: ${whole(proto.irregular.length)} ` +
        `of the ${whole(proto.irregularCount)} in irregular.csv.`,
    ),
    table(ofWords(opener), proto.irregular, { id: "words", search: "Search the words" }),
  ]);
}

views.push(
  { id: "protoforms", title: "Proto-forms", render: renderProtoForms },
  { id: "correspondences", title: "Correspondences", render: renderCorrespondences },
  { id: "sound-changes", title: "Sound changes", render: renderSoundChanges },
  { id: "exceptions", title: "Exceptions", render: renderExceptions },
);

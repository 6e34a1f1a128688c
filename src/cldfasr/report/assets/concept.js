// One concept on the tree: words at the tips, pies at the ancestors, changes on the branches.

const PIE = 7.5;
const CONCEPT_KEY = `Pies show ${data.isProbability ? "probabilities" : "the selected classes"}; ▲ is a gain, ◆ a gain by borrowing and ▼ a loss.`;

// The share of the circle for each class. Probabilities of synonyms can add up to more than 1.
function pieShares(states) {
  const shown = data.isProbability ? states : states.filter((state) => state.isSelected);
  const weights = shown.map((state) => (data.isProbability ? state.score : 1));
  const total = Math.max(
    1,
    weights.reduce((sum, weight) => sum + weight, 0),
  );
  return shown.map((state, index) => [state.k, weights[index] / total]);
}

function pie(shares, colour) {
  const point = (turn) =>
    `${PIE * Math.sin(2 * Math.PI * turn)} ${-PIE * Math.cos(2 * Math.PI * turn)}`;
  let start = 0;
  const slices = shares.map(([k, share]) => {
    const arc = `A${PIE} ${PIE} 0 ${share > 0.5 ? 1 : 0} 1 ${point(start + Math.min(share, 0.9999))}`;
    const d = `M0 0L${point(start)}${arc}z`;
    start += share;
    return svg("path", { d, fill: colour(k) });
  });
  return [
    svg("circle", { r: PIE, fill: "#fff" }),
    slices,
    svg("circle", { r: PIE, fill: "none", stroke: "#333" }),
  ];
}

// Gains stand above the branch and losses below it, each in one mark that the classes share.
function eventMarks(concept, events, node, colour) {
  return [1, 0].map((isGain) => {
    const own = events.filter((event) => event.isGain === isGain);
    own.sort((a, b) => b.isLoan - a.isLoan);
    const [left, tip] = [isTip(node) ? -8 : -PIE - 7, isGain ? -9 : 9];
    const title = own.map(
      ({ k, isLoan }) =>
        `${isLoan ? "Borrowed" : isGain ? "Gained" : "Lost"}: ${classText(concept, k)}`,
    );
    const shape = ({ k, isLoan }, index) => {
      const outline = isLoan ? "l4.5 4.2l-4.5 4.2l-4.5 -4.2z" : `L${left + 7.5} ${tip / 6}h-7.5z`;
      return svg("path", {
        class: isLoan ? "loan" : null,
        d: `M${left + 3.75} ${tip}${outline}`,
        transform: `translate(${-3.5 * index})`,
        fill: colour(k),
        stroke: "#333",
        "stroke-width": 0.5,
      });
    };
    return (
      own.length > 0 &&
      svg(
        "g",
        { class: isGain ? "gain" : "loss" },
        svg("title", {}, title.join("\n")),
        own.slice(0, 3).map(shape).reverse(),
      )
    );
  });
}

const wordPiece = (concept, k, text, colour, before = "", after = "") => ({
  text: before + shortened(text) + after,
  small: k === UNCODED ? " not coded" : ` ${shortSet(concept, k)}`,
  fill: k === UNCODED ? "#fff" : colour(k),
  title: k === UNCODED ? text : classText(concept, k, text),
  kind: "chip",
});

function tipWords(concept, node, colour) {
  const pieces = wordsWhere(concept, (v) => v === node).map(({ row, k, text }) => {
    const isLoan = concept.loans.includes(row) || isLoanAt(concept, k, node);
    return wordPiece(concept, k, text, colour, "", loanMark(isLoan));
  });
  return pieces.length ? pieces : [{ small: "no word" }];
}

// The commonest classes of a folded clade, with the number of languages that have each.
function cladeWords(concept, node, colour, focus) {
  const words = wordsWhere(concept, (v, k) => k !== UNCODED && isTip(v) && isBelow(v, node));
  const counts = tally(new Map(words.map((word) => [`${word.node} ${word.k}`, word.k])).values());
  const pieces = counts
    .filter(([k], index) => index < 3 || k === focus)
    .map(([k, count]) =>
      wordPiece(concept, k, reflexesBelow(concept, k, node)[0], colour, `${count}× `),
    );
  const rest = counts.length - pieces.length;
  if (rest > 0) pieces.push({ small: `and ${rest} more`, kind: "folded more" });
  return pieces.length ? pieces : [{ small: "no coded word" }];
}

// The classes of an ancestor, and the links to its other views.
function ancestorCard(concept, node) {
  const state = ({ k, score }) =>
    html("span", {}, chip(concept, k, wordAt(concept, k, node)), ` ${scoreText(score)}`);
  const links = [
    link("words", choiceOf(node), "Its wordlist"),
    node !== root && link("branches", choiceOf(node), "Its gains and losses"),
  ];
  return [html("div", { class: "legend" }, some(statesAt(concept, node), 4, state, "")), links];
}

function conceptDrawing(concept, focus) {
  // A chosen class keeps its colour, or gets one, and the others turn grey.
  const chosen = data.colours.classes[focus] ?? data.colours.link;
  const colour = (k) =>
    focus === undefined ? colourOf(k) : k === focus ? chosen : data.colours.other;
  const events = Map.groupBy(eventsOf(concept), (event) => event.node);
  const line = ({ k, score }) => `${classText(concept, k)} ${scoreText(score)}`;
  return new TreeDrawing({
    title: `‘${concept.name}’ on the tree`,
    key: CONCEPT_KEY,
    step: 24,
    span: tips.length > tree.mostRows ? 120 : 320,
    detail: (node) =>
      isTip(node) ? tipWords(concept, node, colour) : cladeWords(concept, node, colour, focus),
    mark: (node) => [
      pie(pieShares(statesAt(concept, node)), colour),
      statesAt(concept, node).slice(0, 8).map(line),
    ],
    events: (node) => eventMarks(concept, events.get(node) ?? [], node, colour),
    card: (node) => ancestorCard(concept, node),
  });
}

function classLegend(concept, focus) {
  function classButton(k) {
    const onclick = () => go({ set: k === focus ? "" : concept.sets[k] });
    const size = html("small", {}, ` (${concept.sizes[k]})`);
    return filled(
      chip(concept, k, concept.labels[k], "button"),
      { onclick, "aria-pressed": k === focus },
      [size],
    );
  }
  const coloured = data.colours.classes.length;
  const isFirst = (k) => k < coloured || k === focus;
  const order = range(concept.sets.length).sort((a, b) => isFirst(b) - isFirst(a));
  return html(
    "div",
    { class: "legend" },
    some(order, coloured + (focus >= coloured), classButton, ""),
  );
}

function renderConcept() {
  const concept = chosenFrom(conceptById, "concept") ?? codedConcepts[0];
  const focus = chosenFrom(new Map(concept.sets.map((set, k) => [set, k])), "set");
  const drawing = conceptDrawing(concept, focus);
  const options = concepts.map(({ id, name }) => [id, name]);
  return [
    controls(
      menu("Concept", options, concept.id, (id) => go({ concept: id, set: "" })),
      drawing.controls(),
    ),
    heading(`‘${concept.name}’`),
    classLegend(concept, focus),
    goldBeside(concept),
    note(CONCEPT_KEY, advice(" Click a pie for its ancestor, or a class to follow it.", TREE_KEYS)),
    drawing.element,
    concept.sets.length > 0 && reflexesOf(concept, focus ?? 0),
  ];
}

views.push({ id: "concept", title: "Concept on the tree", render: renderConcept });

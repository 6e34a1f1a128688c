// One concept on the tree: words at the tips, pies at the ancestors, changes on the branches.

const PIE = 7.5;
const openedForConcepts = new Set(tree.opened);
let lastConcept = codedConcepts[0];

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
        `${isLoan ? "Borrowed" : isGain ? "Gained" : "Lost"}: ${concept.labels[k]} [${concept.sets[k]}]`,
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

function tipWords(concept, node, colour) {
  const words = wordsWhere(concept, (v) => v === node);
  const text = (word) =>
    word.text + loanMark(concept.loans.includes(word.row) || isLoanAt(concept, word.k, node));
  return words.length
    ? words.map((word) => chip(concept, word.k, text(word), colour(word.k)))
    : html("small", {}, "no word");
}

// The commonest classes of a folded clade, with the number of languages that have each.
function cladeWords(concept, node, colour, focus) {
  const words = wordsWhere(concept, (v, k) => k !== UNCODED && isTip(v) && isBelow(v, node));
  const counts = tally(new Map(words.map((word) => [`${word.node} ${word.k}`, word.k])).values());
  const shown = counts.filter(([k], index) => index < 3 || k === focus);
  return [
    shown.map(([k, count]) => [
      html("small", {}, `${count}× `),
      chip(concept, k, reflexesBelow(concept, k, node)[0][0], colour(k)),
    ]),
    counts.length > shown.length && html("small", {}, `+${counts.length - shown.length}`),
  ];
}

function conceptDrawing(concept, focus) {
  // A chosen class keeps its colour, or gets one, and the others turn grey.
  const chosen = data.colours.classes[focus] ?? data.colours.link;
  const colour = (k) =>
    focus === undefined ? colourOf(k) : k === focus ? chosen : data.colours.other;
  const events = eventsOf(concept);
  const line = ({ k, score }) => `${concept.labels[k]} [${concept.sets[k]}] ${scoreText(score)}`;
  return new TreeDrawing(openedForConcepts, {
    step: 24,
    span: tips.length > tree.mostRows ? 40 : 320,
    detail: (node) =>
      isTip(node) ? tipWords(concept, node, colour) : cladeWords(concept, node, colour, focus),
    mark: (node) => [
      pie(pieShares(statesAt(concept, node)), colour),
      statesAt(concept, node).slice(0, 8).map(line),
    ],
    events: (node) =>
      eventMarks(
        concept,
        events.filter((event) => event.node === node),
        node,
        colour,
      ),
  });
}

function classLegend(concept, focus) {
  const buttons = concept.sets.map((_, k) => {
    const element = chip(concept, k, concept.labels[k], colourOf(k), "button");
    const onclick = () =>
      (location.hash = `concept/${concept.number}${k === focus ? "" : `/${k}`}`);
    return filled(element, { onclick, "aria-pressed": k === focus }, [
      html("small", {}, ` (${concept.sizes[k]})`),
    ]);
  });
  const isShown = (_, k) => k < data.colours.classes.length || k === focus;
  const rest = buttons.length - buttons.filter(isShown).length;
  const more = rest > 0 && button(`${rest} more`, () => refill(legend, buttons));
  const legend = html("div", { class: "legend" }, buttons.filter(isShown), more);
  return legend;
}

function renderConcept(number, k) {
  const concept = (lastConcept = concepts[number] ?? lastConcept);
  const focus = k in concept.sets ? k : undefined;
  const drawing = conceptDrawing(concept, focus);
  const options = concepts.map((each) => [each.number, each.name]);
  const pies = data.isProbability ? "probabilities" : "the selected classes";
  return [
    controls(menu("Concept", "concept", options, concept.number), drawing.controls()),
    classLegend(concept, focus),
    note(
      `Pies show ${pies}; ▲ is a gain, ◆ a gain by borrowing and ▼ a loss. Click an ancestor to fold or unfold it, or a class to follow it. Short branches are drawn longer.`,
    ),
    drawing.element,
    concept.sets.length > 0 && reflexesOf(concept, focus ?? 0),
  ];
}

views.push({ id: "concept", title: "Concept on the tree", render: renderConcept });

// A tree whose clades fold. The layout comes with the data; only the rows change here.

const tree = data.tree;
const root = tree.parent.length - 1;
const isTip = (node) => tree.children[node].length === 0;
const isBelow = (node, ancestor) => tree.first[ancestor] <= node && node <= ancestor;
const allNodes = range(root + 1);
const tips = allNodes.filter(isTip);
const ancestors = allNodes.filter((node) => !isTip(node));
const ROW = 22;
const TRIANGLE = 34;

function openTo(node, opened) {
  for (let above = tree.parent[node]; above >= 0; above = tree.parent[above]) opened.add(above);
}

const byRow = (a, b) => tree.row[a] - tree.row[b];

// The nodes that end a line, those that are unfolded, and the height of each: the rows that came
// with the data, with each folded clade shrunk to one line.
function closedUp(opened) {
  const shown = new Set([root]);
  for (const node of shown) if (opened.has(node)) tree.children[node].forEach((v) => shown.add(v));
  const inner = [...shown].filter((node) => opened.has(node));
  const ends = [...shown].filter((node) => !opened.has(node)).sort(byRow);
  const halfRows = ends.flatMap((v, line) => [line, ...Array(2 * tree.size[v] - 1).fill(line + 0.5)]);
  const y = new Map([...shown].map((node) => [node, ROW * halfRows[2 * tree.row[node] + 1]]));
  return { ends, inner, y };
}

// `style` has: step (the least length of a branch) and span (the tree's height), in pixels; and
// optionally name, detail, colour, mark and events of a node, an overlay, and toScale.
class TreeDrawing {
  constructor(opened, style) {
    this.opened = opened;
    this.style = style;
    this.marked = new Set();
    this.element = html("div", { class: "tree" });
    this.draw();
  }

  x(node, depth = tree.depth[node]) {
    return 14 + depth * this.style.span + tree.level[node] * this.style.step;
  }

  end(node) {
    if (isTip(node)) return this.x(node);
    return Math.max(
      this.x(node) + TRIANGLE,
      this.style.toScale ? this.x(node, tree.reach[node]) : 0,
    );
  }

  toggle(node) {
    if (!this.opened.delete(node)) {
      this.opened.add(node);
      // A small clade opens whole, which spares a click for each level.
      if (tree.size[node] <= 15)
        ancestors.filter((v) => isBelow(v, node)).forEach((v) => this.opened.add(v));
    }
    this.draw();
  }

  open(nodes) {
    this.opened.clear();
    for (const node of nodes) this.opened.add(node);
    this.draw();
  }

  reveal(node) {
    openTo(node, this.opened);
    this.marked = new Set([node]);
    this.draw();
    this.element.querySelector(`[data-node="${node}"]`).scrollIntoView({ block: "center" });
  }

  draw() {
    const { ends, inner, y } = closedUp(this.opened);
    const named = tree.named.filter((node) => y.has(node) && this.opened.has(node));
    const room = Math.max(0, ...named.map((node) => 6.5 * shortened(tree.name[node]).length));
    const right = ends.reduce((most, node) => Math.max(most, this.end(node)), 0) + 10 + room;
    const branches = [...y.keys()]
      .filter((node) => node !== root)
      .map((v) => `M${this.x(tree.parent[v])} ${y.get(tree.parent[v])}V${y.get(v)}H${this.x(v)}`);
    const leaders = ends.map((node) => `M${this.end(node)} ${y.get(node)}H${right}`);
    const ancestor = (v) => [
      svg("path", { class: "leader named", d: `M${this.x(v)} ${y.get(v)}H${right - room}` }),
      svg("text", { class: "named", x: right - room + 3, y: y.get(v) + 4 }, shortened(tree.name[v])),
    ];
    const picture = svg(
      "svg",
      { width: right + 4, height: ROW * ends.length },
      svg("path", { class: "leader", d: leaders.join("") }),
      named.map(ancestor),
      svg("path", { class: "branch", d: branches.join("") }),
      ends.filter((node) => !isTip(node)).map((node) => this.triangle(node, y.get(node))),
      this.style.overlay?.(
        (node) => [y.has(node) && !this.opened.has(node) ? right : this.x(node), y.get(node)],
        y,
      ),
      [...ends, ...inner].map((node) => this.node(node, y.get(node))),
    );
    const style = `grid-auto-rows: ${ROW}px; line-height: ${ROW}px`;
    refill(
      this.element,
      picture,
      html(
        "div",
        { class: "rows", style },
        ends.map((node) => this.row(node)),
      ),
    );
  }

  triangle(node, y) {
    const half = Math.min(ROW / 2 - 1, 3 + Math.log2(tree.size[node]));
    const d = `M${this.x(node)} ${y}L${this.end(node)} ${y - half}v${2 * half}z`;
    const fill = this.style.colour?.(node) ?? "#eee";
    return svg("path", { class: "triangle folded", d, fill, onclick: () => this.toggle(node) });
  }

  node(node, y) {
    const transform = `translate(${this.x(node)} ${y})`;
    const events = this.style.events?.(node);
    if (isTip(node)) return events && svg("g", { transform }, events);
    const support = tree.support[node] === null ? "" : `, support ${tree.support[node]}`;
    const about = `${tree.name[node]}: ${counted(tree.size[node], "language")}${support}`;
    const [shape, lines] = this.style.mark?.(node) ?? [svg("circle", { r: 2.5, fill: "#555" }), []];
    const handle = svg(
      "g",
      { class: "inner", "data-node": node, onclick: () => this.toggle(node) },
      svg("title", {}, [about, ...lines].join("\n")),
      svg("circle", { r: 7, fill: "transparent" }),
      shape,
    );
    return svg("g", { transform }, events, handle);
  }

  row(node) {
    const marked = this.marked.has(node) ? " marked" : "";
    const text = this.style.name?.(node) ?? tree.label[node];
    const attributes = { class: `name${marked}`, "data-node": node, title: text };
    const toggle = () => this.toggle(node);
    if (!isTip(node)) {
      const onkeydown = (event) => event.key === "Enter" && toggle();
      Object.assign(attributes, {
        class: `name folded${marked}`,
        role: "button",
        tabindex: 0,
        onclick: toggle,
        onkeydown,
      });
    }
    const size = !isTip(node) && html("small", {}, `${whole(tree.size[node])} × `);
    return [
      html("div", attributes, size, text),
      html("div", { class: marked }, this.style.detail?.(node)),
    ];
  }

  // A search box with its matches, and buttons to fold and unfold.
  controls(textOf = (node) => tree.name[node], nodes = tips) {
    const matches = html("div", { class: "matches" });
    let keys;
    const search = (query) => {
      keys ??= nodes.map((node) => searchKey(textOf(node)));
      const found = query ? nodes.filter((_, index) => keys[index].includes(query)) : [];
      const name = (node) => this.style.name?.(node) ?? tree.name[node];
      // The very name comes first, then a whole word or code, then any part.
      const isName = (node) => searchKey(name(node)) === query;
      const isWord = (node) => ` ${searchKey(textOf(node))} `.includes(` ${query} `);
      const fit = new Map(found.map((node) => [node, isName(node) + isWord(node)]));
      found.sort((a, b) => fit.get(b) - fit.get(a));
      const shown = found.slice(0, 12).map((node) => button(name(node), () => this.reveal(node)));
      const rest =
        found.length > 12
          ? `and ${whole(found.length - 12)} more`
          : query && !found.length && "No match.";
      refill(matches, shown, rest && html("small", {}, rest));
    };
    const box = searchBox("Find a language", search);
    box.addEventListener(
      "keydown",
      (event) => event.key === "Enter" && matches.querySelector("button")?.click(),
    );
    return [
      box,
      button("Unfold all", () => this.open(ancestors)),
      button("Reset", () => this.open(tree.opened)),
      matches,
    ];
  }
}

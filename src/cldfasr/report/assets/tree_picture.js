// A tree as SVG, with some of its clades folded. Any run of its lines can be drawn alone.

const NARROW = 700; // With less room, a language's words stand below its name.
const TRIANGLE = 34;
const LEFT = 12;
const FAINT = "#666";

// The nodes that show, those that end a line, and the line of each: the rows that came with the
// data, with each folded clade shrunk to one line.
function closedUp(opened) {
  const shown = new Set([root]);
  for (const node of shown) if (opened.has(node)) tree.children[node].forEach((v) => shown.add(v));
  const ends = [...shown].filter((node) => !opened.has(node)).sort(byRow);
  const halfRows = ends.flatMap((v, line) => [
    line,
    ...Array(2 * tree.size[v] - 1).fill(line + 0.5),
  ]);
  const line = new Map([...shown].map((node) => [node, halfRows[2 * tree.row[node] + 1]]));
  return { shown: [...shown].sort(byRow), ends, line };
}

// A piece of a line is {text, small, fill, title, isBold}, all optional. With a fill it is a chip.
const pieceWidth = ({ text = "", small = "", isBold }) =>
  textWidth(text, 13, isBold ? "bold" : "normal") + textWidth(small, 11) + 12;

function piecesAt(pieces, x, y) {
  return pieces.map((piece) => {
    const { text, small, fill, title, isBold, kind } = piece;
    const [left, width] = [x, pieceWidth(piece) - 4];
    x += width + 4;
    const ink = fill && inkOn(fill);
    return svg(
      "g",
      { class: kind },
      title && svg("title", {}, title),
      fill && svg("rect", { x: left, y: y - 9, width, height: 18, rx: 3, fill }),
      svg(
        "text",
        { x: left + 4, y: y + 4.5, fill: ink, "font-weight": isBold ? "bold" : null },
        text,
        small &&
          svg("tspan", { "font-size": 11, "font-weight": "normal", fill: ink ?? FAINT }, small),
      ),
    );
  });
}

const inkOn = (colour) => (data.colours.dark.includes(colour) ? "#fff" : "#000");

// Measuring is slow, so only the lines with most letters are measured.
function widest(lines) {
  const sum = (pieces, size) => pieces.reduce((total, piece) => total + size(piece), 0);
  const letters = ({ text = "", small = "" }) => text.length + small.length + 2;
  const longest = lines.map((pieces) => [sum(pieces, letters), pieces]).sort((a, b) => b[0] - a[0]);
  return largest(longest.slice(0, 60).map(([, pieces]) => sum(pieces, pieceWidth)));
}

// `style` has span (the tree's height) and step (added to each branch), in pixels. It may have
// these functions of a node: name, detail (pieces), colour, mark ([shape, lines of its tooltip])
// and events; and overlay(point), where point(node) is a place if the node shows.
class TreePicture {
  constructor(opened, style, room, marked) {
    Object.assign(this, closedUp(opened), { opened, style, room, marked, shrink: 1 });
    this.isNarrow = room < NARROW;
    this.lineHeight = this.isNarrow ? 48 : 22;
    this.height = this.lineHeight * this.ends.length;
    this.details = new Map(this.ends.map((node) => [node, style.detail?.(node) ?? []]));
    const titled = this.shown.map((node) => this.title(node)).filter(Boolean);
    const titles = this.isNarrow ? 0 : 0.85 * widest(titled.map((text) => [{ text }]));
    const names = widest(this.ends.map((node) => [this.name(node)]));
    const details = widest([...this.details.values()]);
    const rightmost = () => largest(this.ends.map((node) => this.end(node)));
    const allowed = this.isNarrow
      ? 0.25 * room
      : Math.max(0.3 * room, room - titles - names - details - 60);
    this.shrink = Math.min(1, allowed / rightmost());
    this.titlesAt = rightmost() + 10;
    this.namesAt = this.titlesAt + titles;
    this.detailsAt = this.namesAt + (this.isNarrow ? 0 : names);
    this.width = Math.ceil(Math.max(this.namesAt + names, this.detailsAt + details, 340));
  }

  length(depth, branches) {
    return this.shrink * (depth * this.style.span + branches * this.style.step);
  }

  x(node, depth = tree.depth[node]) {
    return LEFT + this.length(depth + ageMargin, tree.level[node]);
  }

  y(node) {
    return this.lineHeight * this.line.get(node);
  }

  // A folded clade's triangle reaches the mean depth of its languages.
  end(node) {
    if (isTip(node)) return this.x(node);
    return Math.max(
      this.x(node) + TRIANGLE * Math.max(this.shrink, 0.5),
      this.x(node, tree.reach[node]),
    );
  }

  name(node) {
    const text = this.style.name?.(node) ?? tree.label[node];
    const small = isTip(node) ? "" : ` (${whole(tree.size[node])})`;
    return {
      text,
      small,
      isBold: !isTip(node) && !this.isNarrow,
      kind: isTip(node) ? "name" : "name folded",
    };
  }

  // Of an unfolded ancestor that has a name of its own.
  title(node) {
    if (!this.opened.has(node)) return null;
    return this.style.name?.(node) ?? (namedNodes.has(node) ? tree.name[node] : null);
  }

  // The elements of the lines from `first` up to `last`.
  lines(first, last) {
    const [top, height] = [first * this.lineHeight, (last - first) * this.lineHeight];
    const clamped = (y) => Math.min(Math.max(y, top), top + height);
    const nodes = this.shown.filter((v) => first <= this.line.get(v) && this.line.get(v) < last);
    const across = nodes.map(
      (v) => `M${this.x(tree.parent[v] < 0 ? v : tree.parent[v])} ${this.y(v)}H${this.x(v)}`,
    );
    const down = this.shown
      .filter((node) => this.opened.has(node))
      .map((v) => [this.x(v), ...[0, -1].map((at) => clamped(this.y(tree.children[v].at(at))))])
      .filter(([, from, to]) => from < to)
      .map(([x, from, to]) => `M${x} ${from}V${to}`);
    const point = (node) =>
      this.line.has(node) && [
        this.opened.has(node) ? this.x(node) : this.namesAt - 3,
        this.y(node),
      ];
    const stroke = { stroke: data.colours.line, "stroke-width": 1.2, "stroke-linecap": "square" };
    return [
      nodes.map((node) => this.behind(node)),
      svg("path", { d: across.join("") + down.join(""), fill: "none", ...stroke }),
      this.style.overlay &&
        filled(sheet(this.width, top, height, this.style.overlay(point)), { y: top }, []),
      nodes.map((node) => this.node(node)),
    ];
  }

  // The highlight of the marked node, and the dotted line that leads to a node's name.
  behind(node) {
    const [y, isEnd] = [this.y(node), !this.opened.has(node)];
    const [x, height] = [this.x(node) - 10, isEnd ? this.lineHeight : 16];
    const width = (isEnd || this.isNarrow ? this.width : this.namesAt) - x;
    const d = isEnd
      ? `M${this.end(node)} ${y}H${this.namesAt}`
      : `M${this.x(node)} ${y}H${this.titlesAt}`;
    const stroke = isEnd ? "#bbb" : data.colours.classes[0];
    return [
      node === this.marked && svg("rect", { x, y: y - height / 2, width, height, fill: "#fff3bf" }),
      (isEnd || this.title(node)) && svg("path", { d, stroke, "stroke-dasharray": "1 3" }),
    ];
  }

  node(node) {
    const [y, title, isOpen] = [this.y(node), this.title(node), this.opened.has(node)];
    const attributes = {
      class: `node ${isTip(node) ? "tip" : "inner"}${node === this.marked ? " marked" : ""}`,
      "data-node": node,
      "data-id": tree.id[node],
    };
    const shift = this.isNarrow && this.details.get(node)?.length ? 9 : 0;
    const italic = { "font-size": 11, "font-style": "italic", fill: data.colours.classes[0] };
    return svg(
      "g",
      attributes,
      !isOpen && !isTip(node) && this.triangle(node),
      svg(
        "g",
        { transform: `translate(${this.x(node)} ${y})` },
        ageBar(node, this.length(1, 0)),
        this.style.events?.(node),
        this.mark(node),
      ),
      title && svg("text", { class: "named", x: this.titlesAt + 4, y: y + 4, ...italic }, title),
      !isOpen && this.fitted([this.name(node)], this.namesAt, y - shift),
      !isOpen && this.fitted(this.details.get(node), this.detailsAt, y + shift),
    );
  }

  // On a narrow screen, a long line gets smaller letters before it has to be scrolled.
  fitted(pieces, x, y) {
    const fit = this.isNarrow ? (this.room - x) / widest([pieces]) : 1;
    const transform = `translate(${x} ${y}) scale(${Math.max(Math.min(fit, 1), 0.75)})`;
    return svg("g", { transform }, piecesAt(pieces, 0, 0));
  }

  triangle(node) {
    const half = Math.min(10, 3 + Math.log2(tree.size[node]));
    const d = `M${this.x(node)} ${this.y(node)}L${this.end(node)} ${this.y(node) - half}v${2 * half}z`;
    const fill = this.style.colour?.(node) ?? "#eee";
    return svg("path", {
      class: "folded",
      d,
      fill,
      stroke: data.colours.line,
      "stroke-width": 0.8,
    });
  }

  mark(node) {
    if (isTip(node)) return null;
    const dot = [svg("circle", { r: 2.5, fill: data.colours.line }), []];
    const [shape, lines] = this.style.mark?.(node) ?? dot;
    const title = svg("title", {}, [aboutNode(node), ...lines].join("\n"));
    return svg("g", { class: "mark" }, title, svg("circle", { r: 9, "fill-opacity": 0 }), shape);
  }

  // It is as long as a branch of that length is drawn.
  scaleBar(y) {
    if (!tree.scale) return null;
    const length = this.length(tree.scale.depth, 1);
    const small = tree.scale.text + (this.style.step ? " (short branches are drawn longer)" : "");
    const line = svg("path", {
      d: `M${LEFT} ${y - 3}v3h${length}v-3`,
      fill: "none",
      stroke: "#000",
    });
    return svg("g", { class: "scale-bar" }, line, piecesAt([{ small }], LEFT + length + 2, y - 2));
  }

  whole(title, key) {
    const parts = [
      piecesAt([{ text: title, isBold: true }], 0, -20),
      this.lines(0, this.ends.length),
      this.scaleBar(this.height + 14),
      piecesAt([{ small: key }], 0, this.height + 34),
    ];
    const width = Math.max(this.width, widest([[{ text: title, isBold: true }], [{ small: key }]]));
    return sheet(Math.ceil(width), -34, this.height + 82, parts);
  }
}

const namedNodes = new Set(tree.named);

function aboutNode(node) {
  const support = tree.support[node] === null ? "" : `, support ${tree.support[node]}`;
  return isTip(node)
    ? tree.name[node]
    : `${tree.name[node]}: ${counted(tree.size[node], "language")}${support}${aboutAge(node)}`;
}

// A tree on the page: folding it, moving about in it, and saving it. The address holds its state.

const BAND = 10; // lines in one SVG element, which a printed page does not divide
const MOST_AT_ONCE = 50; // With more bands, each is drawn when it comes near the window.
const SAVED_WIDTH = 1400;
const TREE_KEYS =
  " On the keyboard, the arrows move through the tree, and the space bar folds and unfolds.";

// Folds are written as changes to a start, such as node-1a.-node-2b, or all.-node-2b.
function readFolds(text, start) {
  const changes = text.split(".");
  const opened = new Set(changes.includes("all") ? ancestors : start);
  for (const change of changes) {
    const node = ancestorById.get(change.replace(/^-/, ""));
    if (node !== undefined) opened[change.startsWith("-") ? "delete" : "add"](node);
  }
  return opened;
}

function writeFolds(opened, start) {
  const changes = (from) =>
    ancestors
      .filter((node) => opened.has(node) !== from.has(node))
      .map((node) => (opened.has(node) ? "" : "-") + tree.id[node]);
  const [fromStart, fromAll] = [changes(new Set(start)), ["all", ...changes(new Set(ancestors))]];
  return (fromAll.length <= fromStart.length ? fromAll : fromStart).join(".");
}

// `style` is a TreePicture's, with a title and a key for saved pictures. It may also have `start`
// (the unfolded nodes), `folds` (their name in the address) and card(node), which a click on an
// ancestor then shows. Without a card, the click folds.
class TreeDrawing {
  constructor(style) {
    this.style = { start: tree.opened, folds: "folds", ...style };
    this.opened = readFolds(choices()[this.style.folds] ?? "", this.style.start);
    this.marked = chosenNode();
    this.current = this.marked ?? root; // the tree's one stop for the Tab key
    lineage(this.current).forEach((node) => this.opened.add(node));
    this.lines = html("div", {
      class: "tree",
      role: "tree",
      "aria-label": this.style.title,
      onclick: (event) => this.clicked(event.target),
      onkeydown: (event) => this.pressed(event),
    });
    completedForPrint(this.lines, () => this.bands.forEach((band) => this.fill(band)));
    this.card = html("div", { class: "card" });
    this.element = html("div", {}, this.lines, this.card);
    this.draw();
  }

  pictureFor(room, marked) {
    const isToScale = Boolean(tree.scale) && choices().scale === "true";
    const style = isToScale ? { ...this.style, step: 0, span: 2000 } : this.style;
    return new TreePicture(this.opened, style, room, marked);
  }

  draw() {
    const picture = (this.picture = this.pictureFor(main.clientWidth, this.marked));
    const { width, lineHeight, ends } = picture;
    this.watcher?.disconnect();
    this.watcher = new IntersectionObserver(
      (entries) => entries.forEach((entry) => entry.isIntersecting && this.fill(entry.target)),
      { rootMargin: "800px" },
    );
    this.bands = range(Math.ceil(ends.length / BAND)).map((number) => {
      const height = Math.min(BAND, ends.length - number * BAND) * lineHeight;
      const band = sheet(width, number * BAND * lineHeight, height);
      return filled(band, { role: "none", "data-first": number * BAND }, []);
    });
    const atOnce = this.bands.length > MOST_AT_ONCE ? 4 : MOST_AT_ONCE;
    this.bands.slice(0, atOnce).forEach((band) => this.fill(band));
    this.bands.slice(atOnce).forEach((band) => this.watcher.observe(band));
    this.handle(this.current).setAttribute("tabindex", 0);
    const scaleBar = () => sheet(width, 0, 26, picture.scaleBar(14));
    refill(this.lines, this.bands.length > 3 && scaleBar(), this.bands, scaleBar());
    this.drawCard();
  }

  fill(band) {
    if (band.hasChildNodes()) return;
    const first = Number(band.dataset.first);
    filled(band, {}, this.picture.lines(first, Math.min(first + BAND, this.picture.ends.length)));
    for (const element of band.querySelectorAll(".node")) {
      const node = Number(element.dataset.node);
      const state = {
        "aria-level": tree.level[node] + 1,
        "aria-expanded": isTip(node) ? null : this.opened.has(node),
      };
      filled(element, { role: "treeitem", tabindex: -1, ...state }, []);
    }
  }

  drawCard() {
    const node = this.marked;
    if (!this.style.card || node === undefined || isTip(node)) return refill(this.card);
    const fold = filled(
      button(this.opened.has(node) ? "Fold" : "Unfold", () => this.toggle(node)),
      { "data-id": "fold" },
      [],
    );
    const close = () => {
      this.mark(undefined);
      this.focus(node);
    };
    const [content, links] = this.style.card(node);
    refill(
      this.card,
      note(aboutNode(node)),
      content,
      controls(links, fold, button("Close", close)),
    );
  }

  handle(node) {
    const band = this.bands[Math.floor(this.picture.line.get(node) / BAND)];
    this.fill(band);
    return band.querySelector(`[data-node="${node}"]`);
  }

  focus(node, block = "nearest") {
    this.handle(this.current).setAttribute("tabindex", -1);
    const handle = filled(this.handle((this.current = node)), { tabindex: 0 }, []);
    handle.focus({ preventScroll: true });
    handle.scrollIntoView({ block });
  }

  // After a change. What a fold hides is no longer marked.
  update() {
    const isHidden = (node) => lineage(node).some((above) => !this.opened.has(above));
    if (this.marked !== undefined && isHidden(this.marked)) this.marked = undefined;
    while (isHidden(this.current)) this.current = tree.parent[this.current];
    const marked =
      this.marked === undefined ? { ancestor: "", language: "" } : choiceOf(this.marked);
    remember({ ...marked, [this.style.folds]: writeFolds(this.opened, this.style.start) });
    this.draw();
  }

  toggle(node) {
    if (!this.opened.delete(node)) {
      // A small clade opens whole, which spares a click for each level.
      const below = tree.size[node] <= 15 ? ancestors.filter((v) => isBelow(v, node)) : [node];
      below.forEach((v) => this.opened.add(v));
    }
    this.update();
  }

  open(nodes) {
    this.opened = new Set(nodes);
    this.update();
  }

  mark(node) {
    this.marked = node;
    this.update();
  }

  reveal(node) {
    lineage(node).forEach((above) => this.opened.add(above));
    this.mark(node);
    this.focus(node, "center");
  }

  activate(node) {
    if (this.style.card) this.mark(node);
    else this.toggle(node);
  }

  clicked(target) {
    const node = Number(target.closest(".inner")?.dataset.node);
    if (Number.isNaN(node)) return;
    this.current = node;
    if (target.closest(".mark, .named")) this.activate(node);
    else if (!this.opened.has(node)) this.toggle(node);
  }

  pressed(event) {
    const node = Number(event.target.dataset.node);
    const { shown } = this.picture;
    const [place, isOpen] = [shown.indexOf(node), this.opened.has(node)];
    const ifInner = (action) => () => isTip(node) || action();
    const action = {
      ArrowUp: () => this.focus(shown[place - 1] ?? node),
      ArrowDown: () => this.focus(shown[place + 1] ?? node),
      Home: () => this.focus(shown[0]),
      End: () => this.focus(shown.at(-1)),
      ArrowLeft: () => (isOpen ? this.toggle(node) : this.focus(lineage(node)[0] ?? node)),
      ArrowRight: ifInner(() => (isOpen ? this.focus(tree.children[node][0]) : this.toggle(node))),
      " ": ifInner(() => this.toggle(node)),
      Enter: ifInner(() => this.activate(node)),
    }[event.key];
    if (!action || place < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.focus(node);
    action();
  }

  // A search among these nodes, and the buttons that fold, scale and save.
  controls(label = "Find a language or a group", nodes = [...tree.named, ...tips]) {
    const name = (node) => this.style.name?.(node) ?? tree.name[node];
    const matchesOf = (text) => matching(text, nodes, name).map(([node]) => node);
    const onchange = (event) => {
      remember({ scale: event.target.checked });
      this.draw();
    };
    const box = html("input", {
      type: "checkbox",
      checked: choices().scale === "true" ? "" : null,
      onchange,
    });
    const picture = () => this.pictureFor(SAVED_WIDTH).whole(this.style.title, this.style.key);
    return [
      finder(
        label,
        matchesOf,
        (node) => withSize(node, name(node)),
        (node) => this.reveal(node),
      ),
      button("Unfold all", () => this.open(ancestors)),
      button("Reset", () => this.open(this.style.start)),
      tree.scale && this.style.step > 0 && html("label", {}, box, " To scale"),
      saveButtons(this.style.title, {
        ...pictureFormats(picture),
        Newick: ["nwk", () => `${tree.newick}\n`],
      }),
    ];
  }
}

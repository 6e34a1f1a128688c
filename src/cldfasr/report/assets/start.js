// The tabs, and showing the view that the address names.

views.push({ id: "methods", title: "Methods", render: renderMethods });

function drawTabs() {
  const tab = (view) =>
    filled(
      link(view.id, {}, view.title),
      { "aria-current": view === currentView() ? "page" : null },
      [],
    );
  refill(document.querySelector("nav"), views.map(tab));
  document.body.dataset.shown = location.hash;
}

// How far each step of the browser's history was scrolled.
const scrolled = new Map();
let [shownView, shownStep, shownWidth] = [];

function show() {
  const [view, before] = [currentView(), scrollY];
  scrolled.set(shownStep, before);
  if (!history.state) history.replaceState({ step: Math.random() }, "");
  lacking.clear();
  const content = view.render();
  const warning = `This report has no ${[...lacking].join(" and no ")}, which the address names.`;
  refill(main, lacking.size > 0 && html("p", { class: "warning" }, warning), content);
  drawTabs();
  const known = scrolled.get(history.state.step) ?? (view === shownView ? before : undefined);
  scrollTo(0, known ?? 0);
  if (known === undefined) main.querySelector(".marked")?.scrollIntoView({ block: "nearest" });
  [shownView, shownStep, shownWidth] = [view, history.state.step, innerWidth];
}

const sizes = [
  counted(tips.length, "language"),
  data.concepts && counted(data.concepts.length, "concept"),
];
refill(
  document.getElementById("summary"),
  joined([...sizes.filter(Boolean), `method ${data.method}`], " · "),
);
refill(document.getElementById("credits"), joined(data.credits, " · "));
history.scrollRestoration = "manual";
addEventListener("hashchange", show);
addEventListener("remembered", drawTabs);
// A tree is fitted to the window.
addEventListener(
  "resize",
  () => innerWidth !== shownWidth && main.querySelector(".tree") && show(),
);
show();

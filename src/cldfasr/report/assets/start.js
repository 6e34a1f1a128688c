// Tabs. The address holds the view and its argument, so that links and the Back button work.

views.push({ id: "methods", title: "Methods", render: renderMethods });

function show() {
  const [id, ...numbers] = location.hash.slice(1).split("/");
  const current = views.find((view) => view.id === id) ?? views[0];
  const tab = (view) =>
    html(
      "a",
      { href: `#${view.id}`, "aria-current": view === current ? "page" : null },
      view.title,
    );
  refill(document.querySelector("nav"), views.map(tab));
  scrollTo(0, 0);
  refill(document.querySelector("main"), current.render(...numbers.map(Number)));
  document.body.dataset.shown = location.hash;
}

const sizes = [
  counted(tips.length, "language"),
  data.concepts && counted(data.concepts.length, "concept"),
];
refill(
  document.getElementById("summary"),
  [...sizes.filter(Boolean), `method ${data.method}`].join(" · "),
);
addEventListener("hashchange", show);
show();

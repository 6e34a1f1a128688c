// The methods paragraph, ready to paste.

function renderMethods() {
  const { text, references, notes } = data.methods;
  const prose = html(
    "div",
    { class: "prose", id: "methods" },
    [text, ...references].map((line) => html("p", {}, line)),
  );
  function copy(event) {
    getSelection().selectAllChildren(prose);
    event.target.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  }
  return [
    prose,
    button("Copy text and references", copy),
    notes.length > 0 && [
      heading("What the run left out or decided"),
      notes.map((line) => note(line)),
    ],
  ];
}

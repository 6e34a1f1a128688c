// The methods paragraph, ready to paste, and all that is needed to repeat the run.

function renderMethods() {
  const { text, references, notes, settings } = data.methods;
  const paragraphs = [text, ...references].map((line) => html("p", {}, line));
  const prose = html("div", { class: "prose", id: "methods" }, paragraphs);
  function copy(event) {
    getSelection().selectAllChildren(prose);
    event.target.textContent = document.execCommand("copy") ? "Copied" : "Selected: now copy it";
  }
  const columns = ["Name", "Value", "Kind"].map((title, at) => ({
    title,
    value: (row) => row[at],
  }));
  return [
    prose,
    controls(button("Copy text and references", copy)),
    notes.length > 0 && [
      heading("What the run left out or decided"),
      notes.map((line) => note(line)),
    ],
    settings.length > 0 && [
      heading("Options and parameters"),
      table(columns, settings, { name: "Settings" }),
    ],
  ];
}

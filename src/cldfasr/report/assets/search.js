// Searches. They pass over case, accents, spaces and punctuation.

const searchKey = (text) =>
  text
    .normalize("NFD")
    .toLowerCase()
    .replace(/[\p{M}\p{P}\p{Z}]/gu, "");

// Its text is in the address, under `name`.
function searchBox(label, name, onSearch) {
  function oninput(event) {
    remember({ [name]: event.target.value });
    onSearch(event.target.value);
  }
  const value = choices()[name];
  return html("input", { type: "search", placeholder: label, "aria-label": label, value, oninput });
}

// A search box with a button for each match. Enter chooses the first.
function finder(label, matchesOf, render, onChoice) {
  const matches = html("div", { class: "matches", "aria-live": "polite" });
  function choose(match) {
    box.focus({ preventScroll: true });
    onChoice(match);
  }
  function list(text = "") {
    if (!searchKey(text)) return refill(matches);
    const found = matchesOf(text);
    const each = (match) => button(render(match), () => choose(match));
    refill(matches, found.length ? some(found, 12, each, "") : html("small", {}, "No match."));
  }
  const onkeydown = (event) => event.key === "Enter" && matches.querySelector("button")?.click();
  const box = filled(searchBox(label, "find", list), { onkeydown }, []);
  list(choices().find);
  return [box, matches];
}

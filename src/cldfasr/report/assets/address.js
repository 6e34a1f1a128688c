// The address holds the view and all that was chosen in it, as in #words?ancestor=root&search=eat.
// It names things by their IDs, so that it also fits the report of a later run.

// These choices go along from one view to the next.
const CARRIED = ["ancestor", "concept", "folds"];

const currentView = () =>
  views.find(({ id }) => `#${id}` === location.hash.split("?")[0]) ?? views[0];
const choices = () => Object.fromEntries(new URLSearchParams(location.hash.split("?")[1]));

// An empty value removes a choice.
function addressOf(view, changes) {
  const kept = Object.entries(choices()).filter(
    ([name]) => view === currentView().id || CARRIED.includes(name),
  );
  const all = Object.entries({ ...Object.fromEntries(kept), ...changes });
  const query = String(new URLSearchParams(all.filter(([, value]) => value)));
  return `#${view}${query && "?"}${query}`;
}

const link = (view, changes, text) => html("a", { href: addressOf(view, changes) }, text);

// Show the view anew with these choices, as a step that Back undoes.
const go = (changes) => (location.hash = addressOf(currentView().id, changes));

// Note what has already been done on the page, such as a search.
function remember(changes) {
  history.replaceState(history.state, "", addressOf(currentView().id, changes));
  dispatchEvent(new Event("remembered"));
}

// What the address asks for and this report lacks.
const lacking = new Set();

// The value in a Map for the ID that the address has under this name.
function chosenFrom(known, name) {
  const id = choices()[name];
  if (id && !known.has(id)) lacking.add(`${name} ${id}`);
  return known.get(id);
}

// A menu of [value, text].
function menu(label, options, current, onChoice) {
  const items = options.map(([value, text]) =>
    html("option", { value, selected: value === current ? "" : null }, text),
  );
  const onchange = (event) => onChoice(event.target.value);
  return html("label", {}, `${label} `, html("select", { "aria-label": label, onchange }, items));
}

// The data, and elements. Text enters the page only as text nodes, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);

// The tabs, in order: {id, title, render(argument)}.
const views = [];

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== null && value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) element.append(child);
  }
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function refill(element, ...children) {
  element.replaceChildren();
  filled(element, {}, children);
}

const note = (...text) => html("p", { class: "note" }, text);
const heading = (text) => html("h2", {}, text);
const controls = (...children) => html("div", { class: "controls" }, children);
const button = (text, onclick) => html("button", { type: "button", onclick }, text);
const link = (view, argument, text) => html("a", { href: `#${view}/${argument}` }, text);
const range = (count) => Array.from({ length: count }, (_, index) => index);
const whole = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const shortened = (text, most = 28) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;

// Searches pass over case, accents and underscores.
const searchKey = (text) =>
  text.normalize("NFD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase();

function searchBox(label, onSearch) {
  const oninput = (event) => onSearch(searchKey(event.target.value.trim()));
  return html("input", { type: "search", placeholder: label, "aria-label": label, oninput });
}

// A menu of [value, text] that opens the view for the value chosen.
function menu(label, view, options, current) {
  const onchange = (event) => (location.hash = `${view}/${event.target.value}`);
  const items = options.map(([value, text]) =>
    html("option", { value, selected: value === current ? "" : null }, text),
  );
  return html("label", {}, `${label} `, html("select", { onchange }, items));
}

function bar(share) {
  const fill = html("span", { style: `width: ${Math.min(100, 100 * share)}%` });
  return [share.toFixed(2), html("span", { class: "bar" }, fill)];
}

// The distinct values with their counts, commonest first.
function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

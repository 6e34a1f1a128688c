// The data, and elements. Text enters the page only as text nodes, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const main = document.querySelector("main");

// The tabs, in order: {id, title, render()}.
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

const FOCUSABLE = "a, button, input, select, [tabindex]";
const identity = (element) =>
  element.tagName +
  (element.dataset.id ?? element.getAttribute("aria-label") ?? element.textContent);

// The focus returns to the element that takes the place of the one that had it.
function refill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  const likeIt = () =>
    [...element.querySelectorAll(FOCUSABLE)].filter((each) => identity(each) === identity(focused));
  const place = focused && likeIt().indexOf(focused);
  element.replaceChildren();
  filled(element, {}, children);
  if (focused)
    (likeIt()[place] ?? filled(element, { tabindex: -1 }, [])).focus({ preventScroll: true });
}

const note = (...text) => html("p", { class: "note" }, text);
// How to use the page, which is not printed.
const advice = (...text) => html("span", { class: "advice" }, text);
const heading = (...text) => html("h2", {}, text);
const controls = (...children) => html("div", { class: "controls" }, children);
const button = (text, onclick, kind) =>
  html("button", { type: "button", class: kind, onclick }, text);
const range = (count) => Array.from({ length: count }, (_, index) => index);
const largest = (numbers) => numbers.reduce((most, number) => Math.max(most, number), 0);
const whole = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const shortened = (text, most = 28) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;
const joined = (parts, separator = ", ") =>
  parts.map((part, index) => [index > 0 && separator, part]);

// The first few items, each as `render` shows it, and a button for the rest.
function some(items, most, render = (item) => item, separator = ", ") {
  const first = (count) => joined(items.slice(0, count).map(render), separator);
  if (items.length <= most + 1) return html("span", {}, first(Infinity));
  const showAll = () => refill(element, first(Infinity));
  const rest = button(`and ${whole(items.length - most)} more`, showAll, "plain more");
  const element = html("span", {}, first(most), " ", rest);
  return element;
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

const FONT = getComputedStyle(document.body).fontFamily;
const ruler = html("canvas").getContext("2d");

function textWidth(text, size, weight = "normal") {
  ruler.font = `${weight} ${size}px ${FONT}`;
  return ruler.measureText(text).width;
}

// Elements that show only a part until they are printed.
const completedForPrint = (element, complete) =>
  filled(element, { "data-partial": "", oncomplete: complete }, []);

addEventListener("beforeprint", () => {
  for (const each of main.querySelectorAll("[data-partial]"))
    each.dispatchEvent(new Event("complete"));
});

// Builds the page's elements. Text goes in only as text nodes, so no name can become markup.

const byId = (id) => document.getElementById(id);

function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) =>
  furnish(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const swatch = (colour, symbol = "■") =>
  html("b", { style: `color:${colour}`, "aria-hidden": true }, symbol);
const legendEntry = (colour, label, symbol) => html("li", {}, swatch(colour, symbol), label);

const figures = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
const signed = (value, digits) => (value < 0 ? "" : "+") + value.toFixed(digits);
const counted = (count, noun) => `${figures(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toFixed(3)}%`;

/** A command to paste into a shell. */
function command(...words) {
  const quoted = (word) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return html("code", {}, ["minder", ...words.map(String).map(quoted)].join(" "));
}

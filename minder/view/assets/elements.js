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
const legendEntry = (colour, label, symbol) => html("li", {}, swatch(colour, symbol), html("span", {}, label));

const figures = (value, digits = 0) =>
  Number(fixed(value, digits)).toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
const signed = (value, digits) => (value < 0 ? "" : "+") + fixed(value, digits);
const counted = (count, noun) => `${figures(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toFixed(3)}%`;

/** As Python rounds, which is to the even figure on an exact tie. */
function fixed(value, digits) {
  const tied = /50{19}$/.test(value.toFixed(digits + 20));
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven", useGrouping: false };
  return tied ? value.toLocaleString("en", options) : value.toFixed(digits);
}

/** Fills in one of Python's templates. A number may have the format `g`, or one such as `+.2f`. */
function fill(template, values) {
  const general = (value) => (value && (value < 1e-4 || value >= 1e6)
    ? Number(value.toPrecision(6)).toExponential().replace(/[+-](?=\d$)/, "$&0")
    : Number(fixed(value, 5 - Math.floor(Math.log10(value || 1)))));
  return template.replace(/\{(\w+)(?::(\+?)(?:\.(\d)f|(g)))?\}/g, (_, name, plus, digits, isGeneral) => {
    if (digits) return (values[name] < 0 ? "" : plus) + fixed(values[name], Number(digits));
    return isGeneral ? general(values[name]) : values[name];
  });
}

/** A command to paste into a shell. */
function command(...words) {
  const quoted = (word) => (/^[\w./=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return html("code", {}, ["minder", ...words.map(String).map(quoted)].join(" "));
}

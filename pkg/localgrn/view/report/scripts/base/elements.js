// Builds the page's elements. Strings always become text nodes, so no name is ever read as markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) => [children].flat(Infinity).filter((child) => child || child === 0);
const h = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const s = (tag, attributes = {}, ...children) => filled(d3.create(`svg:${tag}`).node(), attributes, children);

const note = (...children) => h("p", { class: "note" }, children);
const caution = (...children) => h("p", { class: "caution" }, children);
const card = (title, ...children) => h("section", { class: "card" }, title && h("h3", {}, title), children);
const sideBySide = (...children) => h("div", { class: "pair" }, children);
const heading = (...children) => h("h2", { tabindex: -1 }, children);
const button = (text, click, attributes = {}) => h("button", { type: "button", click, ...attributes }, text);
const link = (place, ...children) => h("a", { href: addressOf(place) }, children);
const joined = (items, separator = ", ") => items.flatMap((item, place) => (place ? [separator, item] : [item]));
/** For unclear edges. On the screen it follows dark mode. */
const PALE = "#b4bcc5";
const swatch = (colour, shape = "dot") =>
  h("i", { class: `swatch ${shape}`, style: `--colour:${colour === PALE ? "var(--pale)" : colour}` });

/** `options` holds pairs of a value and its text. */
function choice(label, options, chosen, change) {
  const select = h(
    "select",
    { name: label, autocomplete: "off", change: () => change(select.value) },
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );
  return h("label", { class: "field" }, h("span", {}, label), select);
}

/** Each fact is a title, a value and what it means. */
function facts(items) {
  const fact = ([title, value, help]) =>
    h("div", {}, h("dt", {}, title), h("dd", { class: "value" }, value), help && h("dd", { class: "note" }, help));
  return h("dl", { class: "facts" }, present(items.map((item) => item && fact(item))));
}

function announce(text) {
  document.getElementById("announcer").textContent = text;
}

/** The palette's black would vanish in dark mode. */
const inkFor = (colour) => (colour === "#000000" ? "currentColor" : colour);

// Numbers and names as the page writes them.

const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const percent = (share) => `${Math.round(100 * share)}%`;
const UNIT = INDEX.unit;
const UNITS = capitalised(`${UNIT}s`);
const SIGN_WORDS = new Map([
  [1, "positive"],
  [-1, "negative"],
  [0, "none"],
]);

/** Long names often differ only at their ends, so the middle goes. */
function clipped(text, longest) {
  const letters = [...text];
  const end = Math.floor(longest / 3);
  return letters.length > longest
    ? [...letters.slice(0, longest - end - 1), "…", ...letters.slice(-end)].join("")
    : text;
}

function fixed(number, places = 2) {
  if (Number.isNaN(number)) return "";
  return number
    .toFixed(Math.min(places, 20))
    .replace(/^-(?=[0.]+$)/, "")
    .replace("-", "−");
}

function significant(number, digits = 3) {
  if (Number.isNaN(number)) return "";
  const size = Math.abs(number);
  if (size === Infinity) return number > 0 ? "∞" : "−∞";
  if (size && size < 1e-4) return number.toExponential(digits - 1).replaceAll("-", "−");
  return size >= 10 ** digits ? count(Math.round(number)) : String(+number.toPrecision(digits)).replace("-", "−");
}

const qValue = (number) => (number === 0 ? "< 1e−300" : significant(number, 2));
const rIs = (number) => `r\u00a0=\u00a0${fixed(number)}`;
const qIs = (number) => (number === 0 ? "q\u00a0<\u00a01e−300" : `q\u00a0=\u00a0${qValue(number)}`);

const genePlace = (gene) => ({ view: "gene", id: genes.id[gene] });
const edgePlace = (edge) => ({
  view: "edge",
  source: genes.id[edges.source[edge]],
  target: genes.id[edges.target[edge]],
});
const geneLink = (gene) => link(genePlace(gene), genes.label[gene]);
const moduleLink = (number) => link({ view: "module", id: number }, swatch(moduleColour(number)), `Module ${number}`);
const moduleColour = (number) => INDEX.colours.modules[number] ?? INDEX.colours.modules[0];
const patternColour = (name) =>
  name === "unclear" ? PALE : (INDEX.patterns.find((each) => each.name === name)?.colour ?? INDEX.colours.grey);
const ARROW = INDEX.directed ? " → " : " – ";
const edgeName = (edge) => genes.label[edges.source[edge]] + ARROW + genes.label[edges.target[edge]];

/** The id, where the label does not show it. */
function idNote(gene) {
  const [id, label] = [genes.id[gene], genes.label[gene]];
  return label !== id && !label.endsWith(`(${id})`) && [" ", h("span", { class: "note" }, id)];
}

function standingOf(gene) {
  if (genes.dropped[gene]) return `dropped: ${genes.dropped[gene]}`;
  return degreeOf(gene) ? counted(degreeOf(gene), "edge") : "no edge";
}

function contextHeading({ sign, rule }) {
  const way = sign ? capitalised(SIGN_WORDS.get(sign)) : "No clear relation";
  return rule === "all samples" ? `${way} in all ${UNIT}s` : `${way} ${rule}`;
}

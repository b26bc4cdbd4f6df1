"use strict";
// Names come from the user's files, so they enter the page through textContent only.
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);
const [rows, links, nodes, labels] = ["#rows tr", "#links path", "#nodes circle", "#labels text"].map(all);
const ends = links.map((link) => link.dataset.ends.split(" ").map(Number));
const detail = byId("detail");
const graph = byId("graph");

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const codeAt = (text, sample) => text.charCodeAt(sample) - "0".charCodeAt(0);

function drawScatter(edge) {
  const column = data.columns[byId("colouring")?.value];
  byId("colours").replaceChildren();
  column?.names.forEach((name, code) => {
    const key = add(byId("colours"), "span");
    add(key, "i", { class: "dot", style: `background:${column.colours[code]}` });
    key.append(name);
  });
  const [x, y] = [data.genes[edge.x], data.genes[edge.y]];
  const [scatter, side] = [byId("scatter"), data.side];
  scatter.replaceChildren();
  add(scatter, "path", { class: "frame", d: `M0 0V${side}H${side}` });
  for (const [place, label] of x.ticks) {
    add(scatter, "path", { class: "grid", d: `M${place} 0V${side}` });
    add(scatter, "text", { x: place, y: side + 14, "text-anchor": "middle" }, label);
  }
  for (const [place, label] of y.ticks) {
    add(scatter, "path", { class: "grid", d: `M0 ${side - place}H${side}` });
    add(scatter, "text", { x: -6, y: side - place + 3, "text-anchor": "end" }, label);
  }
  const [xs, ys] = [atob(x.levels), atob(y.levels)];
  data.samples.forEach((name, sample) => {
    const [across, up] = [xs.charCodeAt(sample), ys.charCodeAt(sample)];
    const member = edge.members ? codeAt(edge.members, sample) : 0;
    if (across === data.gap || up === data.gap || member < 0) return;
    const own = edge.members ? edge.contexts[member].colour : detail.dataset.colour;
    const fill = column ? column.colours[codeAt(column.codes, sample)] : own;
    add(add(scatter, "circle", { cx: across, cy: side - up, r: 2.4, fill }), "title", {}, name);
  });
  for (const { line, colour } of edge.contexts.filter((context) => context.line)) {
    const d = `M${line[0]} ${side - line[1]} ${line[2]} ${side - line[3]}`;
    add(scatter, "path", { class: "fit", stroke: column ? "#39424c" : colour, d });
  }
  byId("claim").textContent = edge.claim;
  byId("across").textContent = x.axis ?? x.name;
  byId("up").textContent = y.axis ?? y.name;
  byId("pair").textContent = x.name + detail.dataset.between + y.name;
}

function listContexts(edge) {
  byId("contexts").replaceChildren();
  for (const context of edge.contexts) {
    const item = add(byId("contexts"), "li", { style: `border-color:${context.colour}` });
    add(item, "b", {}, context.title);
    add(item, "p", { class: "note" }, context.numbers);
    for (const [mark, shares] of context.marks) add(add(item, "p", {}, `${mark} `), "span", { class: "note" }, shares);
  }
}

function choose(number) {
  all(".chosen").forEach((element) => element.classList.remove("chosen"));
  rows[number].classList.add("chosen");
  links[number]?.classList.add("chosen");
  drawScatter(data.edges[number]);
  listContexts(data.edges[number]);
}

// Fades all but the edges that pass the test, and their genes. With no test, nothing is faded.
function highlight(test) {
  const lit = new Set();
  links.forEach((link, number) => {
    const kept = !test || test(number);
    link.classList.toggle("faded", !kept);
    if (kept) ends[number].forEach((node) => lit.add(node));
  });
  for (const elements of [nodes, labels]) {
    elements.forEach((element, node) => element.classList.toggle("faded", !lit.has(node)));
  }
  graph?.classList.toggle("focused", Boolean(test) && lit.size <= 30);
}

const genesOf = data.edges.map((edge) =>
  [data.genes[edge.x], data.genes[edge.y]].flatMap(({ name, id }) => [name.toLowerCase(), id.toLowerCase()]));
const knownGenes = new Set(genesOf.flat());
const searchable = data.edges.map((edge, number) => {
  const marks = edge.contexts.flatMap((context) => context.marks.map(([mark]) => mark.toLowerCase()));
  return [...genesOf[number], ...marks, edge.claim.toLowerCase()].join("\n");
});

function filter() {
  const [query, pattern] = [byId("search").value.trim().toLowerCase(), byId("pattern").value];
  const words = query.split(/\s+/);
  // A whole name finds that gene alone, so that G1 does not bring G10.
  const matches = (number) =>
    knownGenes.has(query) ? genesOf[number].includes(query) : words.every((word) => searchable[number].includes(word));
  rows.forEach((row, number) => (row.hidden = !matches(number) || (pattern !== "" && row.dataset.pattern !== pattern)));
  const filtered = query || pattern;
  byId("matches").textContent = filtered ? `${rows.filter((row) => !row.hidden).length} of the listed edges match` : "";
  highlight(filtered ? (number) => !rows[number].hidden : null);
}

function searchFor(text) {
  byId("search").value = text;
  filter();
}

function onPress(element, action) {
  element.addEventListener("click", action);
  element.addEventListener("keydown", (event) => event.key === "Enter" && action());
}

function steerGraph() {
  const view = graph.viewBox.baseVal;
  const [width, height] = [view.width, view.height];
  const radii = nodes.map((node) => node.r.baseVal.value);
  let dragged = 0;
  function move(centreX, centreY, share) {
    [view.width, view.height] = [width * share, height * share];
    view.x = Math.min(Math.max(centreX - view.width / 2, 0), width - view.width);
    view.y = Math.min(Math.max(centreY - view.height / 2, 0), height - view.height);
  }
  for (const button of all("[data-zoom]")) {
    button.addEventListener("click", () => {
      const share = Math.min(Math.max((view.width / width) * button.dataset.zoom, 0.1), 1);
      move(view.x + view.width / 2, view.y + view.height / 2, share);
      byId("labels").style.fontSize = `${10 * share ** 0.8}px`;
      nodes.forEach((node, number) => node.setAttribute("r", radii[number] * share ** 0.4));
      graph.classList.toggle("close", share < 0.5);
    });
  }
  graph.addEventListener("pointerdown", () => (dragged = 0));
  graph.addEventListener("pointermove", (event) => {
    if (!event.buttons) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    const scale = view.width / graph.clientWidth;
    const [x, y] = [view.x - event.movementX * scale, view.y - event.movementY * scale];
    move(x + view.width / 2, y + view.height / 2, view.width / width);
  });
  graph.addEventListener("click", ({ target }) => {
    if (dragged > 4) return;
    if (links.includes(target)) return choose(links.indexOf(target));
    const node = nodes.indexOf(target);
    searchFor(node < 0 ? "" : target.textContent);
    if (node >= 0) choose(ends.findIndex((pair) => pair.includes(node)));
  });
}

rows.forEach((row, number) => onPress(row, () => {
  choose(number);
  detail.scrollIntoView({ block: "nearest" });
}));
for (const row of all("#modules tbody tr")) {
  onPress(row, () => {
    searchFor("");
    highlight((number) => ends[number].every((node) => nodes[node].dataset.module === row.dataset.module));
    graph.scrollIntoView({ block: "center" });
  });
}
byId("search").addEventListener("input", filter);
byId("pattern").addEventListener("change", filter);
byId("colouring")?.addEventListener("change", () => {
  drawScatter(data.edges[rows.findIndex((row) => row.classList.contains("chosen"))]);
});
if (graph) steerGraph();
choose(Number(detail.dataset.featured));
document.body.classList.add("live");

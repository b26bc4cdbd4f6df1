// The first view: what was found, and where to go from there.

function patternSummary() {
  const line = ({ name, help, count: number }) =>
    h(
      "li",
      {},
      h("span", { class: "amount" }, count(number)),
      h(
        "span",
        {},
        number ? link({ view: "edges", pattern: name }, patternBadge(name)) : patternBadge(name),
        " ",
        h("span", { class: "note" }, help),
      ),
    );
  const named = rowsOf(conditions)
    .filter((row) => conditions.named[row])
    .slice(0, 4);
  const condition = (row) => [link(conditionPlace(row), conditionTitle(row)), ` (${count(conditions.edges[row])})`];
  return card(
    INDEX.compares ? "How the edges change" : "Where the edges hold",
    h("ul", { class: "tally" }, INDEX.patterns.map(line)),
    named.length > 0 && h("p", {}, "The conditions that divide most edges: ", joined(named.map(condition), "; "), "."),
  );
}

function hubSummary() {
  const size = hasRoles() ? targetCount : degreeOf;
  const hubs = d3.sort(rowsOf(genes).filter(size), (gene) => -size(gene)).slice(0, 10);
  const bar = (gene) =>
    h(
      "li",
      {},
      geneLink(gene),
      h("span", { class: "bar" }, h("i", { style: `width:${(100 * size(gene)) / size(hubs[0])}%` })),
      h("span", { class: "amount" }, count(size(gene))),
    );
  return card(
    hasRoles() ? "Regulators with the most targets" : "Genes with the most edges",
    h("ul", { class: "bars" }, hubs.map(bar)),
    h("p", {}, link({ view: "genes" }, "All genes")),
  );
}

function whatAnEdgeIs() {
  if (INDEX.compares) return `An edge here is a pair of genes whose correlation differs between groups of ${UNIT}s.`;
  const meaning = hasRoles()
    ? "a regulator's level helps to explain a target's"
    : "two genes' levels depend on each other";
  return `An edge says that ${meaning}. It is a lead to test, not proof of regulation.`;
}

function overviewView() {
  const linked = rowsOf(genes).filter(degreeOf).length;
  const dropped = genes.dropped.filter(Boolean).length;
  const checks = link(
    { view: "samples" },
    `${counted(samples.leftOut.length, UNIT)} and ${counted(dropped, "gene")} were left out`,
  );
  const leftOut = samples.leftOut.length + dropped > 0 && [" ", checks, "."];
  if (!INDEX.nEdges) {
    return [
      heading("No edge was found"),
      h("p", { class: "lead" }, "No pair of genes passed the cut.", leftOut),
      fixedPart("summary"),
      card(
        "The strongest pairs",
        caution("None of these passed, so they may well be chance."),
        edgeTable({ id: "edges", name: "Strongest pairs", rows: rowsOf(edges) }),
      ),
    ];
  }
  const all = rowsOf(edges);
  const remarks = INDEX.notes.filter(([, isCaution]) => !isCaution).map(([text]) => h("li", {}, text));
  return [
    heading(`${counted(INDEX.nEdges, "edge")} among ${counted(linked, "gene")}`),
    h(
      "p",
      { class: "lead" },
      whatAnEdgeIs(),
      " Search for your gene above, or ",
      link({ view: "edges" }, "filter the edges"),
      ".",
      leftOut,
    ),
    partialNote(),
    INDEX.notes.map(([text, isCaution]) => isCaution && caution(text)),
    h(
      "div",
      { class: "pair wide-first" },
      card(
        "The strongest edges",
        drawingOfEdges(`${INDEX.title}: the strongest edges`, () => all, 640),
      ),
      h("div", {}, INDEX.patterns.length > 0 && patternSummary(), hubSummary()),
    ),
    remarks.length > 0 && card("Notes on the data", h("ul", { class: "lines" }, remarks)),
  ];
}

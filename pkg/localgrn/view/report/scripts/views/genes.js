// Tables of genes: all of them, or those that a search found.

function geneTable(options) {
  const module = {
    ...numberColumn("Module", "Its group of closely linked genes, if it has one.", (gene) => genes.module[gene] || NaN),
    cell: (gene) => genes.module[gene] > 0 && moduleLink(genes.module[gene]),
  };
  const remark = (gene) => (degreeOf(gene) ? (genes.measured[gene] ? "" : "not measured") : standingOf(gene));
  const columns = present([
    geneColumns("Gene", "Its symbol, and its id in the input.", (gene) => gene),
    numberColumn("Edges", "The edges that have it at either end.", degreeOf),
    hasRoles() && numberColumn("Targets", "The genes that it helps to explain.", targetCount),
    INDEX.directed && numberColumn("Regulators", "The genes that help to explain it.", genes.incoming),
    module,
    numberColumn(
      "r with module",
      "Its correlation with its module's overall level, the eigengene (kME).",
      genes.kme,
      fixed,
    ),
    options.rows.some(remark) && {
      title: "Remark",
      help: "Why it has no edge, or that it was not measured.",
      value: remark,
    },
  ]);
  return dataTable({ ...options, columns, placeOf: genePlace });
}

const GENE_KINDS = new Map([
  ["with edges", (gene) => degreeOf(gene) > 0],
  ["with targets", (gene) => hasRoles() && targetCount(gene) > 0],
  ["with no edge", (gene) => !degreeOf(gene) && !genes.dropped[gene]],
  ["dropped", (gene) => Boolean(genes.dropped[gene])],
]);

function genesView(place) {
  const all = d3.sort(rowsOf(genes), (gene) => -degreeOf(gene));
  const ofKind = (kind) => (GENE_KINDS.has(kind) ? all.filter(GENE_KINDS.get(kind)) : all);
  const table = geneTable({ id: "genes", name: "Genes", rows: ofKind(place.kind) });
  const kinds = [...GENE_KINDS.keys()].map((kind) => [kind, ofKind(kind).length]).filter(([, size]) => size);
  const options = [
    ["", `all (${count(all.length)})`],
    ...kinds.map(([kind, size]) => [kind, `${kind} (${count(size)})`]),
  ];
  const change = (kind) => {
    amendPlace({ kind, "genes.page": "" }, true);
    table.setRows(ofKind(kind));
  };
  return [
    heading("Genes"),
    card("", h("div", { class: "filters" }, choice("Show", options, place.kind, change)), table),
  ];
}

function searchView({ text = "" }) {
  const [found, named] = [findGenes(text).all, findConditions(text)];
  const alike = found.length ? [] : genesSpeltLike(text).slice(0, 12);
  const example = genes.id.findIndex((_, gene) => degreeOf(gene) > 0 || !INDEX.nEdges);
  const kinds = genes.symbol.some(Boolean) ? "ids and symbols" : "the input's ids alone";
  const sentence = found.length
    ? `${counted(found.length, "gene")} ${found.length === 1 ? "has" : "have"} that in a name.`
    : [
        `No gene of the input is called “${text}”. `,
        alike.length
          ? ["Did you mean ", joined(alike.map(geneLink)), "?"]
          : `The report knows ${kinds}, such as ${genes.id[example]}.`,
      ];
  return [
    heading(`Search for “${text}”`),
    h("p", { id: "sentence", class: "lead" }, sentence),
    found.length > 0 && card("Genes", geneTable({ id: "genes", name: "Genes found", rows: found })),
    named.length > 0 && card("Conditions", conditionTable(named)),
  ];
}

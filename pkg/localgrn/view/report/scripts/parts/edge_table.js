// The table of edges, wherever edges are listed.

const SHOWN_IN_TABLES = [
  "sign",
  "score",
  "q_value",
  "probability",
  "lag",
  "origin",
  "change",
  "group",
  "pattern",
  "context",
  "status",
  "pearson_r",
];
const EDGE_FORMATS = {
  q_value: qValue,
  context_q_value: qValue,
  by_p_value: qValue,
  probability: (value) => (value >= 0.995 ? "> 0.99" : fixed(value)),
  stability: fixed,
  pearson_r: fixed,
};

function patternBadge(name) {
  return name && [swatch(patternColour(name), "line"), name];
}

function edgeColumn({ name, title, help }, table = edges) {
  const cells = table[name];
  const onlySaved = !SHOWN_IN_TABLES.includes(name) && !name.startsWith("r_");
  if (name === "sign") return { title, help, value: (edge) => SIGN_WORDS.get(cells[edge]) };
  if (name === "pattern" || name === "change") {
    const kinds = INDEX.patterns.map((each) => `${capitalised(each.name)}: ${each.help.toLowerCase()}`);
    return textColumn(title, [help, ...kinds].join(" "), cells, { cell: (edge) => patternBadge(cells[edge]) });
  }
  if (Array.isArray(cells)) {
    const cell = (edge) => (name === "context" ? cells[edge].replace("all samples", `all ${UNIT}s`) : cells[edge]);
    return textColumn(title, help, cells, { cell, onlySaved, isLong: name === "context" });
  }
  const usual = cells instanceof Int32Array ? count : name.startsWith("r_") ? fixed : significant;
  return { ...numberColumn(title, help, cells, EDGE_FORMATS[name] ?? usual), onlySaved };
}

function endColumns(sourceOf, targetOf) {
  const [first, second] = hasRoles()
    ? [
        ["Regulator", "The gene whose level explains the other's."],
        ["Target", "The gene that is explained."],
      ]
    : [
        ["Gene", "One of the two. The edge has no direction."],
        ["Partner", "The other gene."],
      ];
  return [...geneColumns(...first, sourceOf), ...geneColumns(...second, targetOf)];
}

/** Around a `gene`, only the partner is shown, under `partnerTitle`. `more` columns come before the usual ones. */
function edgeTable({ gene, partnerTitle, more = [], ...options }) {
  let ends = endColumns(
    (edge) => edges.source[edge],
    (edge) => edges.target[edge],
  );
  if (gene !== undefined) {
    const [partner] = geneColumns(partnerTitle, "The gene at the other end.", (edge) => partnerOf(edge, gene));
    ends = [partner, ...ends.filter((column) => !column.onlyShown)];
  }
  const opener = {
    title: "Edge",
    help: `Opens the edge, with its scatter and ${UNIT}s. So does a click on its row.`,
    cell: (edge) =>
      h("a", { href: addressOf(edgePlace(edge)), class: "open", "aria-label": `Open ${edgeName(edge)}` }, "Open"),
    onlyShown: true,
  };
  const place = ({ name }) => (SHOWN_IN_TABLES.includes(name) ? SHOWN_IN_TABLES.indexOf(name) : Infinity);
  const usual = d3.sort(INDEX.edgeColumns, place).map((column) => edgeColumn(column));
  return dataTable({ ...options, columns: [opener, ...ends, ...more, ...usual], placeOf: edgePlace });
}

/** Says so if the page has only some of the edges. */
function partialNote() {
  return (
    edges.length < INDEX.nEdges &&
    caution(
      `The page holds ${count(edges.length)} of the ${count(INDEX.nEdges)} edges: each gene's strongest. `,
      "edges.tsv has all.",
    )
  );
}

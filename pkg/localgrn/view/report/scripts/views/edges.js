// All edges, with filters.

/** A whole name finds that gene alone. Otherwise each word does so, or finds the names that contain it. */
function genesOfList(text) {
  const words = findGenes(text).exact.length ? [text] : text.split(/[\s,;]+/).filter(Boolean);
  const [wanted, remarks] = [new Uint8Array(genes.length), []];
  for (const word of words) {
    const { exact, all } = findGenes(word);
    for (const gene of exact.length ? exact : all) wanted[gene] = 1;
    if (!all.length) remarks.push(`No gene is called “${word}”.`);
    else if (exact.length === 1 && !degreeOf(exact[0]))
      remarks.push(`${genes.label[exact[0]]}: ${standingOf(exact[0])}.`);
  }
  return { wanted: words.length ? wanted : undefined, remarks };
}

function filteredEdges(place, wanted, under) {
  const module = Number(place.module);
  const tests = present([
    wanted && ((edge) => wanted[edges.source[edge]] || wanted[edges.target[edge]]),
    under && ((edge) => under.has(edge)),
    place.pattern && ((edge) => patternOf(edge) === place.pattern),
    place.sign && ((edge) => SIGN_WORDS.get((under?.get(edge) ?? { sign: edges.sign[edge] }).sign) === place.sign),
    place.module &&
      ((edge) => genes.module[edges.source[edge]] === module && genes.module[edges.target[edge]] === module),
    place.probability && ((edge) => edges.probability?.[edge] >= Number(place.probability)),
    ["origin", "status"].map((name) => place[name] && ((edge) => edges[name]?.[edge] === place[name])),
  ]);
  return rowsOf(edges).filter((edge) => tests.every((test) => test(edge)));
}

function geneFilter(place, change) {
  const text = h("input", {
    id: "gene-filter",
    type: "search",
    value: place.genes,
    placeholder: "One, or a list",
    autocomplete: "off",
    spellcheck: "false",
    input: () => change({ genes: text.value }, false),
  });
  return h("label", { class: "field" }, h("span", {}, "Genes"), text);
}

function edgeFilters(place, change) {
  const filter = (label, name, options) =>
    options.length > 0 &&
    choice(label, [["", "Any"], ...options], place[name], (value) => change({ [name]: value }, true));
  const ofTexts = (cells) =>
    d3
      .sort(new Set(cells ?? []))
      .filter(Boolean)
      .map((text) => [text, text]);
  const offered = rowsOf(conditions).filter((row) => conditions.edges[row] || conditions.name[row] === place.condition);
  return h(
    "div",
    { class: "filters" },
    geneFilter(place, change),
    filter(
      "Condition",
      "condition",
      offered.map((row) => [
        conditions.name[row],
        `${clipped(conditionTitle(row), 70)} (${count(conditions.edges[row])})`,
      ]),
    ),
    filter(
      INDEX.compares ? "Change" : "Pattern",
      "pattern",
      INDEX.patterns.map(({ name, count: number }) => [name, `${name} (${count(number)})`]),
    ),
    filter("Sign", "sign", ofTexts(["positive", "negative"])),
    filter(
      "Probability",
      "probability",
      edges.probability ? ["0.5", "0.8", "0.95"].map((least) => [least, `at least ${least}`]) : [],
    ),
    filter(
      "Module",
      "module",
      d3.range(1, INDEX.modules.length + 1).map((number) => [String(number), `Module ${number}`]),
    ),
    filter("Origin", "origin", ofTexts(edges.origin)),
    filter("Across groups", "status", ofTexts(edges.status)),
    link({ view: "edges" }, "Clear"),
  );
}

async function aboutCondition(name) {
  const row = conditions.name.indexOf(name);
  if (row < 0) return caution(`This report has no condition “${name}”.`);
  const size = counted(conditions.size[row], UNIT);
  if (!conditions.edges[row]) {
    const others = INDEX.patterns.length
      ? "Global edges hold in all samples, and few samples can rarely show a difference."
      : "This method does not look for contexts.";
    return h("p", {}, `No edge is particular to ${conditionTitle(row)} (${size}). ${others}`);
  }
  return [
    h(
      "p",
      {},
      `These edges hold ${name}. In some other ${UNIT}s they are ${INDEX.compares ? "different" : "absent or reversed"}. The sign filter goes by the sign there.`,
    ),
    h("details", {}, h("summary", {}, `Its ${size}`), h("p", { class: "names" }, (await samplesUnder(row)).join(", "))),
  ];
}

async function edgesView(place) {
  const under = place.condition ? await edgesUnder(conditions.name.indexOf(place.condition)) : undefined;
  const outcome = h("p", { id: "matches", role: "status" });
  let [rows, waiting] = [[], undefined];

  function filter() {
    const { wanted, remarks } = genesOfList(currentPlace().genes ?? "");
    rows = filteredEdges(currentPlace(), wanted, under);
    const noun = INDEX.nEdges ? "edge" : "pair";
    const found =
      rows.length < edges.length
        ? `${count(rows.length)} of ${counted(edges.length, noun)} match`
        : `All ${counted(rows.length, noun)}`;
    outcome.textContent = [`${found}, strongest first.`, ...remarks.slice(0, 10)].join(" ");
  }

  function change(changes, isStep) {
    // A condition brings its own column.
    if ("condition" in changes) return go({ ...currentPlace(), ...changes, "edges.page": "", "edges.sort": "" });
    amendPlace({ ...changes, "edges.page": "" }, isStep);
    filter();
    table.setRows(rows);
    clearTimeout(waiting);
    waiting = setTimeout(picture.redraw, 300);
  }

  filter();
  whenLeft.push(() => clearTimeout(waiting));
  const there =
    under &&
    numberColumn("r there", `Pearson's correlation ${place.condition} alone.`, (edge) => under.get(edge).r, fixed);
  const table = edgeTable({
    id: "edges",
    name: "Edges",
    rows,
    more: present([there]),
    empty: "No edge matches these filters.",
  });
  const picture = drawingOfEdges("The strongest edges that match", () => rows, 560);
  return [
    heading(place.condition ? `Edges that hold ${place.condition}` : "Edges"),
    INDEX.nEdges ? partialNote() : caution("None of these pairs passed the cut, so they may well be chance."),
    card("", edgeFilters(place, change), place.condition && (await aboutCondition(place.condition)), outcome, table),
    card("The same edges, drawn", picture),
  ];
}

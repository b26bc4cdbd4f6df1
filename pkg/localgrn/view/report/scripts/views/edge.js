// One edge: what holds where, how sure that is, its scatter and its samples.

function whatHolds(edge, { x, y, contexts }) {
  const [first, second] = INDEX.onTested
    ? [edges.source, edges.target].map((ends) => genes.label[ends[edge]])
    : [x.label, y.label];
  const relation = (sign) => (sign > 0 ? `${first} and ${second} rise together` : `${second} falls as ${first} rises`);
  const total = d3.sum(contexts, ({ size }) => size);
  const numbers = ({ size, r }) => `(${counted(size, UNIT)}, ${rIs(r)})`;
  const [main, other] = contexts;
  const overall = rIs(edges.pearson_r?.[edge] ?? main.r);
  if (INDEX.compares) {
    const each = contexts
      .slice(0, 6)
      .map(({ r, rule }) => `${fixed(r)} ${rule}`)
      .join(", ");
    const change = edges.change ? `is ${edges.change[edge]} in ${edges.group[edge]}` : "may differ between the groups";
    return `The relation of ${first} and ${second} ${change}: r is ${each}${contexts.length > 6 ? ", and so on" : ""}`;
  }
  const tested = () => `, a difference that is unlikely to be chance (${qIs(edges.context_q_value[edge])})`;
  const sentences = {
    global: () => `${relation(main.sign || edges.sign[edge])} in all ${counted(total, UNIT)} (${overall})`,
    local: () =>
      `${relation(main.sign)} ${main.rule} ${numbers(main)}, but not clearly ${other.rule} ${numbers(other)}${tested()}`,
    reversing: () =>
      `${relation(main.sign)} ${main.rule} ${numbers(main)}, but ${relation(other.sign)} ${other.rule} ${numbers(other)}${tested()}`,
    between: () => `The correlation of ${first} and ${second} (${overall}) is ${edges.context[edge]}`,
    unclear: () =>
      `${first} and ${second} are related (${overall}), but the data cannot tell in which ${UNIT}s: ${edges.context[edge]}`,
  };
  return sentences[patternOf(edge)]?.() ?? `Over all ${counted(total, UNIT)}, ${first} and ${second} have ${overall}`;
}

function howSure(edge) {
  if (!INDEX.nEdges) return "This pair did not pass the cut, so it may well be chance.";
  const parts = present([
    edges.q_value &&
      !Number.isNaN(edges.q_value[edge]) &&
      `the ${INDEX.compares ? "difference" : "dependence"} has ${qIs(edges.q_value[edge])}`,
    edges.probability && `the probability of a direct link is ${EDGE_FORMATS.probability(edges.probability[edge])}`,
  ]);
  let sure = parts.length
    ? `${capitalised(parts.join(", and "))}.`
    : "This method gives no measure of how sure that is.";
  if (edges.direction?.[edge] === "guess") sure += " The direction is a guess.";
  const lag = edges.lag?.[edge];
  if (!lag) return sure;
  const [leader, follower] = (lag > 0 ? [edges.source, edges.target] : [edges.target, edges.source]).map(
    (ends) => genes.label[ends[edge]],
  );
  return `${leader} leads ${follower} by ${significant(Math.abs(lag))}${INDEX.oneLag}. ${sure}`;
}

function contextList(edge, { contexts, areMarksSought }) {
  const mark = (each) =>
    h(
      "li",
      {},
      `${each.column}: ${each.value} `,
      h(
        "span",
        { class: "note" },
        `in ${percent(each.share_inside)} of them, against ${percent(each.share_outside)} of the others (${qIs(each.q_value)})`,
      ),
    );
  const item = (context) =>
    h(
      "li",
      { style: `--colour:${context.colour}` },
      h("b", {}, contextHeading(context)),
      note(
        `${counted(context.size, UNIT)}, ${rIs(context.r)}`,
        context.sign !== 0 && `, slope ${significant(context.slope, 2)}`,
      ),
      context.marks.length > 0 && h("ul", {}, context.marks.slice(0, contexts.length > 3 ? 1 : 3).map(mark)),
    );
  const explain = [h("code", {}, "localgrn explain"), " finds them for any pair."];
  return [
    h("ul", { id: "contexts" }, contexts.map(item)),
    note(
      "r is Pearson's correlation, from −1 to 1. The slope is how far the upright axis moves for one unit of the other.",
    ),
    ["unclear", "between"].includes(patternOf(edge)) &&
      contexts.length > 1 &&
      note("These groups describe the edge. No test says that it differs between them."),
    !patternOf(edge) && note("No contexts were sought for this pair. ", explain),
    contexts.length > 1 &&
      !areMarksSought &&
      samples.columns.length > 0 &&
      note("The conditions that mark these groups are not on the page. ", explain),
  ];
}

function edgeFacts(edge) {
  const fact = (description) => {
    const { title, help, value, cell } = edgeColumn(description);
    const shown = (cell ?? value)(edge);
    const meaning =
      description.name === "pattern" || description.name === "change"
        ? INDEX.patterns.find(({ name }) => name === patternOf(edge))?.help
        : help;
    return shown !== "" && description.name !== "context" && [title, shown, meaning];
  };
  return facts(INDEX.edgeColumns.map(fact));
}

function sampleTable(edge, { x, y, contexts, contextOf }) {
  const [name, ...ofSheet] = sampleColumns();
  const level = (track) => ({
    ...numberColumn(
      track.label,
      "As in the scatter, to about 0.2% of its range. Empty if it is not drawn.",
      (sample) => +track.values[sample].toFixed(track.decimals),
    ),
    cell: (sample) => fixed(track.values[sample], track.decimals),
  });
  const context = {
    title: "Context",
    help: `The group that the ${UNIT} belongs to, and the relation in that group.`,
    value: (sample) => contextHeading(contextOf[sample]),
    cell: (sample) => [swatch(contextOf[sample].colour), contextHeading(contextOf[sample])],
  };
  const all = d3.sort(
    rowsOf(samples.names).filter((sample) => contextOf[sample]),
    (sample) => contextOf[sample].number,
  );
  const within = (number) => all.filter((sample) => !number || String(contextOf[sample].number) === number);
  const table = dataTable({
    id: "samples",
    name: `${UNITS} of ${edgeName(edge)}`,
    rows: within(currentPlace().context),
    columns: [name, context, level(x), level(y), ...ofSheet],
    pageLength: 15,
  });
  const options = contexts.map((each) => [
    String(each.number),
    `${clipped(contextHeading(each), 70)} (${count(each.size)})`,
  ]);
  const change = (number) => {
    amendPlace({ context: number });
    table.setRows(within(number));
  };
  const missing = samples.names.length - all.length;
  return card(
    `The ${UNIT}s`,
    contexts.length > 1 &&
      h("div", { class: "filters" }, choice("Show", [["", "All"], ...options], currentPlace().context, change)),
    missing > 0 && note(`Not listed, for lacking a value: ${counted(missing, UNIT)}.`),
    table,
  );
}

async function edgeView(place) {
  const ends = [place.source, place.target].map((id) => geneRows.get(id));
  const edge = edgeBetween(...ends);
  if (edge === undefined) {
    const known = ends.filter((gene) => gene !== undefined);
    return [
      heading("No such edge"),
      h(
        "p",
        {},
        `This report has no edge between ${place.source} and ${place.target}.`,
        known.length > 0 && [" See ", joined(known.map(geneLink), " or "), "."],
      ),
      partialNote(),
    ];
  }
  const account = await accountOf(edge);
  const [source, target] = [edges.source[edge], edges.target[edge]];
  const column = () => sheetColumn(currentPlace().colour);
  const levels = samples.time ? await Promise.all([account.sourceLevel, genes.level[target]].map(trackOf)) : [];
  const inTime = (track, number) =>
    figure(`course-${number}`, (width) => {
      const colourOf = column() && ((sample) => colourIn(column(), sample));
      const key = column() ? sheetKey(column()) : [{ colour: INDEX.colours.grey, shape: "line", label: "a series" }];
      return {
        title: `${track.label} against time`,
        picture: againstTime(track, valuedSamples(track), width, colourOf),
        key,
      };
    });
  const recolour = (title) => {
    amendPlace({ colour: title });
    figures.forEach((each) => each.redraw());
  };
  const colours =
    samples.columns.length > 0 && choice("Colour by", [["", "Context"], ...sheetOptions()], place.colour, recolour);
  const figures = [
    figure("scatter", (width) => scatter(account, column(), edgeName(edge), width), colours),
    ...levels.map(inTime),
  ];
  return [
    heading(geneLink(source), idNote(source), ARROW, geneLink(target), idNote(target)),
    h("p", { id: "sentence", class: "lead" }, `${whatHolds(edge, account)}. ${howSure(edge)}`),
    sideBySide(
      card(
        "",
        figures[0],
        note(
          `Each dot is a ${UNIT}; point at one for its name. ${INDEX.onTested ?? INDEX.onLevels}`,
          drawnNote(account.x),
        ),
      ),
      card("Where it holds", contextList(edge, account)),
    ),
    levels.length > 0 && card("Both genes against time", sideBySide(figures.slice(1)), note(INDEX.onLevels)),
    card("The numbers", edgeFacts(edge)),
    sampleTable(edge, account),
  ];
}

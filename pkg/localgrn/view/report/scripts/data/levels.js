// The samples' values in a track, and their contexts in an edge.

/** `values` is NaN for a gap, and for a sample that is not among the `drawn`. */
async function trackOf(number) {
  const { top, about, gaps, levels } = INDEX.tracks;
  const [{ label, low, span }, drawn, codes, gapBits] = await Promise.all([
    unpack(about),
    unpack(INDEX.tracks.drawn),
    rowOf(levels, number),
    gaps && rowOf(gaps, number),
  ]);
  const valueOf = (code) => low[number] + (code / top) * span[number];
  const values = new Float64Array(samples.names.length).fill(NaN);
  drawn.forEach((sample, place) => {
    if (codes[place] <= top) values[sample] = valueOf(codes[place]);
  });
  return {
    label: label[number],
    values,
    valueOf,
    drawn,
    has: (sample) => !gapBits || !bitAt(gapBits, sample),
    // A value is exact only to a step of its track.
    decimals: Math.min(Math.max(0, Math.ceil(-Math.log10(span[number] / top))), 20),
  };
}

async function accountOf(edge) {
  const [details, table, marks] = await Promise.all([INDEX.edgeDetails, INDEX.contexts, INDEX.marks].map(unpack));
  const [x, y, groups] = await Promise.all([
    trackOf(details.x?.[edge] ?? genes.level[edges.source[edge]]),
    trackOf(details.y?.[edge] ?? genes.level[edges.target[edge]]),
    rowOf(INDEX.divisions, details.division[edge]),
  ]);
  const first = d3.sum(details.contexts.subarray(0, edge));
  const ownMarks = marks ? rowsOf(marks).filter((row) => marks.set[row] === details.marks[edge]) : [];
  const contexts = d3.range(first, first + details.contexts[edge]).map((row, place) => ({
    number: place + 1,
    group: table.group[row],
    rule: table.rule[row],
    size: table.size[row],
    sign: table.sign[row],
    r: table.r_percent[row] / 100,
    slope: table.slope[row],
    centre: [x.valueOf(table.x_centre[row]), y.valueOf(table.y_centre[row])],
    marks: ownMarks
      .filter((mark) => marks.context[mark] === place + 1 && !table.rule[row].includes(` ${marks.column[mark]} `))
      .map((mark) => Object.fromEntries(Object.keys(marks).map((name) => [name, marks[name][mark]]))),
  }));
  const isAbsentInLastAlone = contexts.every((context, place) => !context.sign === (place === contexts.length - 1));
  contexts.forEach((context, place) => {
    const { list, grey } = INDEX.colours;
    context.colour = isAbsentInLastAlone && !context.sign ? grey : inkFor(list[place % list.length]);
  });
  const byGroup = new Map(contexts.map((context) => [context.group + 1, context]));
  const contextOf = samples.names.map((_, sample) =>
    x.has(sample) && y.has(sample) ? byGroup.get(groups[sample]) : undefined,
  );
  return { x, y, contexts, contextOf, sourceLevel: details.x_level?.[edge], areMarksSought: details.marks[edge] >= 0 };
}

/** The edges that are particular to a condition, each with its `sign` and `r` there. */
async function edgesUnder(condition) {
  const table = await unpack(INDEX.conditionEdges);
  const rows = rowsOf(table).filter((row) => table.condition[row] === condition);
  return new Map(rows.map((row) => [table.edge[row], { sign: table.sign[row], r: table.r[row] }]));
}

async function samplesUnder(condition) {
  const bits = await rowOf(INDEX.conditionSamples, condition);
  return samples.names.filter((_, sample) => bitAt(bits, sample));
}

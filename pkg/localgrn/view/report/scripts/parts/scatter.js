// Two genes against each other, coloured by context or by a column of the sheet.

function fittedLine(context, points, { x, contextOf }) {
  const ends = d3.extent(points, (sample) => (contextOf[sample] === context ? x.values[sample] : undefined));
  const [across, up] = context.centre;
  return ends[0] === undefined ? [] : ends.map((end) => [end, up + context.slope * (end - across)]);
}

function scatter(account, column, title, width) {
  const { x, y, contexts, contextOf } = account;
  // The samples in which the edge holds lie on top.
  const points = d3.sort(
    [...x.drawn].filter((sample) => contextOf[sample]),
    (sample) => Math.abs(contextOf[sample].sign),
  );
  const place = { x: (sample) => x.values[sample], y: (sample) => y.values[sample] };
  const axis = (track, along) => ({
    label: clipped(track.label, 60),
    labelAnchor: "center",
    labelArrow: "none",
    domain: d3.extent(points, along),
    inset: 10,
    ticks: 6,
    grid: true,
    line: true,
  });
  const lines = contexts
    .filter(({ sign }) => sign)
    .map((context) => {
      const stroke = column ? "currentColor" : context.colour;
      return Plot.line(fittedLine(context, points, account), { stroke, strokeWidth: 2.2, clip: true });
    });
  const tip = (sample) => describeSample(sample, column) + (contexts.length > 1 ? `\n${contextOf[sample].rule}` : "");
  const picture = plotted({
    width: Math.min(width, 640),
    height: Math.min(width * 0.95, 480),
    marginLeft: 54,
    marginTop: 10,
    marginRight: 12,
    x: axis(x, place.x),
    y: axis(y, place.y),
    color: { type: "identity" },
    marks: [
      Plot.dot(points, {
        ...place,
        fill: (sample) => (column ? colourIn(column, sample) : contextOf[sample].colour),
        fillOpacity: 0.7,
        r: pointRadius(points),
      }),
      lines,
      pointTip(points, { ...place, title: tip }),
    ],
  });
  const key = contexts.map((context) => ({
    colour: context.colour,
    label: `${contextHeading(context)} (${count(context.size)}, ${rIs(context.r)})`,
  }));
  return { title, picture, key: column ? sheetKey(column) : key };
}

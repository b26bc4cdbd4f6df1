// How the network was found, and its scores against chance.

function scoreChart({ steps, counts, bend, cut, axis }, width) {
  const colours = [INDEX.colours.list[0], INDEX.colours.list[1]];
  const curves = Object.entries(counts).map(([label, numbers], place) => ({
    label,
    colour: colours[place],
    shape: place ? "dashes" : "line",
    points: d3.zip(steps, numbers).filter(([, number]) => number >= 0.5),
  }));
  const most = d3.max(curves, ({ points }) => points[0]?.[1]);
  const roundSteps = [0, ...d3.cross(d3.range(9), [1, -1], (power, sign) => sign * 10 ** (power + 1))];
  const picture = plotted({
    width,
    height: 300,
    marginLeft: 48,
    x: {
      label: axis,
      labelAnchor: "center",
      labelArrow: "none",
      line: true,
      domain: d3.extent(steps),
      ...(bend && {
        type: "symlog",
        constant: bend,
        ticks: roundSteps.filter((step) => step >= steps[0] && step <= steps.at(-1)),
      }),
    },
    y: {
      type: "log",
      label: "Pairs that reach it",
      labelArrow: "none",
      grid: true,
      domain: [0.5, Math.max(most, 10)],
      ticks: 5,
      tickFormat: "~s",
    },
    marks: [
      cut !== null && Plot.rectX([0], { x1: cut, x2: steps.at(-1), fill: colours[0], fillOpacity: 0.1 }),
      curves.map(({ points, colour, shape }) =>
        Plot.line(points, { stroke: colour, strokeWidth: 2, strokeDasharray: shape === "dashes" ? "5 3" : null }),
      ),
    ].filter(Boolean),
  });
  return { title: "Scores against chance", picture, key: curves };
}

async function methodsView() {
  const scores = await unpack(INDEX.scores);
  const chart =
    scores &&
    card(
      "Scores against chance",
      figure("scores", (width) => scoreChart(scores, width)),
      note(
        scores.cut !== null && "The edges lie in the shaded range. ",
        "shuffled data" in scores.counts
          ? `Shuffling breaks every real ${INDEX.compares ? "difference" : "relation"}, so the gap between the curves is the signal.`
          : "This run made no shuffles.",
      ),
    );
  return [heading("Methods"), sideBySide(fixedPart("methods"), chart), fixedPart("about")];
}

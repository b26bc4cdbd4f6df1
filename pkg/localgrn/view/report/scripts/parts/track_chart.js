// One gene's level, an activity or an eigengene: by group, against an amount, or against time.

const MOST_GROUPS = 25;

function byGroup(track, points, column, width) {
  const groupOf = (sample) => (column ? cellText(column, sample) || "no value" : `all ${UNIT}s`);
  const all = d3.sort(d3.groups(points, groupOf), ([, members]) => -members.length);
  const groups = all.slice(0, MOST_GROUPS).sort(([first], [second]) => collator.compare(first, second));
  const rowOfGroup = new Map(groups.map(([name], row) => [name, row]));
  const labels = groups.map(([name, members]) => `${clipped(name, width < 450 ? 14 : 26)} (${count(members.length)})`);
  const shown = groups.flatMap(([, members]) => members);
  const place = {
    x: (sample) => track.values[sample],
    // The golden ratio spreads the dots evenly, and the same way each time.
    y: (sample) => rowOfGroup.get(groupOf(sample)) + 0.6 * (((sample * 0.618034) % 1) - 0.5),
  };
  const mean = ([, members]) => d3.mean(members, place.x);
  const picture = plotted({
    width,
    height: 60 + groups.length * (groups.length > 12 ? 22 : groups.length > 4 ? 34 : 70),
    marginTop: 6,
    marginLeft: 14 + 7.3 * d3.max(labels, (label) => label.length),
    x: { label: clipped(track.label, 50), labelAnchor: "center", labelArrow: "none", grid: true, line: true, inset: 8 },
    y: {
      domain: [groups.length - 0.5, -0.5],
      ticks: d3.range(groups.length),
      tickFormat: (row) => labels[row],
      tickSize: 0,
      label: null,
    },
    marks: [
      Plot.dot(shown, { ...place, fill: INDEX.colours.list[5], fillOpacity: 0.65, r: 0.85 * pointRadius(shown) }),
      Plot.ruleX(groups, { x: mean, y1: (_, row) => row - 0.4, y2: (_, row) => row + 0.4, strokeWidth: 2 }),
      pointTip(shown, { ...place, title: (sample) => describeSample(sample, column) }),
    ],
  });
  const part = all.length > groups.length ? `; the ${MOST_GROUPS} largest of ${all.length} groups are drawn` : "";
  return { picture, key: [{ colour: "currentColor", shape: "line", label: `mean; ${UNIT}s in brackets${part}` }] };
}

function againstAmount(track, points, { title, values }, width, { colourOf, lines = [], height = 280 } = {}) {
  const shown = points.filter((sample) => values[sample] !== null);
  const place = { x: (sample) => values[sample], y: (sample) => track.values[sample] };
  return plotted({
    width,
    height,
    marginLeft: 48,
    x: { label: clipped(title, 50), labelAnchor: "center", labelArrow: "none", line: true, inset: 8 },
    y: { label: clipped(track.label, 50), labelArrow: "none", grid: true, inset: 8 },
    color: { type: "identity" },
    marks: [
      lines,
      Plot.dot(shown, {
        ...place,
        fill: colourOf ?? INDEX.colours.list[5],
        fillOpacity: 0.7,
        r: 0.8 * pointRadius(shown),
      }),
      pointTip(shown, { ...place, title: (sample) => describeSample(sample, { title, values }) }),
    ],
  });
}

/** A line joins the steps of each series, through the mean of its replicates. */
function againstTime(track, points, width, colourOf, height) {
  const { title, times, series, before } = samples.time;
  const colour = colourOf ?? ((sample) => INDEX.colours.list[series[sample] % 6]);
  const timed = points.filter((sample) => times[sample] !== null);
  const steps = d3.rollup(
    timed,
    (alike) => ({ sample: alike[0], time: times[alike[0]], level: d3.mean(alike, (each) => track.values[each]) }),
    (sample) => samples.time.points[sample],
  );
  const earlier = (step) => steps.get(before[step.sample]);
  const lines = Plot.link([...steps.values()].filter(earlier), {
    x1: (step) => earlier(step).time,
    y1: (step) => earlier(step).level,
    x2: "time",
    y2: "level",
    stroke: (step) => colour(step.sample),
    strokeOpacity: 0.6,
  });
  return againstAmount(track, timed, { title, values: times }, width, { colourOf: colour, lines, height });
}

const valuedSamples = (track) => [...track.drawn].filter((sample) => !Number.isNaN(track.values[sample]));

/** `id` names the chosen column in the address. */
function trackChart(id, track) {
  let column = sheetColumn(currentPlace()[id] ?? samples.time?.title ?? samples.preferred);
  const draw = (width) => {
    const points = valuedSamples(track);
    const title = column ? `${track.label} by ${column.title}` : track.label;
    if (samples.time && (!column || column.title === samples.time.title)) {
      const key = [{ colour: INDEX.colours.grey, shape: "line", label: "a series" }];
      return { title, picture: againstTime(track, points, width), key };
    }
    if (column?.isAmount) return { title, picture: againstAmount(track, points, column, width), key: [] };
    return { title, ...byGroup(track, points, column, width) };
  };
  const change = (title) => {
    column = sheetColumn(title);
    amendPlace({ [id]: title });
    element.redraw();
  };
  const element = figure(
    `chart-${id}`,
    draw,
    samples.columns.length > 0 && choice("By", sheetOptions(), column?.title, change),
  );
  return element;
}

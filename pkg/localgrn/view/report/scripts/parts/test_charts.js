// Modules or regulators against the values of one column of the sheet.

const MOST_HEAT_ROWS = 25;
const CLEAR_R = 0.3;

const heatColour = (r) => d3.interpolateRdBu(0.5 - 0.45 * r);

/** For an amount, or for two groups, of which a test names either. */
function effectBars(tests, title, width) {
  const [first, second] = [...new Set(tests.map(({ value }) => value))].sort(collator.compare).reverse();
  const signed = tests
    .slice(0, MOST_HEAT_ROWS)
    .map((test) => ({ ...test, r: test.value === first ? test.r : -test.r }));
  const rows = d3.sort(signed, ({ r }) => -r).map(({ row }) => row);
  const colour = ({ r, q }) => (q > INDEX.fdr ? INDEX.colours.grey : heatColour(0.75 * Math.sign(r)));
  const picture = plotted({
    width: Math.min(width, 560),
    height: 54 + 20 * rows.length,
    marginLeft: 16 + 7.5 * d3.max(rows, (name) => Math.min(name.length, 14)),
    marginTop: 6,
    x: { domain: [-1, 1], label: "r", labelAnchor: "center", labelArrow: "none", ticks: 5, grid: true },
    y: { domain: rows, tickFormat: (name) => clipped(name, 14), label: null, tickSize: 0 },
    color: { type: "identity" },
    marks: [Plot.barX(signed, { x: "r", y: "row", fill: colour }), Plot.ruleX([0])],
  });
  const key = present([
    { colour: heatColour(0.75), label: `higher with ${first}` },
    { colour: heatColour(-0.75), label: second === undefined ? `lower with ${first}` : `higher with ${second}` },
    signed.some(({ q }) => q > INDEX.fdr) && { colour: INDEX.colours.grey, label: `may be chance (q > ${INDEX.fdr})` },
    signed.length < tests.length && {
      colour: "none",
      label: `The strongest ${signed.length} of ${count(tests.length)} are drawn.`,
    },
  ]);
  return { title, picture, key };
}

/** Each test has a `row`, a `value`, its `r` and, if it was tested, `q`. They come strongest first. */
function testChart(tests, title, width) {
  const distinct = (name) => new Set(tests.map((test) => test[name])).size;
  return (distinct("row") === tests.length && distinct("value") <= 2 ? effectBars : heatMap)(tests, title, width);
}

function heatMap(tests, title, width) {
  const isTested = "q" in tests[0];
  const firsts = (name, most) => [...new Set(tests.map((test) => test[name]))].slice(0, most);
  const values = firsts("value", Math.floor((width - 120) / 36)).sort(collator.compare);
  const strongest = (row) =>
    d3.greatest(
      tests.filter((test) => test.row === row && values.includes(test.value)),
      ({ r }) => r,
    );
  const rows = d3.sort(firsts("row", MOST_HEAT_ROWS), (row) => values.indexOf(strongest(row)?.value));
  const shown = tests.filter((test) => rows.includes(test.row) && values.includes(test.value));
  const longest = (names, most) => d3.max(names, (name) => Math.min(name.length, most));
  const [left, top] = [16 + 7 * longest(rows, 14), 24 + 5.4 * longest(values, 24)];
  const picture = plotted({
    width: Math.min(width, left + 70 + 64 * values.length),
    height: top + 6 + 22 * rows.length,
    marginLeft: left,
    marginTop: top,
    marginRight: 70,
    marginBottom: 6,
    padding: 0.04,
    x: {
      domain: values,
      axis: "top",
      tickRotate: -50,
      tickFormat: (name) => clipped(name, 24),
      label: null,
      tickSize: 0,
    },
    y: { domain: rows, tickFormat: (name) => clipped(name, 14), label: null, tickSize: 0 },
    color: { type: "identity" },
    marks: [
      Plot.cell(shown, { x: "value", y: "row", fill: ({ r }) => heatColour(r) }),
      Plot.text(
        shown.filter(({ r, q }) => (isTested ? q <= INDEX.fdr : r >= CLEAR_R)),
        {
          x: "value",
          y: "row",
          text: ({ r }) => fixed(r),
          fill: ({ r }) => (Math.abs(r) > 0.65 ? "#fff" : "#000"),
          fontSize: 11,
        },
      ),
    ],
  });
  const isPart = shown.length < tests.length;
  const key = [
    { colour: heatColour(0.8), label: "higher there" },
    { colour: heatColour(-0.8), label: "lower there" },
    {
      colour: "none",
      label: `Numbers are r, where ${isTested ? `q ≤ ${INDEX.fdr}` : `it is ${CLEAR_R} or more`}.${isPart ? " Only the strongest are drawn." : ""}`,
    },
  ];
  return { title, picture, key };
}

// Drivers and module traits: the same test of activities, or of eigengenes, against the sample sheet.

const ON_ACTIVITY =
  `Activity is read from a regulator's targets in this network, not from its own level. It is high where its positive ` +
  `targets are up and its negative ones down, and is 0 in the average ${UNIT}.` +
  (UNIT === "cell"
    ? " It rests on the levels on this page, so it differs a little from what “activity” and “drivers” give for the counts."
    : "");

const DRIVERS = {
  id: "drivers",
  title: "Regulators against the sample sheet",
  key: "regulator",
  nameOf: (id) => genes.label[geneRows.get(id)],
  placeOf: (id, column) => ({ view: "gene", id, activity: column }),
  tracks: () =>
    rowsOf(genes)
      .filter((gene) => genes.activity[gene] >= 0)
      .map((gene) => [genes.label[gene], genes.activity[gene]]),
  columns: (table) =>
    geneColumns("Regulator", "Whose activity was tested.", (row) => geneRows.get(table.regulator[row])),
};
const TRAITS = {
  id: "traits",
  title: "Modules against the sample sheet",
  key: "module",
  nameOf: (number) => `Module ${number}`,
  placeOf: (id, column) => ({ view: "module", id, eigengene: column }),
  tracks: async () => {
    const modules = await unpack(INDEX.modules);
    return rowsOf(modules).map((row) => [`Module ${modules.module[row]}`, modules.eigengene[row]]);
  },
  columns: (table) => [
    {
      ...numberColumn("Module", "Whose overall level was tested.", table.module),
      cell: (row) => moduleLink(table.module[row]),
      isNumber: false,
      value: (row) => `Module ${table.module[row]}`,
    },
  ],
};

function testTable(kind, table, rows, name, isOfOne = false) {
  const columns = present([
    kind.columns(table).map((column) => ({ ...column, onlySaved: column.onlySaved || isOfOne })),
    textColumn("Column", "Of the sample sheet.", table.column, { onlySaved: !isOfOne }),
    textColumn(
      "Value",
      `The group that is set against all other ${UNIT}s. For an amount, the column again.`,
      table.value,
      { isWrapped: true },
    ),
    numberColumn(
      "r",
      "The correlation with that group or amount, from −1 to 1. Positive: higher there.",
      table.r,
      fixed,
    ),
    table.effect &&
      numberColumn(
        "Effect",
        "The difference in activity, or its change for one standard deviation of an amount.",
        table.effect,
        fixed,
      ),
    numberColumn(
      "q-value",
      "Of the findings with this q-value or less, about that share are chance.",
      table.q_value,
      qValue,
    ),
  ]);
  const placeOf = (row) => kind.placeOf(table[kind.key][row], table.column[row]);
  return dataTable({ id: kind.id, name, rows, columns, placeOf, pageLength: 15, empty: `None at q ≤ ${INDEX.fdr}.` });
}

/** What passes, for one regulator or module. */
async function testsCard(kind, title, owner) {
  const table = await unpack(INDEX[kind.id]);
  const own = table ? rowsOf(table).filter((row) => table[kind.key][row] === owner) : [];
  const passed = own.filter((row) => table.q_value[row] <= INDEX.fdr);
  return own.length > 0 && card(title, testTable(kind, table, passed, title, true));
}

/** A run does not wait for the tests, so its page describes without them. */
async function untestedOverview(kind, place) {
  const column = sheetColumn(place.column) ?? sheetColumn(samples.preferred);
  const command = h("code", {}, `localgrn report FOLDER${column ? "" : " --samples SHEET"} --force`);
  const cure = ["use ", command, ", ", h("code", {}, "net.report()"), " in Python, or Write a report in Galaxy."];
  if (!column) return card(kind.title, note("This needs a sample sheet. To add one, ", cure));
  const found = await correlationsOf(await kind.tracks(), column);
  const title = `${capitalised(kind.key)}s by ${column.title}`;
  return card(
    kind.title,
    h(
      "div",
      { class: "filters" },
      choice("Column", sheetOptions(), column.title, (other) => go({ view: place.view, column: other })),
    ),
    found.length
      ? figure(`map-${kind.id}`, (width) => testChart(found, title, width))
      : note("This column has nothing to compare."),
    note("These are plain correlations, and any may be chance. To test them, ", cure),
  );
}

async function testsOverview(kind, place) {
  const table = await unpack(INDEX[kind.id]);
  if (!table) return untestedOverview(kind, place);
  const byColumn = d3.group(rowsOf(table), (row) => table.column[row]);
  if (!byColumn.size) return card(kind.title, note("No column of the sample sheet could be tested."));
  const column = [place.column, samples.preferred].find((title) => byColumn.has(title)) ?? table.column[0];
  const passing = (rows) => rows.filter((row) => table.q_value[row] <= INDEX.fdr);
  const options = [...byColumn].map(([title, rows]) => [
    title,
    `${clipped(title, 50)} (${count(passing(rows).length)})`,
  ]);
  const tests = byColumn.get(column).map((row) => ({
    row: kind.nameOf(table[kind.key][row]),
    value: table.value[row],
    r: table.r[row],
    q: table.q_value[row],
  }));
  const title = `${capitalised(kind.key)}s by ${column}`;
  const notes = kind === DRIVERS ? (new Map(INDEX.driverNotes).get(column) ?? []) : [];
  return card(
    kind.title,
    h(
      "div",
      { class: "filters" },
      choice("Column (findings)", options, column, (other) => go({ view: place.view, column: other })),
    ),
    notes.map((text) => note(text)),
    kind === TRAITS &&
      UNIT === "cell" &&
      note("Each cell counts as a sample, so the q-values speak only of these cells."),
    table.length === INDEX.mostTests && caution(`The page holds the strongest ${count(table.length)} tests.`),
    sideBySide(
      figure(`map-${kind.id}`, (width) => testChart(tests, title, width)),
      testTable(kind, table, passing(byColumn.get(column)), title),
    ),
  );
}

async function driversView(place) {
  return [
    heading("Drivers"),
    h(
      "p",
      { class: "lead" },
      `The regulators whose activity goes with a column of the sample sheet. ${ON_ACTIVITY} Where a condition moves most genes, many regulators go with it.`,
    ),
    await testsOverview(DRIVERS, place),
  ];
}

// The conditions that have edges of their own, and the groups of samples that divide edges.

function conditionTable(rows) {
  const columns = [
    {
      title: "Condition",
      help: `A value in the sample sheet, or a group of ${UNIT}s that the expression itself shows.`,
      value: conditionTitle,
      cell: (row) => link(conditionPlace(row), conditionTitle(row)),
      isLong: true,
    },
    numberColumn(UNITS, `The ${UNIT}s that have it.`, conditions.size),
    numberColumn("Edges", `The edges that hold there, and differ in some other ${UNIT}s.`, conditions.edges),
    numberColumn("Named by it", "Those whose context is this very condition, which fits them best.", conditions.named),
    numberColumn("Positive", "Those that are positive there.", conditions.positive),
    numberColumn("Negative", "Those that are negative there.", conditions.negative),
  ];
  return dataTable({
    id: "conditions",
    name: "Conditions",
    rows,
    columns,
    placeOf: conditionPlace,
    pageLength: 15,
    empty: "No condition has edges of its own.",
  });
}

function groupingTable(table) {
  const cell = (row) => {
    const condition = rowsOf(conditions).find(
      (each) => conditionTitle(each) === table.grouping[row] && conditions.edges[each],
    );
    return condition === undefined ? table.grouping[row] : link(conditionPlace(condition), table.grouping[row]);
  };
  const columns = present([
    textColumn("Group", "One that the sheet does not name has a number, and its marker genes.", table.grouping, {
      cell,
      isLong: true,
    }),
    numberColumn(UNITS, `The ${UNIT}s in it.`, table.size),
    numberColumn("Only inside", "The edges that hold only in the group.", table.only_inside),
    numberColumn("Only outside", "The edges that hold only outside it.", table.only_outside),
    numberColumn("Reversing", "The edges with one sign inside it and the other outside.", table.reversing),
    table.conditions.some(Boolean) &&
      textColumn(
        "Conditions",
        `Values of the sheet that are commoner in it: their share there, against that in the other ${UNIT}s.`,
        table.conditions,
        { isLong: true },
      ),
    table.markers.some(Boolean) &&
      textColumn("Marker genes", "For a group that the sheet does not name, the genes that define it.", table.markers, {
        isLong: true,
      }),
  ]);
  return dataTable({ id: "groupings", name: "Shared contexts", rows: rowsOf(table), columns, pageLength: 10 });
}

async function conditionsView() {
  const groupings = await unpack(INDEX.groupings);
  return [
    heading("Conditions"),
    h(
      "p",
      { class: "lead" },
      `Some edges hold only in some ${UNIT}s, or change their sign. Choose a condition to see those that hold in it.`,
    ),
    card(
      "Edges by condition",
      !INDEX.compares &&
        note(
          "An edge is listed under the condition that names its context. It is also listed under a value of the sheet that marks " +
            `that context, if ${percent(INDEX.covered)} of that value's ${UNIT}s lie in it and show the relation by themselves. ` +
            "Columns that go together, such as a study and its medium, cannot be told apart.",
        ),
      conditionTable(rowsOf(conditions).filter((row) => conditions.edges[row])),
    ),
    groupings?.length > 0 &&
      card(
        "Contexts that edges share",
        note("Each edge counts once, under the group that fits it best."),
        groupingTable(groupings),
      ),
  ];
}

// What was read, what the checks left out, and the sample sheet.

function samplesView() {
  const { leftOut, withheld, names } = samples;
  const reasons = [
    textColumn(
      capitalised(UNIT),
      "Its name in the input.",
      leftOut.map(([name]) => name),
    ),
    textColumn(
      "Reason",
      "What the checks found.",
      leftOut.map(([, reason]) => reason),
      { isLong: true },
    ),
  ];
  const dropped = d3.rollups(
    genes.dropped.filter(Boolean),
    (alike) => alike.length,
    (reason) => reason,
  );
  return [
    heading(`${UNITS} and checks`),
    fixedPart("summary"),
    sideBySide(
      card(
        `${UNITS} left out`,
        leftOut.length
          ? dataTable({
              id: "left",
              name: `${UNITS} left out`,
              rows: rowsOf(leftOut),
              columns: reasons,
              pageLength: 10,
            })
          : h("p", {}, "None."),
      ),
      card(
        "Genes dropped",
        dropped.map(([reason, size]) => h("p", {}, `${counted(size, "gene")}: ${reason}.`)),
        h("p", {}, dropped.length ? link({ view: "genes", kind: "dropped" }, "List them") : "None."),
      ),
    ),
    card(
      `The ${counted(names.length, UNIT)} on this page`,
      withheld.length > 0 &&
        note(
          `These columns of the sheet look like identifiers, or are too many, and are not in this file: ${withheld.join(", ")}.`,
        ),
      dataTable({ id: "samples", name: UNITS, rows: rowsOf(names), columns: sampleColumns(), pageLength: 15 }),
    ),
  ];
}

// The regulators of a rewiring result, by how much of their regulon changes.

async function rewiredView() {
  const table = await unpack(INDEX.rewired);
  const geneOf = (row) => geneRows.get(table.regulator[row]);
  const columns = [
    ...geneColumns("Regulator", "Small regulons rank lower than their share alone would put them.", geneOf),
    numberColumn("Rewired", "Its edges that differ between the groups.", table.changed),
    numberColumn("Regulon", "The genes that it is correlated with in at least one group.", table.regulon),
    numberColumn("Share", "Rewired edges, as a share of the regulon.", table.share, percent),
    ...INDEX.patterns.map(({ name, help }) => numberColumn(capitalised(name), help, table[name])),
  ];
  return [
    heading("The regulons that change most"),
    card(
      "",
      dataTable({
        id: "rewired",
        name: "Rewired regulators",
        rows: rowsOf(table),
        columns,
        placeOf: (row) => genePlace(geneOf(row)),
      }),
    ),
  ];
}

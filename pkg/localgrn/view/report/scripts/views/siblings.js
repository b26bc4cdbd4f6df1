// A run with `by` has a network for each cell type or group. This compares them.

async function siblingsView(place) {
  const { by, own } = INDEX.siblings;
  const [networks, pairs] = await Promise.all([INDEX.siblings.networks, INDEX.siblings.pairs].map(unpack));
  const orNone = (cells) => (row) => (networks.skipped[row] ? NaN : cells[row]);
  const remark = (row) =>
    networks.value[row] === own ? "this report" : networks.skipped[row] && `no network: ${networks.skipped[row]}`;
  const ofNetworks = [
    textColumn(by, "Each group has a report of its own, in its folder of the result.", networks.value),
    numberColumn(UNITS, `The ${UNIT}s in the group.`, orNone(networks.samples), significant),
    numberColumn("Edges", "The edges of its network.", orNone(networks.edges), significant),
    { title: "Remark", value: remark },
  ];

  // A prior's unmeasured regulator may be unknown to this group's network.
  const end = (title, name) => {
    const cell = (row) =>
      geneRows.has(pairs[name][row]) ? geneLink(geneRows.get(pairs[name][row])) : pairs[name][row];
    return textColumn(title, `The ${title.toLowerCase()}, in the group where the pair scores highest.`, pairs[name], {
      cell,
    });
  };
  const correlations = Object.keys(pairs).filter((name) => name.startsWith("r_"));
  const ofPairs = [
    end("Regulator", "source"),
    end("Target", "target"),
    ...INDEX.siblings.columns.map((column) => ({
      ...edgeColumn(column, pairs),
      onlySaved: false,
      isLong: column.name === "holds_in",
    })),
    numberColumn(
      "q-value",
      "The false discovery rate at which the correlation differs between the groups.",
      pairs.q_value,
      qValue,
    ),
    ...correlations.map((name) =>
      numberColumn(
        `r in ${name.slice(2)}`,
        "Pearson's correlation in that group. Empty if it lacks a gene.",
        pairs[name],
        fixed,
      ),
    ),
  ];
  const matching = () => {
    const { status, group, genes: text = "" } = currentPlace();
    const { wanted } = genesOfList(text);
    return rowsOf(pairs).filter(
      (row) =>
        (!status || pairs.status[row] === status) &&
        (!group || `; ${pairs.holds_in[row]}; `.includes(`; ${group}; `)) &&
        (!wanted || wanted[geneRows.get(pairs.source[row])] || wanted[geneRows.get(pairs.target[row])]),
    );
  };
  const placeOf = (row) => {
    const edge = INDEX.nEdges
      ? edgeBetween(geneRows.get(pairs.source[row]), geneRows.get(pairs.target[row]))
      : undefined;
    return edge === undefined ? undefined : edgePlace(edge);
  };
  const table = dataTable({ id: "pairs", name: `Edges by ${by}`, rows: matching(), columns: ofPairs, placeOf });
  const change = (changes, isStep) => {
    amendPlace({ ...changes, "pairs.page": "" }, isStep);
    table.setRows(matching());
  };
  const filter = (label, name, values) =>
    choice(label, [["", "Any"], ...values.map((value) => [value, value])], place[name], (value) =>
      change({ [name]: value }, true),
    );
  return [
    heading(`One network for each ${by}`),
    h("p", { class: "lead" }, `The other views are of ${own} alone. This one has the edges of all the groups.`),
    card("", dataTable({ id: "networks", name: "Networks", rows: rowsOf(networks), columns: ofNetworks })),
    card(
      "Shared and specific edges",
      h(
        "div",
        { class: "filters" },
        geneFilter(place, change),
        filter("Across groups", "status", d3.sort(new Set(pairs.status))),
        filter(
          "Holds in",
          "group",
          networks.value.filter((_, row) => !networks.skipped[row]),
        ),
      ),
      table,
    ),
  ];
}

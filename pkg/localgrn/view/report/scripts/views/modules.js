// The modules, and one of them.

const ON_MODULES = "A module is a group of genes that have more edges among themselves than with the rest.";

function membersOf(module) {
  const members = rowsOf(genes).filter((gene) => genes.module[gene] === module);
  return d3.sort(members, (gene) => -degreeOf(gene));
}

async function modulesView(place) {
  const modules = await unpack(INDEX.modules);
  const columns = [
    {
      title: "Module",
      help: "They are numbered from the largest.",
      value: (row) => `Module ${row + 1}`,
      cell: (row) => moduleLink(row + 1),
    },
    numberColumn("Genes", "The genes in it.", modules.genes),
    numberColumn("Edges", "The edges between those genes.", modules.edges),
    textColumn("Hubs", "Its genes with the most edges inside it.", modules.hubs, { isLong: true }),
  ];
  const placeOf = (row) => ({ view: "module", id: row + 1 });
  return [
    heading(counted(modules.length, "module")),
    h("p", { class: "lead" }, ON_MODULES, " These are the ones that ", h("code", {}, "localgrn modules"), " gives."),
    card("", dataTable({ id: "modules", name: "Modules", rows: rowsOf(modules), columns, placeOf, pageLength: 15 })),
    await testsOverview(TRAITS, place),
  ];
}

async function moduleView(place) {
  const [modules, number] = [await unpack(INDEX.modules), Number(place.id)];
  const row = modules.module.indexOf(number);
  if (row < 0) return [heading("No such module"), h("p", {}, link({ view: "modules" }, "See all modules"))];
  const inside = filteredEdges({ module: number });
  const track = await trackOf(modules.eigengene[row]);
  const meaning =
    "The eigengene sums up the module's genes in one number, their first principal component. It has mean 0 and spread 1.";
  return [
    heading(swatch(moduleColour(number)), `Module ${number}`),
    h(
      "p",
      { id: "sentence", class: "lead" },
      `It has ${counted(modules.genes[row], "gene")} and `,
      link({ view: "edges", module: number }, counted(modules.edges[row], "edge")),
      `. Its hubs are ${modules.hubs[row]}.`,
    ),
    partialNote(),
    sideBySide(
      card(
        "Its strongest edges",
        drawingOfEdges(`Module ${number}`, () => inside, 480),
      ),
      card("Overall level", trackChart("eigengene", track), note(meaning, drawnNote(track))),
    ),
    await testsCard(TRAITS, "Conditions that go with this module", number),
    card("Its genes", geneTable({ id: "genes", name: `Genes of module ${number}`, rows: membersOf(number) })),
  ];
}

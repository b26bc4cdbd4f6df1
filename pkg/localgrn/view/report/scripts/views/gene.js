// One gene: its partners, its module, its level and its activity; or why it has none.

function whyNoEdge(gene) {
  const partner = genes.nearest[gene];
  if (partner < 0) return "No pair with it scored high enough for the run to keep.";
  const q = Number.isNaN(genes.nearest_q[gene]) ? "" : ` (${qIs(genes.nearest_q[gene])})`;
  const reasons = [
    `, did not pass the cut${q}.`,
    `, goes with it${q}, but that link was not judged to be direct.`,
    `, passed${q}, but a filter of this result left that edge out.`,
  ];
  return ["Its strongest partner, ", geneLink(partner), reasons[genes.nearest_reached[gene]]];
}

function geneSentence(gene) {
  const name = genes.label[gene];
  if (genes.dropped[gene]) {
    return `${name} is in the input, but was dropped before the network was sought (${genes.dropped[gene]}). So nothing is known here of its partners.`;
  }
  if (!degreeOf(gene)) return [`${name} was tested, and has no edge. `, whyNoEdge(gene)];
  const isWhole = edgesByGene[gene].length === degreeOf(gene);
  const roles = present([
    genes.regulator[gene] > 0 && counted(targetCount(gene), "target"),
    counted(INDEX.directed ? genes.incoming[gene] : regulatorEdges(gene).length, "regulator"),
  ]);
  const partners =
    hasRoles() && (isWhole || INDEX.directed)
      ? roles.join(" and ").replace(/\b0 (\w+)s/g, "no $1")
      : counted(degreeOf(gene), "partner");
  const module = genes.module[gene];
  const likeness =
    !Number.isNaN(genes.kme[gene]) && `, and has ${rIs(genes.kme[gene])} with that module's overall level`;
  return [
    `${name} has ${partners}. `,
    module ? ["It is in ", moduleLink(module), likeness, "."] : "It is in no module.",
    !genes.measured[gene] && " It was not measured: its edges rest on the activity that its known targets show.",
  ];
}

function partnerTables(gene) {
  const table = (title, partnerTitle, rows) =>
    rows.length > 0 &&
    card(
      `${title} of ${genes.label[gene]}, strongest first`,
      edgeTable({
        id: title.toLowerCase(),
        name: `${title} of ${genes.label[gene]}`,
        rows,
        gene,
        partnerTitle,
        pageLength: 15,
      }),
    );
  if (!hasRoles()) return table("Partners", "Partner", edgesByGene[gene]);
  const both = !INDEX.directed && genes.regulator[gene] > 0 && regulatorEdges(gene).length > 0;
  return [
    both && note("This network has no directions, so an edge between two regulators is in both tables."),
    table("Regulators", "Regulator", regulatorEdges(gene)),
    table("Targets", "Target", targetEdges(gene)),
  ];
}

function neighbourhood(gene) {
  const all = new Set(edgesByGene[gene].map((edge) => partnerOf(edge, gene))).size;
  const caption = ({ nodes, faint }) => {
    const part = nodes.length - 1 < all ? `The strongest ${nodes.length - 1} of its ` : "Its ";
    return `${part}${counted(all, "partner")}.${faint.length ? " Pale lines join those to each other." : ""}`;
  };
  const arrange = (width, height) => ringLayout(gene, width, height);
  return card(
    "Neighbourhood",
    drawing({ title: `Around ${genes.label[gene]}`, arrange, caption, tallest: all > 6 ? 480 : 320 }),
  );
}

async function activityCard(gene) {
  if (genes.activity[gene] < 0) {
    const reason = INDEX.noActivity ?? `It takes ${INDEX.fewestTargets} targets.`;
    return hasRoles() && !INDEX.compares && targetCount(gene) > 0 && card("Activity", note(`Not estimated. ${reason}`));
  }
  const track = await trackOf(genes.activity[gene]);
  return card("Activity", trackChart("activity", track), note(ON_ACTIVITY, drawnNote(track)));
}

async function levelCard(gene) {
  if (genes.level[gene] < 0) {
    return genes.measured[gene] > 0 && note("To keep the file small, it leaves out the levels of genes with no edge.");
  }
  const track = await trackOf(genes.level[gene]);
  return card("Level", trackChart("level", track), note(INDEX.onLevels, drawnNote(track)));
}

async function geneView(place) {
  const [gene, ...namesakes] = geneRows.has(place.id) ? [geneRows.get(place.id)] : findGenes(place.id ?? "").exact;
  if (gene === undefined || namesakes.length) return searchView({ text: place.id });
  const [held, all] = [INDEX.nEdges ? edgesByGene[gene].length : 0, degreeOf(gene)];
  return [
    heading(genes.label[gene], idNote(gene)),
    h("p", { id: "sentence", class: "lead" }, geneSentence(gene)),
    held < all && caution(`The page holds the strongest ${count(held)} of its ${count(all)} edges. edges.tsv has all.`),
    sideBySide(held > 0 && neighbourhood(gene), await levelCard(gene)),
    held > 0 && partnerTables(gene),
    sideBySide(
      await activityCard(gene),
      await testsCard(DRIVERS, `Conditions that go with the activity of ${genes.label[gene]}`, genes.id[gene]),
    ),
  ];
}

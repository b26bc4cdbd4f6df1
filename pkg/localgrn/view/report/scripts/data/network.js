// The genes, edges and samples. Each is known by its row.

let genes, edges, samples, conditions, geneRows, edgesByGene;

async function loadNetwork() {
  const wanted = [INDEX.genes, INDEX.edges, INDEX.samples, INDEX.conditions];
  [genes, edges, samples, conditions] = await Promise.all(wanted.map(unpack));
  geneRows = new Map(genes.id.map((id, gene) => [id, gene]));
  edgesByGene = genes.id.map(() => []);
  for (let edge = 0; edge < edges.length; edge++) {
    edgesByGene[edges.source[edge]].push(edge);
    edgesByGene[edges.target[edge]].push(edge);
  }
}

/** In the whole result, of which a very large one has only part on the page. */
const degreeOf = (gene) => genes.outgoing[gene] + genes.incoming[gene];
const partnerOf = (edge, gene) => (edges.source[edge] === gene ? edges.target[edge] : edges.source[edge]);
const patternOf = (edge) => (edges.pattern ?? edges.change)?.[edge] ?? "";
const hasRoles = () => INDEX.directed || INDEX.hasRegulators;

function edgeBetween(source, target) {
  const found = (edgesByGene[source] ?? []).filter((edge) => partnerOf(edge, source) === target);
  return found.find((edge) => edges.source[edge] === source) ?? found[0];
}

/** An undirected edge may point away from either end that is a regulator. */
function regulates(gene, edge) {
  return INDEX.directed ? edges.source[edge] === gene : Boolean(genes.regulator[gene]);
}

const targetEdges = (gene) => edgesByGene[gene].filter((edge) => regulates(gene, edge));
const regulatorEdges = (gene) => edgesByGene[gene].filter((edge) => regulates(partnerOf(edge, gene), edge));

function targetCount(gene) {
  return INDEX.directed ? genes.outgoing[gene] : genes.regulator[gene] * degreeOf(gene);
}

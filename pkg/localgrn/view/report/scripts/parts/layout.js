// Chooses the edges of a drawing, and places its genes and their labels.

const LABEL_SIZE = 12;

function strongestPart(rows, mostGenes) {
  const [found, chosen] = [new Set(), []];
  for (const edge of rows) {
    const ends = [edges.source[edge], edges.target[edge]];
    if (found.size + ends.filter((gene) => !found.has(gene)).length > mostGenes || chosen.length >= 2.5 * mostGenes)
      break;
    ends.forEach((gene) => found.add(gene));
    chosen.push(edge);
  }
  return { shown: [...found], chosen };
}

const nodeOf = (gene, degree) => ({
  gene,
  degree,
  radius: Math.min(4 + 1.5 * Math.sqrt(degree), 13),
  label: clipped(genes.label[gene], 18),
});

/** Each connected piece starts in a circle of its own, so that pieces do not tangle. */
function seatPieces(nodes, links, shape) {
  const pieceOf = new Map(nodes.map((node) => [node.gene, [node]]));
  for (const { source, target } of links) {
    const [kept, merged] = [pieceOf.get(source), pieceOf.get(target)];
    if (kept === merged) continue;
    kept.push(...merged);
    for (const node of merged) pieceOf.set(node.gene, kept);
  }
  const circles = [...new Set(pieceOf.values())].map((piece) => ({ piece, r: 24 * Math.sqrt(piece.length) }));
  for (const { piece, x, y } of d3.packSiblings(d3.sort(circles, ({ r }) => -r))) {
    d3.sort(piece, (node) => -node.degree).forEach((node, place) => {
      node.x = x * shape + 18 * Math.sqrt(place) * Math.cos(2.4 * place);
      node.y = y / shape + 18 * Math.sqrt(place) * Math.sin(2.4 * place);
    });
  }
}

function forceLayout(rows, width, height) {
  const { shown, chosen } = strongestPart(rows, Math.round((width * height) / 3600));
  const degrees = d3.rollup(
    chosen.flatMap((edge) => [edges.source[edge], edges.target[edge]]),
    (ends) => ends.length,
    (gene) => gene,
  );
  const nodes = shown.map((gene) => nodeOf(gene, degrees.get(gene)));
  const links = chosen.map((edge) => ({ source: edges.source[edge], target: edges.target[edge] }));
  const shape = Math.sqrt(width / height);
  seatPieces(nodes, links, shape);
  d3.forceSimulation(nodes)
    .force(
      "links",
      d3
        .forceLink(links)
        .id((node) => node.gene)
        .distance(42),
    )
    .force("apart", d3.forceManyBody().strength(-110).distanceMax(220))
    .force(
      "room",
      d3.forceCollide((node) => node.radius + 14),
    )
    .force("across", d3.forceX().strength(0.06 / shape ** 1.5))
    .force("down", d3.forceY().strength(0.06 * shape ** 1.5))
    .alphaDecay(0.03)
    .stop()
    .tick(130);
  for (const [axis, size, margin] of [
    ["x", width, 34],
    ["y", height, 26],
  ]) {
    const [low, high] = d3.extent(nodes, (node) => node[axis]);
    const stretch = Math.min((size - 2 * margin) / (high - low || 1), 2.5);
    for (const node of nodes) node[axis] = size / 2 + (node[axis] - (low + high) / 2) * stretch;
  }
  return { nodes, chosen, faint: [] };
}

/** A gene amid its strongest partners, which start at the top with its regulators. */
function ringLayout(centre, width, height) {
  const most = width < 450 ? 16 : 32;
  const incoming = hasRoles() ? regulatorEdges(centre).filter((edge) => !regulates(centre, edge)) : [];
  const wanted = [...incoming.slice(0, most / 4), ...edgesByGene[centre]];
  const partners = [...new Set(wanted.map((edge) => partnerOf(edge, centre)))].slice(0, most);
  const regulators = new Set(incoming.map((edge) => partnerOf(edge, centre)));
  const first = partners.filter((gene) => regulators.has(gene)).length;
  const nodes = d3
    .sort(
      partners,
      (gene) => !regulators.has(gene),
      (gene) => genes.module[gene],
    )
    .map((gene, place) => {
      const angle = (2 * Math.PI * (place - Math.max(first - 1, 0) / 2)) / partners.length;
      const reach = partners.length > 12 && place % 2 ? 0.76 : 1;
      const [x, y] = [Math.sin(angle) * (width / 2 - 40), -Math.cos(angle) * (height / 2 - 30)];
      return { ...nodeOf(gene, 4), x: width / 2 + reach * x, y: height / 2 + reach * y, isBelow: y > 1 };
    });
  const isShown = new Set(partners);
  const among = partners.flatMap((gene) =>
    edgesByGene[gene].filter((edge) => edges.source[edge] === gene && isShown.has(edges.target[edge])),
  );
  return {
    nodes: [{ ...nodeOf(centre, 36), x: width / 2, y: height / 2, isCentre: true }, ...nodes],
    chosen: edgesByGene[centre].filter((edge) => isShown.has(partnerOf(edge, centre))),
    faint: d3.sort(among).slice(0, 2 * most),
  };
}

/** The best connected genes are labelled first, wherever that covers no earlier label. */
function labelledNodes(nodes, zoom) {
  const boxes = [];
  return d3
    .sort(nodes, (node) => -node.degree)
    .filter((node) => {
      const side = (node.isBelow ? 1 : -1) * (node.radius * zoom + LABEL_SIZE / 2);
      const box = { x: node.x * zoom, y: node.y * zoom + side, half: 0.29 * LABEL_SIZE * node.label.length + 2 };
      const isFree = boxes.every(
        ({ x, y, half }) => Math.abs(x - box.x) > half + box.half || Math.abs(y - box.y) > LABEL_SIZE,
      );
      return isFree && boxes.push(box);
    });
}

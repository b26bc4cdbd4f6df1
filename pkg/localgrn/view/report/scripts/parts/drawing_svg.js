// A drawing as vectors. Cytoscape.js itself paints only on a canvas.

function drawingAsSvg({ nodes, chosen, faint }) {
  const nodeOfGene = d3.index(nodes, (node) => node.gene);
  const round = (number) => +number.toFixed(1);
  const line = (opacity) => (edge) => {
    const [from, to] = [edges.source[edge], edges.target[edge]].map((gene) => nodeOfGene.get(gene));
    const length = Math.hypot(to.x - from.x, to.y - from.y) - to.radius - 1;
    const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
    return s(
      "g",
      { class: "edge", opacity, transform: `translate(${round(from.x)} ${round(from.y)}) rotate(${round(angle)})` },
      s("path", {
        d: `M0 0H${round(length - 5 * INDEX.directed)}`,
        stroke: lineColour(edge),
        "stroke-width": 1.4,
        "stroke-dasharray": edges.sign[edge] < 0 ? "5 3" : undefined,
      }),
      INDEX.directed && s("path", { d: `M${round(length)} 0l-7 -3.2v6.4z`, fill: lineColour(edge) }),
    );
  };
  const shape = ({ gene, x, y, radius }) =>
    s("rect", {
      class: "gene",
      x: round(x - radius),
      y: round(y - radius),
      width: round(2 * radius),
      height: round(2 * radius),
      rx: round(radius * (isDrawnAsRegulator(gene) ? 0.4 : 1)),
      fill: moduleColour(genes.module[gene]),
      stroke: RIM,
    });
  const label = ({ gene, x, y, radius, isBelow, label: text }) => {
    const place = { x: round(x), y: round(isBelow ? y + radius + LABEL_SIZE : y - radius - 3) };
    return s("text", { ...place, "font-weight": isDrawnAsRegulator(gene) ? "bold" : undefined }, text);
  };
  const reach = (node) => Math.max(node.radius, 0.33 * LABEL_SIZE * node.label.length) + 4;
  const [left, right] = d3.extent(
    [0, ...nodes.flatMap((node) => [node.x - reach(node), node.x + reach(node)])].slice(nodes.length > 0),
  );
  const [top, bottom] = d3.extent([0, ...nodes.flatMap((node) => [node.y - 30, node.y + 30])].slice(nodes.length > 0));
  const [width, height] = [Math.ceil(right - left), Math.ceil(bottom - top)];
  return s(
    "svg",
    {
      width,
      height,
      viewBox: `${round(left)} ${round(top)} ${width} ${height}`,
      "font-size": LABEL_SIZE,
      "text-anchor": "middle",
    },
    faint.map(line(0.3)),
    chosen.map(line(undefined)),
    nodes.map(shape),
    labelledNodes(nodes, 1).map(label),
  );
}

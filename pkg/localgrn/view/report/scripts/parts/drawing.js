// Part of the network, drawn by Cytoscape.js. It also works by keyboard, and becomes an SVG to save or print.

const RIM = "#56616d";
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function drawingStyle() {
  const [ink, paper, accent, pale] = ["--ink", "--paper", "--link", "--pale"].map((name) =>
    getComputedStyle(document.body).getPropertyValue(name).trim(),
  );
  const text = { label: "data(label)", color: ink, "text-outline-color": paper, "text-outline-width": 2, "z-index": 2 };
  const node = { width: "data(size)", height: "data(size)", "background-color": "data(colour)", "border-color": RIM };
  return [
    { selector: "node", style: { ...node, "border-width": 1, "font-size": "data(font)", "text-valign": "top" } },
    { selector: "node[?isBelow]", style: { "text-valign": "bottom", "text-margin-y": 3 } },
    { selector: "node[?isRegulator]", style: { shape: "round-rectangle", "font-weight": "bold" } },
    { selector: "node.labelled, node.current", style: text },
    { selector: "node.current", style: { "border-color": accent, "border-width": 4, "z-index": 3 } },
    {
      selector: "edge",
      style: {
        width: 1.6,
        "curve-style": "straight",
        "line-color": "data(colour)",
        "target-arrow-color": "data(colour)",
        "target-arrow-shape": INDEX.directed ? "triangle" : "none",
        "arrow-scale": 0.8,
      },
    },
    { selector: `edge[colour = "${PALE}"]`, style: { "line-color": pale, "target-arrow-color": pale } },
    { selector: "edge[?isNegative]", style: { "line-style": "dashed" } },
    { selector: "edge[?isFaint]", style: { width: 1, opacity: 0.3 } },
    { selector: "edge.current", style: { width: 4, opacity: 1 } },
  ];
}

const isDrawnAsRegulator = (gene) => INDEX.hasRegulators && Boolean(genes.regulator[gene]);
const lineColour = (edge) => patternColour(patternOf(edge));

function drawingElements({ nodes, chosen, faint }) {
  const ofNode = (node) => ({
    data: {
      id: `g${node.gene}`,
      gene: node.gene,
      label: node.label,
      isBelow: node.isBelow,
      size: 2 * node.radius,
      font: LABEL_SIZE,
      colour: moduleColour(genes.module[node.gene]),
      isRegulator: isDrawnAsRegulator(node.gene),
    },
    position: { x: node.x, y: node.y },
  });
  const ofEdge = (isFaint) => (edge) => ({
    data: {
      id: `e${edge}`,
      edge,
      source: `g${edges.source[edge]}`,
      target: `g${edges.target[edge]}`,
      colour: lineColour(edge),
      isNegative: edges.sign[edge] < 0,
      isFaint,
    },
  });
  return [...nodes.map(ofNode), ...faint.map(ofEdge(true)), ...chosen.map(ofEdge(false))];
}

function drawingKey({ nodes, chosen, faint }) {
  const lines = [...chosen, ...faint];
  const modules = d3.sort(new Set(nodes.map(({ gene }) => genes.module[gene])));
  const named = modules.filter((number) => number && number < INDEX.colours.modules.length);
  const patterns = new Set(lines.map(patternOf));
  return present([
    INDEX.patterns.map(({ name }) => patterns.has(name) && { colour: patternColour(name), shape: "line", label: name }),
    lines.some((edge) => edges.sign[edge] < 0) && { colour: INDEX.colours.grey, shape: "dashes", label: "negative" },
    named.map((number) => ({ colour: moduleColour(number), label: `module ${number}` })),
    named.length < modules.length && { colour: moduleColour(0), label: "a smaller module, or none" },
  ]);
}

function describeElement(element) {
  const { gene, edge } = element.data();
  if (element.isEdge())
    return [edgeName(edge), SIGN_WORDS.get(edges.sign[edge]), patternOf(edge)].filter(Boolean).join(", ");
  return `${genes.label[gene]}: ${standingOf(gene)}${genes.module[gene] ? `, module ${genes.module[gene]}` : ""}`;
}

/** The nearest gene that lies mostly in that direction. */
function nextNode(cy, from, [across, down]) {
  const cost = (node) => {
    const [x, y] = ["x", "y"].map((axis) => node.position(axis) - from.position(axis));
    const along = x * across + y * down;
    return along > 0.5 ? along + 2 * Math.abs(x * down - y * across) : NaN;
  };
  return d3.least(cy.nodes().toArray(), cost) ?? from;
}

/** `arrange` takes a width and a height, and gives a layout. `caption` words it. The element can `redraw`. */
function drawing({ title, arrange, caption, tallest = 520 }) {
  const canvas = h("div", {
    class: "canvas",
    tabindex: 0,
    role: "application",
    "aria-label": `${title}. Arrow keys move between genes, Enter opens one, plus and minus zoom.`,
  });
  const [key, words, pointed] = [h("ul", { class: "key" }), note(), h("p", { class: "pointed", hidden: true })];
  const printed = h("div", { class: "picture printed" });
  let cy, layout, current, isStale;
  const placed = () => layout.nodes.map((node) => ({ ...node, ...cy.$id(`g${node.gene}`).position() }));
  const picture = () => drawingAsSvg({ ...layout, nodes: placed() });

  function point(element) {
    current?.removeClass("current");
    current = element?.addClass("current");
    pointed.hidden = !element;
    pointed.textContent = element ? describeElement(element) : "";
  }

  // Labels keep their size on the screen, so zooming in makes room for more of them.
  function relabel() {
    const labelled = new Set(labelledNodes(placed(), cy.zoom()).map(({ gene }) => gene));
    cy.batch(() =>
      cy
        .nodes()
        .data("font", LABEL_SIZE / cy.zoom())
        .forEach((node) => void node.toggleClass("labelled", labelled.has(node.data("gene")))),
    );
  }

  const open = (element) => go(element.isEdge() ? edgePlace(element.data("edge")) : genePlace(element.data("gene")));
  const zoom = (factor) =>
    cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });

  // A drawing further down the page waits until it is needed, which keeps the filters above it quick.
  const drawIfSeen = () => canvas.getBoundingClientRect().top < innerHeight + 100 && drawIfStale();

  function redraw() {
    canvas.style.height = `${Math.min(tallest, Math.round(1.1 * canvas.clientWidth))}px`;
    isStale = true;
    drawIfSeen();
  }

  function drawIfStale() {
    if (!isStale) return;
    isStale = false;
    point(undefined);
    cy?.destroy();
    layout = arrange(canvas.clientWidth || SAVED_WIDTH, parseInt(canvas.style.height));
    cy = cytoscape({
      container: canvas,
      elements: drawingElements(layout),
      style: drawingStyle(),
      layout: { name: "preset", fit: false },
      minZoom: 0.4,
      maxZoom: 6,
      boxSelectionEnabled: false,
      autounselectify: true,
    });
    cy.on("tap", "node, edge", ({ target }) => open(target));
    cy.on("mouseover", "node, edge", ({ target }) => point(target));
    cy.on("mouseout", "node, edge", () => point(undefined));
    cy.on("zoom dragfree", relabel);
    relabel();
    key.replaceChildren(...keyList(drawingKey(layout)));
    words.textContent = `${caption(layout)}${INDEX.hasRegulators ? " Squares are regulators." : ""}`;
    words.append(h("span", { class: "screen" }, " Choose a gene or an edge to open it; drag to move."));
  }

  canvas.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || cy.nodes().empty()) return;
    if (event.key in ARROW_KEYS) {
      point(current?.isNode() ? nextNode(cy, current, ARROW_KEYS[event.key]) : cy.nodes()[0]);
      const { x, y } = current.renderedPosition();
      if (x < 0 || y < 0 || x > cy.width() || y > cy.height()) cy.center(current);
      announce(describeElement(current));
    } else if (event.key === "Enter" && current) open(current);
    else if (["+", "=", "-"].includes(event.key)) zoom(event.key === "-" ? 1 / 1.4 : 1.4);
    else return;
    event.preventDefault();
  });
  const stage = h("div", { class: "stage screen" }, canvas, pointed);
  // The wheel scrolls the page. With Ctrl, which a pinch on a trackpad also sends, it zooms.
  stage.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), { capture: true });
  keepDrawn(canvas, redraw);
  listen(matchMedia("(prefers-color-scheme: dark)"), "change", () => cy?.style(drawingStyle()));
  listen(window, "scroll", drawIfSeen);
  listen(window, "beforeprint", () => {
    drawIfStale();
    printed.replaceChildren(picture());
  });
  whenLeft.push(() => cy?.destroy());
  const zoomButtons = h(
    "span",
    { class: "tools" },
    button("+", () => zoom(1.4), { "aria-label": "Zoom in" }),
    button("−", () => zoom(1 / 1.4), { "aria-label": "Zoom out" }),
    button("Reset", redraw),
  );
  const saveButtons = figureButtons(() => ({ title, picture: picture(), key: drawingKey(layout) }));
  const element = h(
    "figure",
    { class: "drawing" },
    words,
    h("div", { class: "controls" }, zoomButtons, saveButtons),
    stage,
    printed,
    key,
  );
  for (const type of ["focusin", "pointerdown"]) element.addEventListener(type, drawIfStale);
  return Object.assign(element, { redraw });
}

/** The strongest of these edges. `rows` gives them anew at each drawing. */
function drawingOfEdges(title, rows, tallest) {
  const caption = ({ nodes, chosen }) => {
    const part = chosen.length < rows().length ? `The strongest ${count(chosen.length)} of ` : "";
    return `${part}${counted(rows().length, "edge")}, among ${counted(nodes.length, "gene")}.`;
  };
  return drawing({ title, tallest, caption, arrange: (width, height) => forceLayout(rows(), width, height) });
}

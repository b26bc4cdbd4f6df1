// A chart with its key and its buttons, drawn by Observable Plot.

function keyList(key) {
  return key.map(({ colour, label, shape }) => h("li", {}, swatch(colour, shape), label));
}

function plotted(options) {
  const picture = Plot.plot({
    style: { fontSize: "12px", fontFamily: "inherit" },
    marginTop: 26,
    marginBottom: 42,
    ...options,
  });
  // The picture is described as a whole, and a table beside it has the values.
  for (const part of picture.querySelectorAll("[aria-label]")) {
    part.dataset.mark = part.getAttribute("aria-label");
    part.removeAttribute("aria-label");
  }
  return picture;
}

/** `draw` takes a width, and gives the `title`, `picture` and `key`. The element can `redraw`. */
function figure(id, draw, ...controls) {
  const [frame, key] = [h("div", { class: "picture" }), h("ul", { class: "key" })];
  const element = h(
    "figure",
    { id },
    h(
      "div",
      { class: "controls" },
      controls,
      figureButtons(() => draw(SAVED_WIDTH)),
    ),
    frame,
    key,
  );
  element.redraw = () => {
    const drawn = draw(frame.clientWidth);
    frame.replaceChildren(filled(drawn.picture, { role: "img", "aria-label": drawn.title }, []));
    key.replaceChildren(...keyList(drawn.key));
  };
  keepDrawn(frame, element.redraw);
  return element;
}

const pointRadius = (points) => (points.length > 1500 ? 1.8 : points.length > 400 ? 2.6 : 3.6);
const pointTip = (points, channels) => Plot.tip(points, Plot.pointer({ ...channels, lineWidth: 26 }));

function drawnNote(track) {
  const [drawn, all] = [track.drawn.length, samples.names.length];
  return drawn < all && ` To keep the file small, a random ${count(drawn)} of the ${counted(all, UNIT)} are drawn.`;
}

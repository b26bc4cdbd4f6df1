// Saves figures as SVG or PNG, and tables as workbooks.

const SAVED_WIDTH = 720;
const PNG_SCALE = 3;
// Neither XML nor a workbook can hold these.
const UNWRITABLE = /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]|\p{Surrogate}/gu;
const writable = (text) => text.replace(UNWRITABLE, "\ufffd");

function download(blob, name, ending) {
  const address = URL.createObjectURL(blob);
  const stem =
    name
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 80) || "localgrn";
  h("a", { href: address, download: `${stem}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

function wrapped(text, width) {
  const lines = [""];
  for (const word of text.split(" ")) {
    if (lines.at(-1) && lines.at(-1).length + word.length >= width) lines.push("");
    lines[lines.length - 1] += (lines.at(-1) && " ") + word;
  }
  return lines;
}

/** The picture between its title and its key, on white whatever the screen's colours. */
function standalone(picture, title, key) {
  const [width, height] = ["width", "height"].map((side) => Number(picture.getAttribute(side)));
  const sheetWidth = Math.max(width, 560) + 32;
  const sheet = s("svg", { "font-family": "Helvetica, Arial, sans-serif", "font-size": 12, color: "#1b232c" });
  sheet.append(s("rect", { width: "100%", height: "100%", fill: "#fff" }));
  let down = 8;
  for (const line of wrapped(title, sheetWidth / 9)) {
    sheet.append(s("text", { x: 16, y: (down += 20), "font-size": 15, "font-weight": "bold" }, line));
  }
  sheet.append(s("g", { transform: `translate(16 ${down + 8})` }, picture));
  down += height + 12;
  let across = 16;
  for (const { colour, label, shape } of key) {
    const lines = wrapped(label, (sheetWidth - 60) / 7);
    const room = 36 + 7 * d3.max(lines, (line) => line.length);
    if (across === 16 || across + room > sheetWidth) [across, down] = [16, down + 18];
    const line = { d: `M${across} ${down - 4}h16`, stroke: colour, "stroke-width": 2.5 };
    sheet.append(
      shape
        ? s("path", { ...line, "stroke-dasharray": shape === "dashes" ? "4 3" : undefined })
        : s("circle", { cx: across + 10, cy: down - 4, r: 5, fill: colour }),
      ...lines.map((words, place) => s("text", { x: across + 22, y: down + 15 * place }, words)),
    );
    down += 15 * (lines.length - 1);
    across += lines.length > 1 ? sheetWidth : room;
  }
  return filled(sheet, { width: sheetWidth, height: down + 16, viewBox: `0 0 ${sheetWidth} ${down + 16}` }, []);
}

async function saveFigure(sheet, name, ending) {
  const blob = new Blob([writable(new XMLSerializer().serializeToString(sheet))], { type: "image/svg+xml" });
  if (ending === "svg") return download(blob, name, ending);
  const image = h("img", { src: URL.createObjectURL(blob) });
  await image.decode();
  const canvas = h("canvas", { width: PNG_SCALE * image.naturalWidth, height: PNG_SCALE * image.naturalHeight });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  canvas.toBlob((png) => download(png, name, ending));
}

/** `whole` gives the figure's title, picture and key. */
function figureButtons(whole) {
  const save = (ending) => () => {
    const { title, picture, key } = whole();
    saveFigure(standalone(picture, title, key), title, ending);
  };
  return h("span", { class: "tools" }, button("Save SVG", save("svg")), button("Save PNG", save("png")));
}

/** A workbook's cells have types, so SEPT2 stays no date, 1E5 no number and =A1 no formula. */
async function saveTable(name, columns, rows) {
  const cell = (value) => {
    if (typeof value !== "number") return value ? { type: String, value: writable(value), format: "@" } : null;
    if (Number.isFinite(value)) return Number.isInteger(value) ? value : +value.toPrecision(6);
    return Number.isNaN(value) ? null : String(value);
  };
  const data = [
    columns.map(({ title }) => ({ ...cell(title), fontWeight: "bold" })),
    ...rows.map((row) => columns.map(({ value }) => cell(value(row)))),
  ];
  const meanings = columns.filter(({ help }) => help).map(({ title, help }) => [cell(title), cell(help)]);
  const sheets = [
    { sheet: "Table", data, stickyRowsCount: 1, columns: columns.map(() => ({ width: 16 })) },
    { sheet: "Columns", data: meanings, columns: [{ width: 22 }, { width: 120 }] },
  ];
  download(await writeXlsxFile(sheets).toBlob(), name, "xlsx");
}

// A table of any length. DataTables pages and draws it, and asks here for one page of rows at a time.

const MOST_PRINTED = 2000;
const MOST_COLUMNS_PRINTED = 14;
const collator = new Intl.Collator("en", { numeric: true });

function sortedBy(rows, column, isDescending) {
  const values = rows.map(column.value);
  let ranks = values;
  if (!column.isNumber) {
    const distinct = [...new Set(values)].filter(Boolean).sort(collator.compare);
    const rankOf = new Map(distinct.map((text, rank) => [text, rank]));
    ranks = values.map((text) => rankOf.get(text));
  }
  const keys = ranks.map((rank) => (Number.isNaN(rank ?? NaN) ? Infinity : isDescending ? -rank : rank));
  return d3
    .range(rows.length)
    .sort((first, second) => keys[first] - keys[second] || 0)
    .map((place) => rows[place]);
}

/**
 * A column has a `title`, its `help`, and a row's `value`, which is sorted and saved. It may have a `cell` to show
 * in its place, be `onlySaved` or `onlyShown`, and say `isNumber`, `isLong` or `isWrapped`. `id` names the table in the address.
 */
function dataTable({ id, name, rows, columns, pageLength = 25, placeOf, empty = "None." }) {
  const shown = columns.filter((column) => !column.onlySaved);
  const saved = columns.filter((column) => !column.onlyShown);
  const header = shown.map(({ title, help }) => h("th", { scope: "col", title: help }, title));
  const table = h("table", { "aria-label": name }, h("thead", {}, h("tr", {}, header)));
  const save = button("Save table", async () => {
    save.textContent = "Saving…";
    await new Promise((painted) => setTimeout(painted, 30));
    await saveTable(name, saved, ordered).finally(() => (save.textContent = "Save table"));
  });
  const element = h("div", { class: "table", id: `table-${id}` }, table, columnMeanings(shown));
  let [ordered, orderedAs, isPrinting] = [rows, "", false];

  function answer({ draw, start, length, order: [order] = [] }, give) {
    const sort = order?.dir ? `${order.column}-${order.dir}` : "";
    if (sort !== orderedAs) ordered = sort ? sortedBy(rows, shown[order.column], order.dir === "desc") : rows;
    orderedAs = sort;
    const settings = { [`${id}.sort`]: sort, [`${id}.page`]: start ? String(start / pageLength + 1) : "" };
    const isNew = Object.entries(settings).some(([key, value]) => (currentPlace()[key] ?? "") !== value);
    if (isNew && element.isConnected && !isPrinting) amendPlace(settings);
    const data = ordered.slice(start, start + length).map((row) => ({ row }));
    give({ draw, data, recordsTotal: rows.length, recordsFiltered: rows.length });
  }

  const [column, direction] = (currentPlace()[`${id}.sort`] ?? "").split("-");
  const page = Math.min(Math.floor(currentPlace()[`${id}.page`]) || 1, Math.ceil(rows.length / pageLength));
  const api = new DataTable(table, {
    serverSide: true,
    ajax: answer,
    autoWidth: false,
    pageLength,
    displayStart: Math.max(page - 1, 0) * pageLength,
    order: shown[column]?.value && ["asc", "desc"].includes(direction) ? [[Number(column), direction]] : [],
    orderMulti: false,
    columns: shown.map((each, place) => ({
      data: null,
      type: "string",
      orderable: Boolean(each.value),
      className: present([
        each.isNumber && "number",
        each.isLong && "long",
        each.isWrapped && "wrapped",
        place >= MOST_COLUMNS_PRINTED && "screen",
      ]).join(" "),
      render: ({ row }) => h("span", {}, (each.cell ?? each.value)(row)),
    })),
    createdRow(line, { row }) {
      const place = placeOf?.(row);
      if (!place) return;
      line.classList.add("opens");
      line.addEventListener("click", ({ target }) => target.closest("a") || String(getSelection()) || go(place));
    },
    layout: {
      topStart: null,
      topEnd: null,
      bottomStart: "info",
      bottomEnd: [{ paging: { buttons: 5, firstLast: false } }, save],
    },
    language: {
      info: "_START_ to _END_ of _TOTAL_",
      infoEmpty: "",
      emptyTable: empty,
      zeroRecords: empty,
      paginate: { previous: "‹", next: "›" },
      aria: { paginate: { previous: "Previous page", next: "Next page" } },
    },
  });
  const pager = element.querySelector("nav");
  pager?.setAttribute("aria-label", `Pages of ${name}`);
  const afterDraw = () => {
    element.querySelector(".dt-paging").hidden = rows.length <= pageLength;
    save.hidden = !rows.length;
    oneTabStop(table);
  };
  afterDraw();
  api.on("draw", afterDraw);
  table.addEventListener("keydown", (event) => moveInTable(event, table, api));

  let pageBefore;
  const leftOut = h("p", { class: "caution printed" });
  element.prepend(leftOut);
  listen(window, "beforeprint", () => {
    if (!isPrinting) pageBefore = api.page();
    isPrinting = true;
    const parts = present([
      rows.length > MOST_PRINTED && `${count(MOST_PRINTED)} of ${count(rows.length)} rows`,
      shown.length > MOST_COLUMNS_PRINTED && `${MOST_COLUMNS_PRINTED} of ${shown.length} columns`,
    ]);
    leftOut.hidden = !parts.length;
    leftOut.textContent = `Only the first ${parts.join(" and ")} are printed. “Save table” has all.`;
    api.page.len(MOST_PRINTED).draw();
  });
  listen(window, "afterprint", () => {
    api.page
      .len(pageLength)
      .page(pageBefore ?? 0)
      .draw("page");
    isPrinting = false;
  });
  whenLeft.push(() => api.destroy(true));
  element.setRows = (others) => {
    [rows, ordered, orderedAs] = [others, others, ""];
    api.draw();
  };
  return element;
}

function columnMeanings(columns) {
  const entries = columns.filter(({ help }) => help).map(({ title, help }) => [h("dt", {}, title), h("dd", {}, help)]);
  return h("details", { class: "meanings" }, h("summary", {}, "What the columns mean"), h("dl", {}, entries));
}

const textColumn = (title, help, cells, more) => ({ title, help, value: (row) => cells[row], ...more });

function numberColumn(title, help, cells, format = count) {
  const value = typeof cells === "function" ? cells : (row) => cells[row];
  return { title, help, value, cell: (row) => format(value(row)), isNumber: true };
}

/** A link to the gene. The saved table has its id and its symbol apart. */
function geneColumns(title, help, geneOf) {
  const cell = (row) => [geneLink(geneOf(row)), idNote(geneOf(row))];
  const symbols = { title: `${title} symbol`, value: (row) => genes.symbol[geneOf(row)], onlySaved: true };
  return [
    { title, help, value: (row) => genes.label[geneOf(row)], cell, onlyShown: true },
    { title, help, value: (row) => genes.id[geneOf(row)], onlySaved: true },
    ...(genes.symbol.some(Boolean) ? [symbols] : []),
  ];
}

// A table is one tab stop. Arrows move among its links and headers, and turn its pages.

function stopsOf(line) {
  const found = [...line.querySelectorAll("a, [role=button]")];
  return found.length ? found : [line.cells[0]];
}

function oneTabStop(table) {
  const lines = [...table.rows].map(stopsOf);
  const all = lines.flat();
  const current = all.includes(document.activeElement) ? document.activeElement : (lines[1] ?? lines[0])[0];
  for (const stop of all) stop.tabIndex = stop === current ? 0 : -1;
}

function moveInTable(event, table, api) {
  const line = event.target.closest("tr");
  if (!line || event.altKey || event.ctrlKey || event.metaKey) return;
  const { page, pages } = api.page.info();
  const last = table.rows.length - 1;
  let [row, place, turn] = [line.rowIndex, stopsOf(line).indexOf(event.target), 0];
  if (event.key === "ArrowLeft") place--;
  else if (event.key === "ArrowRight") place++;
  else if (event.key === "Home") row = 1;
  else if (event.key === "End") row = last;
  else if (event.key === "PageUp") turn = -1;
  else if (event.key === "PageDown") turn = 1;
  else if (event.key === "ArrowUp") [row, turn] = row === 1 && page > 0 ? [Infinity, -1] : [row - 1, 0];
  else if (event.key === "ArrowDown") [row, turn] = row === last && page + 1 < pages ? [1, 1] : [row + 1, 0];
  else return;
  event.preventDefault();
  if (turn && page + turn >= 0 && page + turn < pages) api.page(page + turn).draw("page");
  const within = (items, wanted) => items[Math.max(0, Math.min(wanted, items.length - 1))];
  within(stopsOf(within(table.rows, row)), place).focus();
  oneTabStop(table);
}

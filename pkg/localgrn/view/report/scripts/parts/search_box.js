// The search at the top of every view. It suggests genes and conditions as one types.

const MOST_SUGGESTED = 8;
const conditionPlace = (row) => ({ view: "edges", condition: conditions.name[row] });

function suggestionsFor(text) {
  const ofGene = (gene) => ({
    place: genePlace(gene),
    name: [genes.label[gene], idNote(gene)],
    remark: standingOf(gene),
  });
  const ofCondition = (row) => ({
    place: conditionPlace(row),
    name: conditionTitle(row),
    remark: `condition, ${counted(conditions.edges[row], "edge")}`,
  });
  const [found, named] = [findGenes(text).all, findConditions(text).slice(0, 3)];
  const items = [...found.slice(0, MOST_SUGGESTED).map(ofGene), ...named.map(ofCondition)];
  const results = { view: "search", text };
  if (found.length > MOST_SUGGESTED)
    return [...items, { place: results, name: `All ${counted(found.length, "gene")} that match` }];
  if (items.length) return items;
  const alike = genesSpeltLike(text).slice(0, MOST_SUGGESTED).map(ofGene);
  return [
    { place: results, name: `No gene is called “${text}”.`, remark: alike.length ? "Spelt alike:" : "" },
    ...alike,
  ];
}

function startSearch() {
  const [form, input, list] = ["search-form", "search", "suggestions"].map((id) => document.getElementById(id));
  let [items, active] = [[], -1];

  function show(others, place = -1) {
    [items, active] = [others, place];
    const option = ({ name, remark, place: destination }, row) =>
      h(
        "li",
        {
          id: `suggestion-${row}`,
          role: "option",
          "aria-selected": String(row === active),
          click: () => leave(destination),
        },
        h("span", {}, name),
        h("span", { class: "note" }, remark),
      );
    list.replaceChildren(...items.map(option));
    list.hidden = !items.length;
    input.setAttribute("aria-expanded", String(items.length > 0));
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `suggestion-${active}`);
  }

  function leave(place) {
    input.value = "";
    show([]);
    go(place);
  }

  input.addEventListener("input", () => show(input.value.trim() ? suggestionsFor(input.value.trim()) : []));
  input.addEventListener("blur", () => show([]));
  // Keeps the focus in the field, so that the list is still there for the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") show([]);
    if (!step || !items.length) return;
    event.preventDefault();
    show(items, (Math.max(active, -(step > 0)) + step + items.length) % items.length);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = input.value.trim();
    const { exact } = findGenes(text);
    if (text) leave(items[active]?.place ?? (exact.length === 1 ? genePlace(exact[0]) : { view: "search", text }));
  });
  input.disabled = false;
  setTimeout(keysOfGenes, 100);
}

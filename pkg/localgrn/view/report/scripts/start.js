// Shows the view that the address names.

const VIEWS = new Map(
  Object.entries({
    overview: { show: overviewView, tab: "Overview" },
    edges: { show: edgesView, tab: "Edges" },
    edge: { show: edgeView, under: "edges" },
    genes: { show: genesView, tab: "Genes" },
    gene: { show: geneView, under: "genes" },
    search: { show: searchView, under: "genes" },
    conditions: INDEX.patterns.length > 0 && { show: conditionsView, tab: "Conditions" },
    rewired: INDEX.rewired?.length > 0 && { show: rewiredView, tab: "Rewired regulators" },
    groups: INDEX.siblings && { show: siblingsView, tab: UNIT === "cell" ? "Cell types" : "Groups" },
    modules: INDEX.modules.length > 0 && { show: modulesView, tab: "Modules" },
    module: { show: moduleView, under: "modules" },
    drivers: !INDEX.noActivity && { show: driversView, tab: "Drivers" },
    samples: { show: samplesView, tab: UNITS },
    methods: { show: methodsView, tab: "Methods" },
  }).filter(([, view]) => view),
);
const main = document.querySelector("main");
const tabs = document.getElementById("tabs");
const fixedParts = new Map([...main.children].map((part) => [part.id, part]));

/** A section that Python wrote, and that shows without scripts too. */
function fixedPart(id) {
  return fixedParts.get(id);
}

async function showPlace(isFirst) {
  const place = currentPlace();
  const name = VIEWS.has(place.view) ? place.view : "overview";
  const { show, under = name } = VIEWS.get(name);
  const [leaving, field] = [whenLeft, main.querySelector("select:focus")?.name];
  [whenShown, whenLeft] = [[], []];
  main.setAttribute("aria-busy", "true");
  try {
    main.replaceChildren(...present(await show(place)));
  } finally {
    leaving.forEach((leave) => leave());
  }
  whenShown.forEach((draw) => draw());
  for (const tab of tabs.children) tab.setAttribute("aria-current", tab.dataset.view === under ? "page" : "false");
  const title = main.querySelector("h2");
  document.title = name === "overview" ? INDEX.title : `${title.textContent} · ${INDEX.title}`;
  scrollTo(0, history.state?.scroll ?? 0);
  // A choice that rebuilt the view keeps the focus, so that arrow keys go on through its options.
  const sameField = [...main.querySelectorAll("select")].find((select) => select.name === field);
  if (sameField) sameField.focus();
  else if (!isFirst) title.focus({ preventScroll: true });
  main.dataset.shows = location.hash;
  main.setAttribute("aria-busy", "false");
}

function showFailure(error) {
  main.replaceChildren(
    caution(
      `This view could not be shown (${error.message}). The file may be cut short, or the browser older than 2023.`,
    ),
  );
  reportError(error);
}

/** What is folded on the screen is open in print. */
function unfoldForPrint() {
  let folded = [];
  addEventListener("beforeprint", () => {
    folded.push(...main.querySelectorAll("details:not([open], .screen)"));
    folded.forEach((part) => (part.open = true));
  });
  addEventListener("afterprint", () => {
    folded.forEach((part) => (part.open = false));
    folded = [];
  });
}

async function start() {
  history.scrollRestoration = "manual";
  await loadNetwork();
  for (const [view, { tab }] of VIEWS)
    if (tab) tabs.append(h("a", { href: addressOf({ view }), "data-view": view }, tab));
  startSearch();
  unfoldForPrint();
  document.addEventListener("click", ({ target }) => target.closest("a") && rememberScroll(), { capture: true });
  document.getElementById("print").addEventListener("click", () => print());
  document.getElementById("skip").addEventListener("click", () => main.querySelector("h2").focus());
  await showPlace(true);
}

// One view at a time: each waits for the one before it.
let showing = start().catch(showFailure);
addEventListener("hashchange", () => (showing = showing.then(() => showPlace(false)).catch(showFailure)));

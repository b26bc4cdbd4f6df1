// Finds genes by id or symbol, and conditions by name.

const folded = (text) => text.normalize("NFKC").trim().toLowerCase();
let geneKeys;

function keysOfGenes() {
  geneKeys ??= genes.id.map((id, gene) => [
    ...new Set([id, genes.symbol[gene], genes.label[gene]].filter(Boolean).map(folded)),
  ]);
  return geneKeys;
}

/** Whole names come first, then those that start so, then those that contain it; within each, the best connected. */
function findGenes(text) {
  const wanted = folded(text);
  const [exact, starting, containing] = [[], [], []];
  if (wanted) {
    keysOfGenes().forEach((keys, gene) => {
      if (!keys.some((key) => key.includes(wanted))) return;
      const kind = keys.includes(wanted) ? exact : keys.some((key) => key.startsWith(wanted)) ? starting : containing;
      kind.push(gene);
    });
  }
  const byDegree = (found) => found.sort((first, second) => degreeOf(second) - degreeOf(first));
  const asTyped = exact.filter((gene) => [genes.id[gene], genes.label[gene]].includes(text.trim()));
  return {
    exact: asTyped.length ? asTyped : byDegree(exact),
    all: [...new Set([...asTyped, ...byDegree(exact)]), ...byDegree(starting), ...byDegree(containing)],
  };
}

/** One letter is added, missing or wrong, or two are swapped. */
function differBySlip(first, second) {
  if (Math.abs(first.length - second.length) > 1) return false;
  let place = 0;
  while (place < first.length && first[place] === second[place]) place++;
  const sameFrom = (here, there) => first.slice(place + here) === second.slice(place + there);
  const isSwap = first[place] === second[place + 1] && first[place + 1] === second[place];
  return sameFrom(1, 1) || sameFrom(1, 0) || sameFrom(0, 1) || (isSwap && sameFrom(2, 2));
}

function genesSpeltLike(text) {
  const [wanted, keys] = [folded(text), keysOfGenes()];
  const found = rowsOf(genes).filter((gene) => keys[gene].some((key) => differBySlip(key, wanted)));
  return d3.sort(found, (gene) => -degreeOf(gene));
}

/** A word of the condition must start so, which keeps W2 from finding BW25113. */
function findConditions(text) {
  const words = (name) =>
    ` ${folded(name)
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim()}`;
  const wanted = words(text);
  if (wanted === " ") return [];
  return rowsOf(conditions).filter((row) => words(conditionTitle(row)).includes(wanted));
}

const conditionTitle = (row) => conditions.name[row].replace(/^(in|where) /, "");

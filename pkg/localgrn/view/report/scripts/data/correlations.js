// How tracks go with a column of the sheet, for a page that holds no tests.

/** A track's r with an amount, or with each value against the others. Two values give one. */
function correlationsWith(column, track) {
  const known = [...track.drawn].filter((sample) => column.values[sample] !== null && track.has(sample));
  const centred = (valueOf) => {
    const mean = d3.mean(known, valueOf);
    return known.map((sample) => valueOf(sample) - mean);
  };
  const lengthOf = (values) => Math.sqrt(d3.sum(values, (value) => value * value));
  const levels = centred((sample) => track.values[sample]);
  const length = lengthOf(levels);
  if (column.isAmount) {
    const amounts = centred((sample) => column.values[sample]);
    const product = d3.sum(amounts, (amount, place) => amount * levels[place]);
    return [{ value: column.title, r: product / (length * lengthOf(amounts)) }];
  }
  const groups = d3.groups(d3.range(known.length), (place) => cellText(column, known[place]));
  return (groups.length === 2 ? groups.slice(1) : groups)
    .filter(([, places]) => places.length > 1 && places.length < known.length - 1)
    .map(([value, places]) => ({
      value,
      r:
        d3.sum(places, (place) => levels[place]) /
        (length * Math.sqrt(places.length * (1 - places.length / known.length))),
    }));
}

/** `tracks` are pairs of a name and a track's number. The strongest come first. */
async function correlationsOf(tracks, column) {
  const each = await Promise.all(
    tracks.map(async ([row, number]) =>
      correlationsWith(column, await trackOf(number)).map((one) => ({ row, ...one })),
    ),
  );
  const found = each.flat().filter(({ r }) => Number.isFinite(r));
  return d3.sort(found, ({ r }) => -Math.abs(r));
}

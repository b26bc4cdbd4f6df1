// The sample sheet's columns, as choices, colours and table columns.

const sheetColumn = (title) => samples.columns.find((column) => column.title === title);
const sheetOptions = () => samples.columns.map(({ title }) => [title, clipped(title, 50)]);
const colourIn = (column, sample) => inkFor(column.colours[column.codes[sample]]);

function sheetKey(column) {
  return column.names.map((name, code) => ({
    colour: inkFor(column.colours[code]),
    label: `${column.title}: ${name}`,
  }));
}

function cellText(column, sample) {
  const value = column.values[sample];
  return typeof value === "number" ? String(+value.toPrecision(6)) : (value ?? "");
}

function describeSample(sample, column) {
  return samples.names[sample] + (column ? `\n${column.title}: ${cellText(column, sample) || "no value"}` : "");
}

function sampleColumns() {
  const ofSheet = (column) => {
    const isNumber = column.values.some((value) => typeof value === "number");
    const value = (sample) => column.values[sample] ?? (isNumber ? NaN : "");
    return { title: column.title, value, cell: (sample) => cellText(column, sample), isNumber };
  };
  const help = `Its name.${samples.columns.length ? " The last columns are your sample sheet's." : ""}`;
  const numbers =
    samples.numbers && numberColumn("Number", "Its place in the expression table.", samples.numbers.map(Number));
  return present([textColumn(capitalised(UNIT), help, samples.names), numbers, samples.columns.map(ofSheet)]);
}

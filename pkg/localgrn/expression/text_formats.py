"""Text matrices: plain tables, and the two formats that say more about themselves, GEO's and GCT."""

import re
from collections.abc import Iterator
from itertools import islice

from localgrn.errors import InputError, some
from localgrn.expression import limits, names
from localgrn.expression.cells import NumberReader
from localgrn.expression.layout import Layout, find_layout
from localgrn.expression.records import Record, Records, filled_width
from localgrn.expression.sources import Source
from localgrn.expression.tables import Table, read_table


def read_text(source: Source, na: list[str | float], id_column: str | None) -> Table:
    records = Records(source)
    # A workbook's numbers were written with points just now, so they are never in doubt.
    numbers = NumberReader(records.separator, na, "." if source.kind == "workbook" else None)
    first = records.cells(records.head[0])
    if first[0] in ("#1.2", "#1.3") and filled_width(first) == 1:
        return _read_gct(source, records, numbers)
    if first[0].startswith(("!Series_", "!Sample_", "!series_matrix_table_begin")):
        return _read_geo(source, records, numbers)
    if first[0].startswith(("^DATABASE", "^SERIES", "^DATASET", "^SAMPLE")):
        raise InputError(f"{source.name} is a GEO SOFT file. Download the series matrix file instead.")
    return read_table(source, records, find_layout(records, numbers, id_column), numbers)


def _fixed_layout(header: list[str], labels: int, name: str) -> Layout:
    width = filled_width(header)
    if width <= labels:
        raise InputError(f"{name}: the table's header names no samples. Copy or download the file again.")
    return Layout(header[:width], width, list(range(labels, width)), list(range(labels)), 0)


def _read_gct(source: Source, records: Records, numbers: NumberReader) -> Table:
    rest = iter(records)
    top = [records.cells(record) for record in islice(rest, 3)]
    sizes = " ".join(top[1]).split() if len(top) == 3 else []
    if len(sizes) not in (2, 4) or not all(re.fullmatch("[0-9]{1,18}", size) for size in sizes):
        raise InputError(f"{source.name}, line 2: a GCT file gives its numbers of rows and columns here.")
    rows, columns, row_traits, column_traits = [*map(int, sizes), 1, 0][:4]
    limits.check_shape(source.name, rows, columns)
    limits.check_shape(source.name, column_traits, columns)
    layout = _fixed_layout(top[2], 1 + row_traits, source.name)
    traits = [records.cells(record) + [""] * layout.width for record in islice(rest, column_traits)]
    records.restart(rest)
    table = read_table(source, records, layout, numbers)
    if table.values.shape != (rows, columns):
        raise InputError(
            f"{source.name}: line 2 promises {rows:,} rows and {columns:,} samples, but the table has "
            f"{len(table.values):,} and {len(layout.values):,}. If the file is whole, correct line 2."
        )
    # cmapPy writes -666 for a gap in the annotations.
    table.column_traits = {
        row[0]: ["" if row[j] == "-666" else row[j] for j in layout.values] for row in traits
    }
    table.genes_in = "rows"
    return table


def _read_geo(source: Source, records: Records, numbers: NumberReader) -> Table:
    rest = iter(records)
    facts = []
    for record in islice(rest, 100_000):
        if record.text.startswith("!series_matrix_table_begin"):
            break
        facts.append(records.cells(record))
    records.restart(_until_table_end(rest, source.name))
    if len(records.head) < 2:
        files = [row[1] for row in facts if row[0] == "!Series_supplementary_file" and len(row) > 1]
        raise InputError(
            f"{source.name} is a GEO series whose table is empty, as with most RNA-seq. Download the counts "
            f"from its supplementary files{': ' + some(files) if files else ''}"
        )
    layout = _fixed_layout(records.cells(records.head[0]), 1, source.name)
    layout.start = 1
    table = read_table(source, records, layout, numbers)
    table.column_traits = _geo_traits(facts, len(layout.values))
    table.genes_in = "rows"
    return table


def _until_table_end(records: Iterator[Record], name: str) -> Iterator[Record]:
    for record in records:
        if record.text.startswith("!series_matrix_table_end"):
            return
        yield record
    raise InputError(f"{name} is cut short: it has no !series_matrix_table_end. Download it again.")


def _geo_traits(facts: list[list[str]], samples: int) -> dict[str, list[str]]:
    """Give each characteristic its own column. GEO shifts them between lines when a sample lacks one."""
    traits: dict[str, list[str]] = {}
    for key, *cells in facts:
        if not key.startswith("!Sample_") or len(cells) < samples:
            continue
        key, cells = key.removeprefix("!Sample_").removesuffix("_ch1"), cells[:samples]
        if key.startswith("characteristics") and all(":" in cell for cell in cells if cell):
            channel = key.removeprefix("characteristics")
            for i, (trait, colon, value) in enumerate(cell.partition(":") for cell in cells):
                if colon:
                    traits.setdefault(trait.strip() + channel, [""] * samples)[i] = value.strip()
        elif len(set(cells)) > 1:
            traits[names.made_unique([*traits, key])[-1]] = cells
    return traits

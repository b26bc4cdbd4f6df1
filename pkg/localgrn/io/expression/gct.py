"""GCT 1.2 and 1.3."""

import re
from itertools import islice

from localgrn.core import limits
from localgrn.core.errors import InputError
from localgrn.core.settings import ReadingOptions
from localgrn.io.expression.laid_out import LaidOut
from localgrn.io.expression.layout import fixed_layout
from localgrn.io.expression.text_table import read_table
from localgrn.io.tables.cells import NumberReader
from localgrn.io.tables.records import Records
from localgrn.io.tables.sources import Source


def read_gct(source: Source, records: Records, numbers: NumberReader, reading: ReadingOptions) -> LaidOut:
    rest = iter(records)
    top = [records.cells(record) for record in islice(rest, 3)]
    sizes = " ".join(top[1]).split() if len(top) == 3 else []
    if len(sizes) not in (2, 4) or not all(re.fullmatch("[0-9]{1,18}", size) for size in sizes):
        raise InputError(f"{source.name}, line 2: a GCT file gives its numbers of rows and columns here.")
    rows, columns, row_traits, column_traits = [*map(int, sizes), 1, 0][:4]
    limits.check_shape(source.name, rows, columns)
    limits.check_shape(source.name, column_traits, columns)
    layout = fixed_layout(top[2], 1 + row_traits, source.name, reading)
    traits = [records.cells(record) + [""] * layout.width for record in islice(rest, column_traits)]
    records.restart(rest)
    table = read_table(source, records, layout, numbers)
    if (len(table.values), width := layout.width - 1 - row_traits) != (rows, columns):
        raise InputError(
            f"{source.name}: line 2 promises {rows:,} rows and {columns:,} samples, but the table has "
            f"{len(table.values):,} and {width:,}. If the file is whole, correct line 2."
        )
    # cmapPy writes -666 for a gap in the annotations.
    table.column_traits = {row[0]: ["" if cell == "-666" else cell for cell in row] for row in traits}
    table.genes_in = "rows"
    return table

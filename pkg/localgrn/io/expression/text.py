"""Text matrices: tells plain tables from the formats that say more about themselves."""

from localgrn.core.errors import InputError
from localgrn.core.settings import SEPARATORS, ReadingOptions
from localgrn.io.expression.gct import read_gct
from localgrn.io.expression.geo import read_geo
from localgrn.io.expression.laid_out import LaidOut
from localgrn.io.expression.layout import find_layout
from localgrn.io.expression.text_table import read_table
from localgrn.io.tables.cells import NumberReader
from localgrn.io.tables.records import Records, filled_width
from localgrn.io.tables.sources import Source


def read_text(source: Source, reading: ReadingOptions) -> LaidOut:
    separator = SEPARATORS.get(str(reading.sep).lower(), "\t" if reading.sep == r"\t" else reading.sep)
    if separator is not None and (len(str(separator)) != 1 or separator in '"\r\n'):
        raise InputError(
            f"`sep=` must be one character, or one of {', '.join(SEPARATORS)}, not {reading.sep!r}."
        )
    records = Records(source, separator)
    # A workbook's numbers were written with points just now, so they are never in doubt.
    numbers = (
        NumberReader(na=reading.na, mark=".")
        if source.kind == "workbook"
        else NumberReader.of(reading, records.separator)
    )
    first = records.cells(records.head[0])
    if first[0] in ("#1.2", "#1.3") and filled_width(first) == 1:
        return read_gct(source, records, numbers, reading)
    if first[0].startswith(("!Series_", "!Sample_", "!series_matrix_table_begin")):
        return read_geo(source, records, numbers, reading)
    if first[0].startswith(("^DATABASE", "^SERIES", "^DATASET", "^SAMPLE")):
        raise InputError(f"{source.name} is a GEO SOFT file. Download the series matrix file instead.")
    return read_table(source, records, find_layout(records, numbers, reading), numbers)

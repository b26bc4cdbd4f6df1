"""GEO's series matrix files."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from localgrn.core.errors import InputError, some
from localgrn.core.settings import ReadingOptions
from localgrn.io.expression.laid_out import LaidOut
from localgrn.io.expression.layout import fixed_layout
from localgrn.io.expression.text_table import read_table
from localgrn.io.tables import names
from localgrn.io.tables.cells import NumberReader
from localgrn.io.tables.records import Record, Records
from localgrn.io.tables.sources import Source


def read_geo(source: Source, records: Records, numbers: NumberReader, reading: ReadingOptions) -> LaidOut:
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
    layout = fixed_layout(records.cells(records.head[0]), 1, source.name, reading)
    layout.start = 1
    table = read_table(source, records, layout, numbers)
    table.column_traits = {
        title: ["", *cells] for title, cells in _geo_traits(facts, layout.width - 1).items()
    }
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
    uses: Counter[tuple[str, int]] = Counter()
    for key, *cells in facts:
        if not key.startswith("!Sample_") or len(cells) < samples:
            continue
        key, cells = key.removeprefix("!Sample_").removesuffix("_ch1"), cells[:samples]
        if key.startswith("characteristics") and all(":" in cell for cell in cells if cell):
            channel = key.removeprefix("characteristics")
            for i, (trait, colon, value) in enumerate(cell.partition(":") for cell in cells):
                if colon:
                    title = trait.strip() + channel
                    uses[title, i] += 1  # A sample may have a characteristic twice.
                    title += f".{uses[title, i] - 1}" * (uses[title, i] > 1)
                    traits.setdefault(title, [""] * samples)[i] = value.strip()
        elif len(set(cells)) > 1:
            traits[names.made_unique([*traits, key])[-1]] = cells
    return traits

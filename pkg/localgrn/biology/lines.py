"""Lines of the annotation formats that are not tables: OBO, GAF, GMT, GFF3 and FASTA."""

from collections.abc import Iterator
from contextlib import contextmanager

from localgrn.expression.sources import open_source
from localgrn.files import PathLike

MOST_BYTES = 20_000_000_000  # room for the genome of wheat


@contextmanager
def open_text(path: PathLike) -> Iterator[Iterator[str]]:
    """Give the lines with their ends, as the format libraries expect."""
    with open_source(path, most_bytes=MOST_BYTES) as source:
        yield (line + "\n" for line in source.lines)

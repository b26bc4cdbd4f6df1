"""Gene sets, as GMT."""

from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.io.tables.sources import open_text


def read_gmt(source: PathLike) -> tuple[dict[str, str], list[tuple[str, str]]]:
    """Give each set's description, and each gene with a set that holds it."""
    names: dict[str, str] = {}
    pairs: list[tuple[str, str]] = []
    with open_text(source) as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            cells = [cell.strip() for cell in line.split("\t")]
            if len(cells) < 2 or cells[0] in names:
                fault = f"repeats the set {cells[0]}" if cells[0] in names else "has no tab"
                raise InputError(
                    f"Line {number} of {source} {fault}. A GMT file has one set a line: its own name, a "
                    "description and the genes, separated by tabs."
                )
            names[cells[0]] = cells[1]
            pairs += [(gene, cells[0]) for gene in cells[2:] if gene]
    return names, pairs

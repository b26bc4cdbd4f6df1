"""The sizes past which input is refused."""

from localgrn.core.errors import InputError

MOST_IDS = 1_000_000
"""Genes, and likewise samples."""
MOST_VALUES = 2_000_000_000
"""Genes x samples in a dense matrix, or stored values in a sparse one."""
MOST_SPARSE_CELLS = 20_000_000_000
MOST_BYTES = 20_000_000_000
"""A matrix file, once unpacked."""
MOST_SMALL_BYTES = 2_000_000_000
"""A list, a sample sheet or a workbook, once unpacked."""
MOST_LINE_CHARACTERS = 50_000_000
MOST_WORKBOOK_CELLS = 100_000_000
FEWEST_SAMPLES = 5


def check_shape(name: str, rows: int, columns: int, *, values: int | None = None) -> None:
    """Refuse a matrix that is too large. `values` counts those stored, if not all are."""
    stored = rows * columns if values is None else values
    if max(rows, columns) > MOST_IDS or stored > MOST_VALUES or rows * columns > MOST_SPARSE_CELLS:
        raise InputError(
            f"{name}: a matrix of {rows:,} x {columns:,} is past the limits of {MOST_IDS:,} genes or samples "
            f"and {MOST_VALUES:,} values ({MOST_SPARSE_CELLS:,} if sparse). Take a subset first."
        )


def check_bytes(name: str, size: float, most: int) -> None:
    if size > most:
        raise InputError(
            f"{name} comes to about {size / 1e9:,.1f} GB unpacked, past the limit of {most / 1e9:g} GB. "
            "Take a subset first."
        )


SHORTEST_PROMOTER = 8
"""MEME refuses shorter sequences."""

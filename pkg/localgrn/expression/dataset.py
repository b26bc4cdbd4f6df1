"""The checked, transformed matrix that every method starts from."""

from dataclasses import dataclass, field

import pandas as pd

from localgrn.arrays import Floats, Ints


@dataclass(frozen=True)
class Dataset:
    """Genes are sorted by id and samples by content, unless the input order was asked for."""

    values: Floats
    """Genes x samples, float64, C order. NaN marks a gap. No gene is constant."""
    genes: list[str]
    samples: list[str]
    positions: Ints
    """Where each sample stood in the input (after averaging replicates): argsort gives the user's order."""
    batches: Ints
    """Each sample's group, numbered from 0 in order of appearance. Shuffles stay within a group."""
    regulators: Ints | None = None
    """Sorted rows of `values` that may be a source. None: all."""
    sheet: pd.DataFrame | None = None
    """The sample sheet, one row for each of `samples`. Columns hold floats or text, with NaN for gaps."""
    transform: str = "none"
    """The transform that was applied; never "auto"."""
    dropped: dict[str, str] = field(default_factory=dict)
    """Each dropped gene, with its reason."""
    notes: list[str] = field(default_factory=list)
    """Sentences for the summary: what was done to the data, and what the user should look at."""
    shape_read: tuple[int, int] = (0, 0)
    """Genes and samples in the input."""
    checksum: str = ""
    """SHA-256 of the input's ids and values, whatever their order."""
    noiseless: Floats | None = None
    """For sparse counts, when asked for: `values` without their random part. Their spread follows each sample's
    depth, so only a plain correlation may use them, and `batches` then also holds bands of depth. Not stored."""

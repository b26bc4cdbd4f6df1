"""Recognising single cells, and the form that their values have."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from localgrn.core.arrays import Floats, Ints
from localgrn.core.table import spans
from localgrn.io.expression.matrix import indexable, is_sparse
from localgrn.prepare.blocks import View, survey
from localgrn.prepare.floors import genes_detected
from localgrn.prepare.recognition import ValueKind, count_kind, recognise
from localgrn.prepare.recovery import recover_counts
from localgrn.prepare.screening import read_values

FEWEST_CELLS = 100
_FEWEST_GENES, _FEWEST_IF_DEEP = 20, 100
_PROBED_CELLS, _VALUES_AT_ONCE = 200, 2_000_000
_LEAST_FLOORED = 0.1
_DROPOUTS = 0.03
"""Three genes in four are missed in this share of deeply read cells. In bulk, more than a quarter never are."""
_LARGEST = 1e30
_LOG_BASES = (1.0, float(np.log(2)), float(np.log(10)), 0.0)


@dataclass(frozen=True)
class Stored:
    values: Any
    """Genes x cells, in compressed columns. It may be the caller's, so it is never written."""
    form: str
    """What the values were, to follow "The values look like"."""
    are_counts: bool = True
    is_deep: bool = False
    """Most zeros are dropouts rather than a lack of reads, so depth is the number of genes that a cell shows."""
    are_logs: bool = False
    """They are used as they are."""
    log_base: float | None = None
    """For normalised counts: the logarithm of their base, or 0 if they are not logged."""

    def of(self, cells: Ints) -> Any:
        """Cells x genes in compressed rows, with any counts recovered."""
        part = self.values[:, cells].T.astype(np.float32, copy=False)
        part.sum_duplicates()
        part.eliminate_zeros()
        if self.log_base is not None:
            levels = np.expm1(part.data * np.float32(self.log_base)) if self.log_base else part.data
            sizes = np.diff(part.indptr)
            # A cell's lowest level above 0 is one read.
            units = np.minimum.reduceat(levels, part.indptr[:-1][sizes > 0])
            part.data = np.rint(levels / units.repeat(sizes[sizes > 0]))
        return part


def as_cells(values: Any, chosen: Ints, transform: str) -> Stored | None:
    """The values, if the `chosen` samples are single cells with no gaps."""
    if transform not in ("auto", "counts") or values.shape[0] < _FEWEST_GENES or len(chosen) < FEWEST_CELLS:
        return None
    values = indexable(values)
    probed = chosen[np.linspace(0, len(chosen) - 1, min(len(chosen), _PROBED_CELLS)).astype(np.int64)]
    probe = View.of(values[:, probed])
    seen = survey(probe)
    if (seen.observed < len(probed)).any() or not np.abs([seen.low, seen.high]).max() < _LARGEST:
        return None
    floored = sum(np.count_nonzero(block == seen.low[rows, None]) for rows, block in probe.blocks())
    if floored < _LEAST_FLOORED * seen.observed.sum():
        return None
    if seen.low.min() < 0:
        return _recovered(values, chosen) if transform == "auto" else None
    screened = read_values(probe, seen) if transform == "auto" else None
    if screened is None or screened.is_counts:
        kind = count_kind(seen if screened is None else screened.seen)
    elif screened.notes:  # Its zeros are gaps.
        return None
    else:
        kind = recognise(probe, seen)
    if kind is not ValueKind.SPARSE_COUNTS:
        if not _has_dropouts(probe, seen.nonzero / len(probed)):
            return None
        are_logs = kind is ValueKind.OTHER or float(seen.high.max()) < 30
        are_counts = kind is ValueKind.BULK_COUNTS and not (are_logs or (screened and screened.is_counts))
        form = "logs" if are_logs else "counts" if are_counts else "normalised levels"
        return _checked(
            Stored(_compressed(values), f"{form} of deeply read cells", are_counts, True, are_logs)
        )
    if screened is None or not screened.is_counts:
        return _checked(Stored(_compressed(values), "sparse counts"))
    compressed, counts = _compressed(values), screened.view.dense()
    with np.errstate(over="ignore", invalid="ignore"):
        for base in _LOG_BASES:
            tried = Stored(compressed, f"{'logged, ' * bool(base)}normalised sparse counts", log_base=base)
            if np.isclose(tried.of(probed).toarray().T, counts, rtol=0.02).all():
                return _checked(tried)
    return _recovered(values, chosen)


def _has_dropouts(probe: View, shares: Floats) -> bool:
    shown = shares[shares > 0.2]
    return bool(
        len(shown) >= _FEWEST_IF_DEEP
        and np.quantile(shown, 0.75) <= 1 - _DROPOUTS
        and genes_detected(probe, survey(probe)) is not None
    )


def _compressed(values: Any) -> Any:
    from scipy import sparse

    if is_sparse(values):
        return sparse.csc_array(values)
    with np.errstate(over="ignore"):
        blocks = spans(0, values.shape[1], _VALUES_AT_ONCE // len(values) + 1)
        return sparse.hstack(
            [sparse.csc_array(values[:, cells].astype(np.float32)) for cells in blocks], "csc"
        )


def _checked(stored: Stored) -> Stored | None:
    numbers = stored.values.data
    return stored if numbers.min(initial=0) >= 0 and float(numbers.max(initial=0)) < _LARGEST else None


def _recovered(values: Any, chosen: Ints) -> Stored | None:
    """For scaled values and small panels, whose counts show only in the whole table."""
    from scipy import sparse

    whole = View.of(values)
    if (found := recover_counts(whole)) is None:
        return None
    if (
        count_kind(survey(found.view.of_samples(chosen[:: len(chosen) // 1000 + 1])))
        is not ValueKind.SPARSE_COUNTS
    ):
        return None
    blocks = [sparse.csr_array(block.astype(np.float32)) for _, block in found.view.blocks()]
    return _checked(Stored(sparse.vstack(blocks).tocsc(), found.form.replace("counts", "sparse counts")))

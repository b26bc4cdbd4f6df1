"""The time and memory of a run, from the data's shape alone, before anything large is allocated."""

from typing import NamedTuple

from localgrn.core.dataset import Shape
from localgrn.core.errors import InputError
from localgrn.core.pairs import count_pairs
from localgrn.core.settings import PER_GENE
from localgrn.engine.machine import usable_memory
from localgrn.engine.progress import memory
from localgrn.methods.base import Cost

_BASE_BYTES, _BYTES_PER_VALUE, _BYTES_PER_KEPT_PAIR = 220 << 20, 50, 200


class Plan(NamedTuple):
    n_pairs: int
    core_seconds: float
    """For the real scores. It is rough, since it knows nothing of the processor."""
    size: int
    """The peak of memory, in bytes."""


def plan_run(cost: Cost, shape: Shape, ordered: bool, per_gene: int | None) -> Plan:
    """Refuses a run that cannot fit in memory."""
    n_pairs = count_pairs(shape.n_genes, shape.n_sources, ordered)
    kept = int(min(n_pairs, cost.most_pairs, shape.n_genes * per_gene if per_gene else n_pairs))
    size = _BASE_BYTES + _BYTES_PER_VALUE * shape.n_genes * shape.n_samples + cost.extra_bytes
    size += shape.stored_bytes
    size += kept * _BYTES_PER_KEPT_PAIR
    if size > usable_memory():
        cures = "narrow the genes with `top_variable=` or `genes=`, or give `regulators=`"
        if per_gene is None:
            cures = f"limit the edges with `per_gene={PER_GENE}` (without `keep_all=True`), {cures}"
        raise InputError(
            f"Scoring {n_pairs:,} pairs and keeping {kept:,} needs about {memory(size)} of memory, and there is "
            f"{memory(usable_memory())}. You can {cures}."
        )
    return Plan(n_pairs, n_pairs * cost.pair_seconds + cost.setup_seconds, size)

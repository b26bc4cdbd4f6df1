"""What a result stores of where its edges hold."""

from dataclasses import dataclass

import numpy as np

from localgrn.core.arrays import Array, Floats, Ints
from localgrn.core.table import Table

GLOBAL, LOCAL, REVERSING, BETWEEN, UNCLEAR = range(5)
"""Places in `settings.PATTERNS`."""
CHANGES = ("gained", "lost", "reversed", "stronger", "weaker")
"""What rewiring says of an edge."""
UNKNOWN = -1
"""The pattern of a pair whose context has not been sought."""
UNDIVIDED, CONTRAST, REGION, MIXTURE, PARTITION = range(5)
"""What divides an edge's samples: nothing, two sides that all edges share, a region of the target's tree, the
pair's own mixture, or shared groups of any number."""
TWO_LINES, TWO_CLUSTERS = range(2)
"""The divisions of a mixture."""
THROUGHOUT, TOO_FEW, NOT_SEEN, FEW_CARRY_IT, MAY_DIFFER, UNSEEN_ON_A_SIDE = range(6)
MAY_BE_BETWEEN, ONLY_BETWEEN, OPPOSITE_INSIDE = range(6, 9)
"""What is found of an edge that is neither local nor reversing."""
CONTEXT_FDR = 0.05
FEWEST_IN_CONTEXT = 10.0
LEAST_R = 0.25
"""A context needs a correlation this strong, and this far from that of the other samples."""
LEAST_SHOWN = 0.2
"""An edge can hold in a group of single cells only if this share of them has each of its genes."""
VISIBLE = 1.96
"""The z-score at which a group that is already chosen has a sign."""


def smallest_context(n_samples: float) -> float:
    return max(FEWEST_IN_CONTEXT, 0.04 * n_samples)


def visible_signs(r: Floats, sizes: Ints) -> Ints:
    """The sign that each correlation shows by itself, or 0."""
    return np.asarray(
        np.sign(r)
        * (np.abs(r) >= np.maximum(np.tanh(VISIBLE / np.sqrt(np.maximum(sizes - 3, 1e-9))), LEAST_R / 2)),
        np.int64,
    )


@dataclass(frozen=True)
class EdgeContexts(Table):
    """Where each pair holds. Results of 0.2.0 have the first four columns alone, and their patterns are untested."""

    pattern: Ints
    n_samples: Ints
    pearson_r: Floats
    context: Array
    pearson_q: Floats | None = None
    """The q-value of `pearson_r` in a run of Pearson's correlation."""
    context_q: Floats | None = None
    context_sign: Ints | None = None
    """That of the samples in which the pair holds. 0 leaves the method's sign."""
    finding: Ints | None = None
    basis: Ints | None = None
    division: Ints | None = None
    """Which one of that basis, counted from 1. It is negative if the second side leads."""

    def codes(self, row: int) -> list[int]:
        """A tested row's pattern, sign, finding, basis and division."""
        columns = self.pattern, self.context_sign, self.finding, self.basis, self.division
        return [int(np.asarray(column)[row]) for column in columns]


@dataclass(frozen=True)
class Groupings(Table):
    """Groups of samples that the expression itself shows. A sample is in one if its score is above the threshold."""

    markers: Ints
    """Groupings x markers, the best first."""
    weights: Floats
    """Of the standardised markers in the score. 0 past the last."""
    thresholds: Floats
    separation: Floats
    """The distance between the two sides, in their standard deviations."""

"""The record of a method: all that the other layers need to know of it. Imports nothing heavy."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from localgrn.core.options import OptionGroup


class Test(StrEnum):
    """What decides which pairs are edges. The values are those of the stored format."""

    SHUFFLES = "shuffles"
    """A permutation false discovery rate."""
    ADJUSTED_P = "q_value"
    """The method's own `Pairs.q_value`, against the false discovery rate."""
    FIXED = "fixed"
    """The method's own `Pairs.passed`."""


@dataclass(frozen=True, kw_only=True)
class MethodOptions(OptionGroup):
    """A method's own options."""

    def adapt(self, record: MethodRecord) -> MethodRecord:
        """The record of the variant that these options choose."""
        return record


@dataclass(frozen=True)
class MethodRecord:
    name: str
    title: str
    implementation: str
    """Its `Scorer`, as "module:class" under `localgrn.methods`. It is imported on first use."""
    score: str = ""
    """What the score is, to follow "The score is"."""
    options: type[MethodOptions] = MethodOptions
    papers: tuple[str, ...] = ()
    origin: str = ""
    """How it differs from those papers' methods, as a sentence without its full stop."""
    tested: str = ""
    """What its q-values test, as a sentence, if not the score."""
    in_time: str = ""
    """Its `Scorer` for data with `courses`. By default the usual one is given their innovations."""
    takes_steps: bool = False
    """It orders the levels in time by itself, so it is not given their innovations."""
    directed: bool = False
    """It scores a pair in each direction."""
    direct: bool = False
    """Its cut keeps only `Pairs.direct`."""
    signed: bool = True
    """It gives the edges' signs. Otherwise they are those of the correlations."""
    contexts: bool = False
    """Its edges get a pattern and a context."""
    compares: bool = False
    """Its edges are differences between the groups that its option `by` names."""
    noiseless: bool = False
    """It uses `Dataset.noiseless`."""
    of_cells: bool = False
    """It goes through all of `Dataset.cells`."""
    test: Test = Test.SHUFFLES
    adjustment: str = "Yekutieli"
    """Whose procedure, with Benjamini, gives its own q-values."""
    rule: str = ""
    """A fixed test, as a sentence. Options in braces are filled in."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    """Its own defaults for `RunOptions`."""
    input_order: bool = False
    """It takes genes and samples in the input's order."""
    published: bool = False
    slow: bool = False
    """It takes minutes for a hundred genes."""
    if_nothing_scored: str = "No pair could be scored. Check that the genes share enough observed samples."

    def configured(self, options: MethodOptions) -> MethodRecord:
        record = options.adapt(self)
        return replace(record, rule=record.rule.format(**options.values()))

    def as_published(self) -> MethodRecord:
        """A paper's procedure neither limits, transforms nor uses times, and depends on the input's order."""
        defaults = {"per_gene": None, "transform": "none", "time": "none"}
        return replace(self, published=True, input_order=True, defaults=defaults)

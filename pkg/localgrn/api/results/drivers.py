"""The table of drivers, with its heat map."""

from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from localgrn.analysis.traits import FDR

if TYPE_CHECKING:
    from matplotlib.figure import Figure

REGULATORS_DRAWN = 30


class Drivers(pd.DataFrame):
    """A DataFrame whose `plot` draws the heat map. Any table that is made from it is a plain one.

    Attributes
    ----------
    activity : DataFrame
        Samples x regulators.
    trait : Series
        Each sample's value in the column that was tested.

    Examples
    --------
    >>> import localgrn as lg
    >>> made = lg.simulate(60, 100, conditional=0.3)
    >>> found = lg.drivers(made.expression, made.truth, samples=made.samples, by="treatment")
    >>> found.activity.shape[0], found.trait.name
    (100, 'treatment')
    """

    _metadata: ClassVar[list[str]] = ["activity", "trait"]
    activity: pd.DataFrame
    trait: "pd.Series[Any]"

    def plot(self) -> "Figure":  # type: ignore[override]
        """Draw the activity of the 30 strongest regulators in each sample, with the samples in order of their value.

        Returns
        -------
        matplotlib.figure.Figure
            It is not registered with pyplot.

        Examples
        --------
        >>> import localgrn as lg
        >>> made = lg.simulate(60, 100, conditional=0.3)
        >>> lg.drivers(made.expression, made.truth, samples=made.samples, by="treatment").plot().savefig("a.png")
        """
        from localgrn.view.trait_figures import activity_map

        return activity_map(self, self.activity, self.trait, REGULATORS_DRAWN, FDR)

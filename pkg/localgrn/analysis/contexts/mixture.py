"""A pair's Gaussian mixture in the data's own units: its density, and one gene from the other."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from localgrn.core.arrays import Floats
from localgrn.core.errors import InputError


def component_densities(mixtures: Floats, x: Floats, y: Floats) -> Floats:
    """Each component's density times its size, on a new last axis. The rest broadcasts against x and y."""
    size, mean_x, mean_y, xx, xy, yy = np.moveaxis(mixtures, -1, 0)
    dx, dy = x[..., None] - mean_x, y[..., None] - mean_y
    determinant = np.where(size > 0, xx * yy - xy * xy, 1.0)
    distance = (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / determinant
    return np.asarray(size * np.exp(-distance / 2) / (2 * np.pi * np.sqrt(determinant)))


@dataclass(frozen=True, repr=False)
class Mixture:
    """A pair's Gaussian mixture, from `Explanation.mixture`.

    Attributes
    ----------
    genes : tuple of str
        The two genes, x and y.
    components : ndarray
        A row for each: its weight, the two means, and the covariance's xx, xy and yy.

    References
    ----------
    .. [1] Zhang et al. (2012), PLoS ONE 7(7):e40918.

    Examples
    --------
    >>> import localgrn as lg
    >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
    >>> why = net.explain(net.edges["source"][0], net.edges["target"][0])
    >>> round(float(why.mixture.components[:, 0].sum()), 9)
    1.0
    """

    genes: tuple[str, str]
    components: Floats

    def __repr__(self) -> str:
        return f"<Mixture of {len(self.components)} Gaussians for {self.genes[0]} and {self.genes[1]}>"

    def predict(self, values: Any, given: str | None = None) -> "pd.Series[float]":
        """Give one gene's expected level from the other's.

        Parameters
        ----------
        values : numbers, Series or DataFrame
            The known gene's levels, on the scale that the network saw. A frame has samples in rows.
        given : str, optional
            The gene that is known. By default the one that `values` names, or else the first.

        Returns
        -------
        Series
            A level for each sample.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> why = net.explain(net.edges["source"][0], net.edges["target"][0])
        >>> why.mixture.predict([8.0], given=why.target).name == why.source
        True
        """
        if isinstance(values, pd.DataFrame):
            values = values.rename(columns=str)
            wanted = self.genes if given is None else (str(given),)
            if not (present := [gene for gene in wanted if gene in values.columns]):
                raise InputError(
                    f"The new samples need a column for {' or '.join(wanted)}. Give samples in rows."
                )
            values = values[present[0]]
        if given is None:
            name = str(getattr(values, "name", None))
            given = name if name in self.genes else self.genes[0]
        if str(given) not in self.genes:
            raise InputError(
                f"The gene that is given is {given}, but must be {self.genes[0]} or {self.genes[1]}."
            )
        try:
            known = pd.Series(values).astype(float)
        except (TypeError, ValueError) as error:
            raise InputError(f"The new samples must hold one number each: {error}.") from error
        mixture = self if str(given) == self.genes[0] else swapped(self)
        weight, mean_x, mean_y, xx, xy, _ = mixture.components.T
        dx = known.where(np.isfinite(known)).to_numpy()[:, None] - mean_x
        logs = np.log(weight / np.sqrt(xx)) - dx * dx / (2 * xx)
        shares = np.exp(logs - logs.max(axis=1, keepdims=True))
        expected = (shares * (mean_y + xy / xx * dx)).sum(axis=1) / shares.sum(axis=1)
        return pd.Series(expected, known.index, name=mixture.genes[1])


def swapped(mixture: Mixture) -> Mixture:
    return Mixture((mixture.genes[1], mixture.genes[0]), mixture.components[:, [0, 2, 1, 5, 4, 3]])

"""Each module's eigengene, and the traits that it goes with (Langfelder and Horvath, 2008)."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import linalg

from localgrn.analysis import traits, traits_in_time
from localgrn.core.arrays import Floats
from localgrn.core.dataset import Dataset
from localgrn.core.groups import is_categorical
from localgrn.engine.significance import benjamini_hochberg
from localgrn.kernels.standard import fill_gaps, standardise

COLUMNS = ["module", "column", "value", "r", "p_value", "q_value"]
_SMALLEST_MEAN_GROUP = 2


def eigengenes_of(data: Dataset, sets: Mapping[int, list[str]]) -> tuple[Floats, "pd.Series[float]"]:
    """Modules x samples, each with variance 1, and each gene's correlation with its own module's.

    An eigengene is the first principal component, turned so that it rises with its genes on average.
    """
    data = data.measured()
    index, found = pd.Index(data.genes), np.empty((len(sets), len(data.samples)))
    memberships: dict[str, float] = {}
    for place, genes in enumerate(sets.values()):
        genes = [gene for gene in genes if gene in index]  # A prior's regulator may not have been measured.
        if not genes:
            found[place] = 0
            continue
        values = standardise(fill_gaps(data.values[index.get_indexer(pd.Index(genes))]))
        axis = standardise(_first_component(values)[None])[0]
        r = values @ axis / len(axis)
        # Where as many fall as rise, the best connected gene decides.
        side = -1 if r.sum() + 1e-6 * r[0] < 0 else 1
        found[place] = side * axis
        memberships.update(zip(genes, np.clip(side * r, -1, 1), strict=True))
    return found, pd.Series(memberships, dtype=float)


def _first_component(values: Floats) -> Floats:
    is_wide = values.shape[0] <= values.shape[1]
    products = values @ values.T if is_wide else values.T @ values
    vector = linalg.eigh(products, subset_by_index=[len(products) - 1] * 2)[1][:, 0]
    return np.asarray(vector @ values if is_wide else vector)


def module_traits(
    eigengenes: Floats, data: Dataset, sheet: pd.DataFrame | None, adjusted: Mapping[str, bool]
) -> pd.DataFrame:
    """Test each module against each column of `sheet`, which follows the data's samples. Strongest first."""
    parts = []
    own = pd.DataFrame(index=data.samples) if data.sheet is None else data.sheet
    donors = None if data.donors is None else own[data.donors]
    for title, column in {} if sheet is None or not len(eigengenes) else sheet.items():
        is_factor = is_categorical(column)
        if title in adjusted or (is_factor and column.nunique() * _SMALLEST_MEAN_GROUP > column.count()):
            continue
        design = own[list(adjusted)].assign(**{str(title): column.to_numpy()})
        if (courses := data.courses) is not None:
            scores, design, courses = traits_in_time.once_for_series(eigengenes, design, str(title), courses)
        elif by_donor := traits.once_for_donors(eigengenes, design, str(title), is_factor, donors):
            scores, design = by_donor
        else:
            scores, design = traits.once_for_twins(
                eigengenes, design, str(title), is_factor, traits.twin_sets(data)
            )
        parts += [
            traits_in_time.regress(scores, each, courses).assign(
                module=range(1, len(scores) + 1), column=str(title), value=each.value
            )
            for each in traits.contrasts_of(design[title], is_factor, traits.covariates_of(design, adjusted))
        ]
    if not parts:
        return pd.DataFrame(columns=COLUMNS).astype(
            {"module": int, "r": float, "p_value": float, "q_value": float}
        )
    table = pd.concat(parts, ignore_index=True)
    table["q_value"] = benjamini_hochberg(table["p_value"].to_numpy())
    return table.iloc[np.lexsort((-table["t"].abs(), table["p_value"]))][COLUMNS].reset_index(drop=True)

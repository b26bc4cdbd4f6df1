"""The regulators whose activity goes with a column of the sample sheet."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from localgrn.analysis import traits, traits_in_time
from localgrn.analysis.activity import Activities
from localgrn.analysis.traits import FDR
from localgrn.core.arrays import Floats
from localgrn.core.courses import Courses
from localgrn.core.errors import Caution, InputError, counted, some
from localgrn.engine.significance import benjamini_hochberg
from localgrn.methods.activity import Ridge

COLUMNS = [
    "regulator",
    "value",
    "effect",
    "q_value",
    "p_value",
    "r",
    "targets",
    "specificity",
    "specific_q_value",
]


@dataclass(frozen=True)
class Findings:
    table: pd.DataFrame
    notes: list[str]


def drivers_of(
    found: Activities, title: str, is_factor: bool, adjusted: Mapping[str, bool], courses: Courses | None
) -> Findings:
    assert found.sheet is not None
    if courses is None:
        donors = None if found.donors is None else found.sheet[found.donors]
        by_donor = traits.once_for_donors(found.values, found.sheet, title, is_factor, donors)
        scores, sheet = by_donor or traits.once_for_twins(
            found.values, found.sheet, title, is_factor, found.twins
        )
        notes = _cautions(found, title, len(sheet), by_donor is not None)
    else:
        scores, sheet, courses = traits_in_time.once_for_series(found.values, found.sheet, title, courses)
        notes = [traits_in_time.note_on(sheet, title, courses)]
        notes += _cautions(replace(found, twins=None, of_cells=False), title, len(found.samples), False)
    contrasts = traits.contrasts_of(sheet[title], is_factor, traits.covariates_of(sheet, adjusted))
    specificities = _specificities(found, title, is_factor, adjusted)
    about = {"regulator": found.regulons.names, "targets": np.diff(found.regulons.weights.indptr)}
    parts = []
    for contrast in contrasts:
        tests, (signed, unsigned) = (
            traits_in_time.regress(scores, contrast, courses),
            specificities.get(contrast.value, (0.0, 0.0)),
        )
        specificity = signed * np.sign(tests["effect"]) + unsigned
        parts.append(tests.assign(value=contrast.value, specificity=specificity, **about))
    if not parts:
        raise InputError(_why_untestable(found.sheet[title], is_factor, adjusted))
    table = pd.concat(parts, ignore_index=True)
    table["q_value"] = benjamini_hochberg(table["p_value"].to_numpy())
    table["specific_q_value"] = benjamini_hochberg(
        np.clip(2 * special.ndtr(-table["specificity"].to_numpy()), table["p_value"].to_numpy(), 1)
    )
    labels = traits.labels_of(sheet[title])
    values = sorted(labels.dropna().unique()) if is_factor else []
    if len(values) == 2:
        table.loc[table["effect"] < 0, "value"] = values[0]
        table[["effect", "r"]] = table[["effect", "r"]].abs()
    table = table.iloc[np.lexsort((table["value"], table["regulator"], -table["t"].abs()))]

    if len(values) > 2 and (untested := sorted(set(values) - set(table["value"]))):
        notes.append(f"Not tested, for having one sample or being fixed by `adjust=`: {some(untested)}.")
    table = table[COLUMNS].reset_index(drop=True)
    if (symbols := table["regulator"].map(found.symbols)).notna().any():
        table["regulator_name"] = symbols.fillna(table["regulator"])
    notes += [_how(sheet[title], values), _outcome(table, title)]
    return Findings(table, notes)


def names_in(table: pd.DataFrame) -> "pd.Series[str]":
    """What to call each row's regulator."""
    return table["regulator_name" if "regulator_name" in table else "regulator"]


def _specificities(
    found: Activities, title: str, is_factor: bool, adjusted: Mapping[str, bool]
) -> dict[str, tuple[Floats, Floats]]:
    """How much further each regulator's targets move than as many random genes would, in standard errors.

    It has two parts: signed edges count in their own direction, and the others in either. The weights are the given
    ones, since those learnt would favour whatever moves.
    """
    assert found.sheet is not None
    sheet, weights = found.sheet.iloc[found.fitted_places], found.regulons.weights
    unsigned = weights * found.regulons.unknown
    share = (unsigned * unsigned).sum(axis=1) / (weights * weights).sum(axis=1)
    by_direction, by_size = Ridge(weights - unsigned), Ridge(unsigned)
    deviations = np.nan_to_num(found.fitted - found.scorer.means[:, None], copy=False)
    lengths = np.maximum(np.linalg.norm(deviations, axis=1), 1e-30)
    parts = {}
    for contrast in traits.contrasts_of(sheet[title], is_factor, traits.covariates_of(sheet, adjusted)):
        vector = np.zeros(len(sheet), deviations.dtype)
        vector[contrast.known] = contrast.design[:, 0]
        moves = deviations @ vector / lengths
        parts[contrast.value] = (
            by_direction(_normal_scores(moves)) * np.sqrt(np.maximum(1 - share, 0)),
            by_size(_normal_scores(np.abs(moves))) * np.sqrt(share),
        )
    return parts


def _normal_scores(values: Floats) -> Floats:
    return np.asarray(special.ndtri((pd.Series(values).rank().to_numpy() - 0.5) / len(values)))


def _why_untestable(column: "pd.Series[float]", is_factor: bool, adjusted: Mapping[str, bool]) -> str:
    if adjusted and any(traits.contrasts_of(column, is_factor, np.ones((len(column), 1)))):
        return (
            f"{column.name} cannot be told apart from {some(adjusted)}, so adjusting leaves nothing to test. "
            "Take that out of `adjust=`."
        )
    held = some(f"{value} ({size:,})" for value, size in traits.labels_of(column).value_counts().items())
    return (
        f"{column.name} has nothing to compare: its values are {held or 'all missing'}. Set `by=` to a column of "
        f"amounts, or of groups with at least {traits.FEWEST_IN_GROUP} samples. With `replicates=`, the replicates "
        "must share its value."
    )


def _cautions(found: Activities, title: str, tested: int, by_donor: bool) -> list[str]:
    assert found.sheet is not None
    notes: list[str] = []
    if by_donor:
        notes.append(
            f"The cells of one donor ({found.donors}) with the same {title} count once, so the test has {tested:,} "
            "samples. `donors='none'` counts every cell."
        )
    elif tested < len(found.samples):
        notes.append(
            f"Close twins with the same {title} count once, so the {len(found.samples):,} samples are {tested:,}."
        )
    elif found.twins is not None:
        notes.append(
            Caution("Many samples have a close twin. If those are technical replicates, give `replicates=`.")
        )
    if found.of_cells and not by_donor:
        notes.append(
            Caution(
                "Each cell counts as a sample, so the q-values speak only of these cells. To compare donors or "
                "treatments, name the column of specimens in `donors=`, with two or more in a group."
            )
        )
    if lacking := int(found.sheet[title].isna().sum()):
        notes.append(f"Not tested, for having no {title}: {counted(lacking, 'sample')}.")
    return notes


def _how(column: "pd.Series[float]", values: list[str]) -> str:
    if not values:
        return f"The effect is the change in activity for one standard deviation of {column.name} ({column.std():.3g})."
    how = (
        "The value is the group in which the regulator is more active, and the effect says by how much."
        if len(values) == 2
        else "The effect is the mean activity under the value, less that in all other samples."
    )
    if len(values) > 2 and column.dtype.kind == "f":
        how += f" If {column.name} holds amounts, give `by={f'{column.name}:slope'!r}`."
    return how


def _outcome(table: pd.DataFrame, title: str) -> str:
    passed, specific = (names_in(table)[table[q] <= FDR].unique() for q in ("q_value", "specific_q_value"))
    if not len(passed):
        return f"No regulator's activity goes with {title} at q <= {FDR}."
    told = f"At q <= {FDR}, the activity of {counted(len(passed), 'regulator')} goes with {title}."
    if not len(specific):
        return f"{told} For none of them do the targets move clearly more than random genes."
    return (
        f"{told} The targets of {len(specific):,} also move more than random genes do: {some(specific, 8)}."
    )

"""What the methods paragraph says of times and series."""

from localgrn.core.result import Result

DIRECT_IN_TIME = (
    "A pair was kept if the target's other candidates did not explain it away. Its probability of being direct was "
    "calibrated on simulated networks. It is optimistic where regulators or other causes were not measured, and does "
    "not prove regulation. A direction is a guess unless a lag, the list of regulators or a perturbation shows it."
)
_OF_INFER = (
    "The score adds the evidence of a sparse Bayesian regression of each target's change on its candidates' earlier "
    "levels, where there were enough steps, to that of the same-time ensemble, each as far as the data bore it out."
)
_TESTED = (
    "The false discovery rate refers to whether two genes depend on each other at all, not to whether they do so "
    "directly."
)


def follows_lags(result: Result) -> bool:
    """It is a result of `infer` whose score is not the ensemble's alone."""
    return bool(result.method.origin) and result.pairs.lag is not None


def sentences_on_time(result: Result) -> list[str]:
    courses, method = result.data.courses, result.method
    if courses is None:
        return []
    columns = {"Times": courses.time_title, "Series": courses.series_title}
    sentences = [f"{what} came from the annotation {title}." for what, title in columns.items() if title]
    if method.takes_steps:
        return sentences
    lags = (
        "" if result.pairs.lag is None else ", at the same time and against the other gene's earlier levels"
    )
    sentences.append(f"Edges were tested on {courses.tested}{lags}.")
    return sentences + [_OF_INFER] * follows_lags(result) + [_TESTED] * bool(method.origin)

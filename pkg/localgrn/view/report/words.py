"""The page's own sentences about a run."""

import re

from localgrn.core.dataset import Dataset

_FOLDERS = re.compile(
    r"""(?<![^\s(\['"=])(?:~?/|\.\.[\\/]|[A-Za-z]:[\\/]|\\\\)(?=\S)(?:(?:(?!\.\w{1,5}[\s,])[^/\\\n])*[/\\])+"""
)
_ROUNDS = re.compile(r"\([\d.,e-]+ rounds of shuffles\)")
_LEVELS = {
    "log": "Levels are logarithms of the input.",
    "counts": "Levels are logarithms of the counts, corrected for depth.",
    "rank": "Levels are ranks.",
}


def for_readers(note: str) -> str:
    """A line of the summary, without the folders of its writer's machine or the count of shuffles."""
    return _ROUNDS.sub("(estimated from shuffled data)", _FOLDERS.sub("", note))


def unit_of(data: Dataset) -> str:
    return "cell" if data.n_cells else "sample"


def on_levels(data: Dataset, adjusted: bool) -> str:
    if data.n_cells:
        return "Levels are on a logarithmic scale, and 0 means that the gene was not seen in that cell."
    if data.is_randomised:
        return "Levels are residuals of the counts: 0 is what a sample's depth would lead one to expect."
    scale = _LEVELS.get(data.transform, "Levels are in the input's units.")
    return scale + " The effects that the run adjusted for are removed." * adjusted

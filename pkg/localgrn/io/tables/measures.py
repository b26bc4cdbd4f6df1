"""The measures that a column's title may name, such as counts, TPM or a p-value."""

import re

NO_EXPRESSION = 99
_STATISTIC = re.compile(
    r"\b(adj )?[pq] ?val(ue)?s?\b|\b(p ?adj|fdr|lfc ?se|l?fc|log ?2? ?fc|fold ?change|stat)\b"
)
_MEASURES = {
    rf"{_STATISTIC.pattern}|\b(conf|detection|peptides?|coverage|ms ms|psms?|(std ?)?(err|dev)|stdev|stderr|nbeads"
    r"|length|status|score|var|variance|intensity count)\b": NO_EXPRESSION,
    r"\blfq\b": 0,
    r"\bintensity corrected\b": 1,
    r"\b(normali[sz]ed|norm counts?|vst|rlog|log ?2?|scaled)\b": 6,
    r"\btpms?\b": 3,
    r"\bcpms?\b": 4,
    r"\b[fr]pkms?\b": 5,
    r"\b((read ?|raw ?)?counts?|reads|unstranded|stranded)\b": 2,
    r"\b(intensity|ibaq|signal|abundances?)\b": 7,
}
"""The first that matches counts. Lower is better for a network."""
_QUALIFIERS = r"\b(num|est|expected|raw|first|second|uq|posterior|mean|pme|lo|hi|estimate)\b"


def _words(text: str) -> str:
    return " ".join(re.split(r"[\W_]+", re.sub(r"(?<=[a-z0-9])(?=[A-Z][a-z])", " ", text).lower())).strip()


def measure_rank(text: str) -> int | None:
    """How well the measure that a title names suits a network, from 0. None if it names none."""
    words = _words(text[:200])
    return next((rank for pattern, rank in _MEASURES.items() if re.search(pattern, words)), None)


def is_measure_alone(title: str) -> bool:
    """Whether a title names a measure, and no sample with it."""
    words = _words(title)
    for pattern in (*_MEASURES, _QUALIFIERS):
        words = re.sub(pattern, "", words)
    return not words.strip() and measure_rank(title) is not None


def is_statistic(title: str) -> bool:
    return _STATISTIC.search(_words(title)) is not None

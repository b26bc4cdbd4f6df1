"""Messages name options, and each front end spells them in its own way.

A message writes an option as in a Python call, between backticks: `per_gene=` or `per_gene=50`. Notes are stored in
that form, so a result speaks the language of whoever opens it.
"""

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Speller = Callable[[str, object], str]
"""Takes an option's name and its value, or None."""

MENTION = re.compile(r"""`([a-z][a-z0-9_]*)=(|True|False|-?[\d.]+(?:e[-+]\d+)?|'[^\n]*?'|"[^\n]*?")`""")


def _in_python(name: str, value: object) -> str:
    return f"{name}=" if value is None else f"{name}={value!r}"


_speller: ContextVar[Speller] = ContextVar("speller", default=_in_python)
SHORT_NUMBERS: ContextVar[bool] = ContextVar("short_numbers", default=False)
"""Set where tables are read on the screen, as in Galaxy."""


@contextmanager
def spelling(speller: Speller, short_numbers: bool = False) -> Iterator[None]:
    token, short = _speller.set(speller), SHORT_NUMBERS.set(short_numbers)
    try:
        yield
    finally:
        _speller.reset(token)
        SHORT_NUMBERS.reset(short)


def spell(text: str) -> str:
    """Put the options that `text` mentions in the words of the front end in use."""

    def spelled(mention: re.Match[str]) -> str:
        try:
            return _speller.get()(mention[1], ast.literal_eval(mention[2] or "None"))
        except SyntaxError, ValueError:  # A user's own text that only looks like a mention.
            return mention[0]

    return MENTION.sub(spelled, text)

"""The one family of errors that a user can cure."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message says what is wrong, where, and what to do."""


def some(names: Iterable[object], most: int = 5) -> str:
    """List the first few names for a message, and count the rest."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest

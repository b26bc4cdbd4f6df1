"""The one family of errors that a user can cure."""

from collections.abc import Iterable

from localgrn.core.spelling import spell


class InputError(ValueError):
    """Bad input, which the user can cure.

    Parameters
    ----------
    message : str
        What is wrong, where, and what to do.

    Examples
    --------
    >>> import localgrn as lg
    >>> try:
    ...     lg.simulate(n_genes=1)
    ... except lg.InputError as error:
    ...     print(error)
    n_genes= must be a whole number of at least 2, not 1.
    """

    def __str__(self) -> str:
        return spell(super().__str__())


class NotInstalledError(InputError):
    """A library or a program is missing, which only an administrator can mend in Galaxy."""


def some(names: Iterable[object], most: int = 5) -> str:
    """List the first few names for a message, and count the rest."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Caution(str):
    """A note that bears on a result's validity. It is also raised as a warning, so that it shows in a quiet run."""

    __slots__ = ()


class DataWarning(UserWarning):
    """A caution of a run."""

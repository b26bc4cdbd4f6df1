"""The choices for reading and preparing, free of heavy imports so that front ends can list them."""

from localgrn.errors import InputError

TRANSFORMS = ("auto", "none", "log", "counts", "rank")
DUPLICATES = ("mean", "sum", "max", "first")
GENES_IN = ("rows", "columns")


def check_choice(option: str, value: object, choices: tuple[str | None, ...]) -> None:
    if value not in choices:
        raise InputError(f"{option} cannot be {value!r}. Choose one of: {', '.join(filter(None, choices))}.")

"""Typed tables: a dataclass whose fields are columns."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from localgrn.core.arrays import Array


@dataclass(frozen=True)
class Table:
    """A column that is None is absent."""

    def columns(self) -> dict[str, Array]:
        return {name: column for name, column in vars(self).items() if isinstance(column, np.ndarray)}

    @classmethod
    def from_columns(cls, columns: Mapping[str, Array]) -> Self:
        return cls(**columns)

    def take(self, rows: Any) -> Self:
        return self.from_columns({name: column[rows] for name, column in self.columns().items()})

    def copy(self) -> Self:
        return self.join([self])

    @classmethod
    def join(cls, parts: Iterable[Self]) -> Self:
        tables = [part.columns() for part in parts]
        return cls.from_columns(
            {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
        )


def spans(start: int, stop: int, step: int) -> Iterator[slice]:
    """Cut a range into runs of `step`."""
    return (slice(first, min(first + step, stop)) for first in range(start, stop, step))

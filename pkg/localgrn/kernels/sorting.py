"""Sorts every lane of a column of vectors at once, with Batcher's networks: no branch depends on the data."""

from collections.abc import Callable, Iterator
from typing import Any

from numba import types
from numba.core import cgutils

from localgrn.core.arrays import Ints
from localgrn.kernels.jit import inlined
from localgrn.kernels.simd import LANES, address, full, primitive, store

RUN = 8
"""Rows that are sorted in registers. The scratch array needs room for whole runs."""
_LAST = 2**31 - 1


def _merge_network(start: int, length: int, step: int = 1) -> Iterator[tuple[int, int]]:
    if 2 * step >= length:
        yield start, start + step
        return
    yield from _merge_network(start, length, 2 * step)
    yield from _merge_network(start + step, length, 2 * step)
    yield from ((row, row + step) for row in range(start + step, start + length - step, 2 * step))


def _sort_network(start: int, length: int) -> Iterator[tuple[int, int]]:
    if length > 1:
        yield from _sort_network(start, length // 2)
        yield from _sort_network(start + length // 2, length // 2)
        yield from _merge_network(start, length)


def _in_registers(comparisons: list[tuple[int, int]]) -> Callable[..., Any]:
    def apply(_: Any, keys: Any, runs: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
            starts = [
                builder.mul(run, run.type(RUN * LANES)) for run in cgutils.unpack_tuple(builder, args[1])
            ]
            places = [
                address(context, builder, keys, args[0], builder.add(start, start.type(row * LANES)))
                for start in starts
                for row in range(RUN)
            ]
            rows = [builder.load(place, align=1) for place in places]
            for low, high in comparisons:
                a, b = rows[low], rows[high]
                ordered = builder.icmp_signed("<", a, b)
                rows[low], rows[high] = builder.select(ordered, a, b), builder.select(ordered, b, a)
            for row, place in zip(rows, places, strict=True):
                builder.store(row, place, align=1)

        return types.void(keys, runs), emit

    return primitive(apply)


_sort_run = _in_registers(list(_sort_network(0, RUN)))
_merge_runs = _in_registers(list(_merge_network(0, 2 * RUN)))


@inlined
def sort_lanes(keys: Ints, rows: int) -> None:
    """Sort each lane of the first `rows` vectors of an int32 array, ascending."""
    runs = (rows + RUN - 1) // RUN
    for row in range(rows, runs * RUN):
        store(keys, row * LANES, full(keys, _LAST))
    for run in range(runs):
        _sort_run(keys, (run,))
    # Knuth's merge exchange (TAOCP 5.2.2, algorithm M), with a run in the place of each element.
    top = 1
    while 2 * top < runs:
        top *= 2
    bit = top
    while bit > 0:
        span, wanted, distance = top, 0, bit
        while distance > 0:
            run = wanted
            while run + distance < runs:
                _merge_runs(keys, (run, run + distance))
                run += 1
                if run & bit != wanted:
                    run += bit
            distance, span, wanted = span - bit, span >> 1, bit
        bit >>= 1

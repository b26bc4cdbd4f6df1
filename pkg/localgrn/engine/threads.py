"""Runs tasks on a pool of threads, and hands their results back in order."""

import functools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol

import numpy  # noqa: F401  Loads the BLAS that is to be limited.
from threadpoolctl import ThreadpoolController

from localgrn.engine.machine import usable_cores


class Pending(Protocol):
    def result(self) -> Any: ...
    def cancel(self) -> Any: ...


def in_order[Task](
    submit: Callable[[Task], Pending], tasks: Iterable[Task], window: Callable[[], int]
) -> Iterator[Any]:
    """Keep only `window()` tasks under way, so that memory does not grow with their number."""
    under_way: deque[Pending] = deque()
    try:
        for task in tasks:
            under_way.append(submit(task))
            while len(under_way) >= window():
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    finally:
        for pending in under_way:
            pending.cancel()


class Threads:
    def __init__(self, count: int, pool: ThreadPoolExecutor) -> None:
        self.count, self._pool = count, pool

    def map[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        if self.count == 1:
            return map(function, tasks)
        return in_order(lambda task: self._pool.submit(function, task), tasks, lambda: 4 * self.count)


@functools.cache
def _libraries() -> ThreadpoolController:
    """Finding the loaded libraries takes milliseconds, so it is done once."""
    return ThreadpoolController()


def serial_blas() -> Any:
    """A context in which BLAS has one thread: its own would compete with ours, and change the rounding."""
    return _libraries().limit(limits=1, user_api="blas")


@contextmanager
def threads(count: int | None) -> Iterator[Threads]:
    """By default, as many as the cores that this process may use."""
    count = count or usable_cores()
    pool = ThreadPoolExecutor(count, "localgrn")
    with serial_blas():
        try:
            yield Threads(count, pool)
        finally:
            pool.shutdown(cancel_futures=True)

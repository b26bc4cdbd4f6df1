"""Runs tasks on a pool of threads, and hands their results back in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, Protocol, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


class Pending(Protocol):
    def result(self) -> Any: ...
    def cancel(self) -> Any: ...


def in_order(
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

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        if self.count == 1:
            return map(function, tasks)
        return in_order(lambda task: self._pool.submit(function, task), tasks, lambda: 4 * self.count)


@contextmanager
def threads(count: int, uses_blas: bool = False) -> Iterator[Threads]:
    with ExitStack() as stack:
        if uses_blas:
            from threadpoolctl import threadpool_limits

            stack.enter_context(threadpool_limits(1, "blas"))
        pool = ThreadPoolExecutor(count, "localgrn")
        stack.callback(pool.shutdown, cancel_futures=True)
        yield Threads(count, pool)

"""Runs tasks on a pool of threads, and hands their results back in order."""

import functools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Thread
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


class _Job:
    def __init__(self, call: Callable[[], Any]) -> None:
        self._call, self._cancelled = call, False
        self._outcome: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()

    def run(self) -> None:
        try:
            self._outcome.put((None if self._cancelled else self._call(), None))
        except BaseException as error:
            self._outcome.put((None, error))

    def result(self) -> Any:
        value, error = self._outcome.get()
        if error is not None:
            raise error
        return value

    def cancel(self) -> None:
        self._cancelled = True


class Threads:
    """Ctrl-C can leave one of ThreadPoolExecutor's locks held, and its shutdown then hangs. These queues take none."""

    def __init__(self, count: int) -> None:
        self.count, self._closed = count, False
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._workers: list[Thread] = []

    def _work(self) -> None:
        while job := self._jobs.get():
            if self._closed:
                job.cancel()
            job.run()
            del job  # Or an idle thread would keep its last result alive.
        self._jobs.put(None)  # For the next thread.

    def _submit(self, call: Callable[[], Any]) -> _Job:
        assert not self._closed
        self._jobs.put(job := _Job(call))
        if len(self._workers) < self.count:
            (worker := Thread(target=self._work, name="localgrn", daemon=True)).start()
            self._workers.append(worker)
        return job

    def close(self) -> None:
        """Drops the jobs that wait, and lets those under way end."""
        self._closed = True
        self._jobs.put(None)
        for worker in self._workers:
            worker.join()

    def map[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        if self.count == 1:
            return map(function, tasks)
        return in_order(
            self._submit, (functools.partial(function, task) for task in tasks), lambda: 4 * self.count
        )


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
    pool = Threads(count or usable_cores())
    with serial_blas():
        try:
            yield pool
        finally:
            pool.close()

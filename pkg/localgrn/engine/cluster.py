"""Runs the same blocks on dask.distributed."""

import pickle
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import Any, NamedTuple

from localgrn.core.arrays import Ints
from localgrn.core.errors import InputError, NotInstalledError
from localgrn.core.table import spans
from localgrn.core.version import __version__
from localgrn.engine.job import Work
from localgrn.engine.progress import Progress
from localgrn.engine.threads import in_order, serial_blas
from localgrn.methods.base import Scores

try:
    import distributed
except ImportError as error:
    raise NotInstalledError("Running on a cluster needs Dask: pip install 'dask[distributed]'") from error

TASK_SECONDS = 1.0
CONNECT_SECONDS = 10
LOOK_EVERY, REMIND_EVERY = 2.0, 300.0
_SAME_EVERYWHERE = f"Install localgrn {__version__} on the scheduler and on every worker."


class _Payload(distributed.WorkerPlugin):  # type: ignore[misc]
    """Carries the matrix to each worker once, including workers that join later."""

    def __init__(self, works: dict[str, Work]) -> None:
        self.version, self.packed = __version__, pickle.dumps(works)
        self.works: dict[str, Work] = {}

    def setup(self, worker: Any) -> None:
        if self.version == __version__:
            self.works, self.packed = pickle.loads(self.packed), b""
            self.blas_limit = serial_blas()

    def teardown(self, worker: Any) -> None:
        if self.works:
            self.blas_limit.restore_original_limits()


def _do(token: str, name: str, start: int, stop: int, floors: Ints) -> Scores:
    worker = distributed.get_worker()
    payload = worker.plugins[token]
    if not payload.works:
        raise InputError(
            f"The worker at {worker.address} has localgrn {__version__}, and this run needs {payload.version}. "
            "Install the same version on the scheduler and on every worker."
        )
    scores: Scores = payload.works[name].do(start, stop, floors)
    return scores


class _Watched(NamedTuple):
    """A block under way, which calls `look` now and then while it is awaited."""

    future: Any
    look: Callable[[], None]

    def result(self) -> Any:
        while not self.future.done():
            try:
                return self.future.result(timeout=LOOK_EVERY)
            except TimeoutError:
                self.look()
        return self.future.result()

    def cancel(self) -> None:
        self.future.cancel()


class Cluster:
    def __init__(self, client: Any, token: str, progress: Progress) -> None:
        self._client, self._token, self._progress = client, token, progress
        self._reminded = -float("inf")
        self._cores, self._counted = 0, -float("inf")

    def cores(self) -> int:
        if time.monotonic() - self._counted > 5:
            self._cores, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return max(self._cores, 1)

    def look_for_workers(self) -> None:
        if self._client.nthreads():
            self._reminded = -float("inf")
        elif time.monotonic() - self._reminded > REMIND_EVERY:
            self._reminded = time.monotonic()
            self._progress.say(
                f"The cluster at {self._client.scheduler.address} has no workers. Waiting for one to join; "
                "start one with `dask worker`, or stop with Ctrl-C."
            )

    def map(self, work: Work, start: int, stop: int, floors: Ints) -> Iterator[tuple[Scores, int]]:
        # Long tasks hide the scheduler's cost, but every core needs several.
        step = max(1, min(round(TASK_SECONDS / work.unit_seconds), (stop - start) // (8 * self.cores())))

        def submit(units: slice) -> Any:
            future = self._client.submit(
                _do, self._token, work.name, units.start, units.stop, floors.copy(), pure=False
            )
            return _Watched(future, self.look_for_workers)

        try:
            results = in_order(submit, spans(start, stop, step), lambda: 4 * self.cores())
            for scores, units in zip(results, spans(start, stop, step), strict=True):
                yield scores, units.stop
        except (distributed.KilledWorker, distributed.client.FutureCancelledError, OSError) as error:
            raise InputError(
                f"The cluster could not finish a block ({error}). Check that the scheduler is up and that the "
                "workers have memory enough, then run the same command again."
            ) from error


@contextmanager
def cluster(client: Any, works: list[Work], progress: Progress) -> Iterator[Cluster]:
    """`client` is a Dask client, or the address of a scheduler."""
    with ExitStack() as stack:
        if isinstance(client, str):
            try:
                client = stack.enter_context(
                    distributed.Client(client, timeout=CONNECT_SECONDS, set_as_default=False)
                )
            except (OSError, ValueError) as error:
                raise InputError(
                    f"Cannot reach a Dask scheduler at {client}. Start one with `dask scheduler`, and give the "
                    "address that it prints, such as tcp://127.0.0.1:8786."
                ) from error
        elif not isinstance(client, distributed.Client):
            raise InputError(
                f"`client=` is a {type(client).__name__}, but must be a Dask Client or a scheduler's address."
            )
        for address, version in client.run(_installed_version(), on_error="return").items():
            if version != __version__:
                found = f"localgrn {version}" if isinstance(version, str) else "no localgrn"
                raise InputError(f"The worker at {address} has {found}. {_SAME_EVERYWHERE}")
        token = f"localgrn-{uuid.uuid4().hex}"
        client.register_plugin(_Payload({work.name: work for work in works}), name=token)
        try:
            joined = Cluster(client, token, progress)
            joined.look_for_workers()
            yield joined
        finally:
            with suppress(OSError, distributed.client.ClosedClientError):
                client.unregister_worker_plugin(token)


def _installed_version() -> Any:
    """A nested function travels by value, so it runs on a worker whatever is installed there."""

    def version() -> str:
        return str(import_module("localgrn").__version__)

    return version

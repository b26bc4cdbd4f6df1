"""Tells the user what a run is doing: a bar on a terminal, and plain lines in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from localgrn.core.spelling import spell

BAR_AFTER = 0.5
FORECAST_AFTER = 2.0
LINE_EVERY = 10.0


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 1.5 * size:
            return f"{seconds / size:.{seconds < 10 * size:d}f} {unit}"
    return f"{max(seconds, 1):.0f} s"


def memory(size: float) -> str:
    return f"{size / 2**30:,.1f} GB" if size >= 2**30 else f"{size / 2**20:.0f} MB"


class Progress:
    def __init__(self, shown: bool) -> None:
        self.shown = shown

    def say(self, text: str) -> None:
        if self.shown:
            print(spell(text), file=sys.stderr, flush=True)

    @contextmanager
    def stage(self, label: str, total: float, forecast: str = "") -> Iterator[Stage]:
        """`forecast` is said once the pace is known, with the stage's expected time in place of {}."""
        stage = Stage(self, label, total, forecast)
        try:
            yield stage
        finally:
            stage.close()


class Stage:
    def __init__(self, progress: Progress, label: str, total: float, forecast: str) -> None:
        self._progress, self._label, self._forecast = progress, label, forecast
        self.total, self.done = total, 0.0
        self._started = self._last_line = time.monotonic()
        self._unpaced = 0.0
        self._bar: Any = None

    def skip(self, amount: float) -> None:
        """Count work that says nothing about the pace, such as saved blocks."""
        self.done += amount
        self._unpaced, self._started = self.done, time.monotonic()

    def advance(self, amount: float) -> None:
        self.done += amount
        now = time.monotonic()
        if not self._progress.shown or now - self._started < BAR_AFTER or self.done >= self.total:
            return
        left = (now - self._started) * (self.total - self.done) / (self.done - self._unpaced)
        if self._forecast and now - self._started >= FORECAST_AFTER:
            self._progress.say(self._forecast.format(duration(now - self._started + left)))
            self._forecast = ""
        if self._bar is not None or sys.stderr.isatty():
            self._draw(f"{duration(left)} left")
        elif now - self._last_line >= LINE_EVERY:
            self._progress.say(f"{self._label}: {self.done / self.total:.0%}, {duration(left)} left")
            self._last_line = now

    def _draw(self, left: str) -> None:
        if self._bar is None:
            from rich import console, progress

            columns = (self._label, progress.BarColumn(), progress.TaskProgressColumn(), "{task.description}")
            self._bar = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
            self._bar.add_task(left)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], description=left, total=self.total, completed=self.done)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()


@contextmanager
def announcing_compilation(progress: Progress) -> Iterator[None]:
    """Say why a first run is slow."""
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        said = False

        def on_start(self, _: Any) -> None:
            if not self.said:
                self.said = True
                progress.say(
                    "Compiling for this processor. That takes up to half a minute, on first use only."
                )

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Listener()):
        yield

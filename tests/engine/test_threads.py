import subprocess
import sys

import pytest

from localgrn.engine.threads import threads

INTERRUPTED_OFTEN = """
import itertools, signal
from localgrn.engine.threads import threads

def work(pool):
    for done in pool.map(abs, itertools.count()):
        if done == 10:
            signal.setitimer(signal.ITIMER_REAL, 0.0005)

signal.signal(signal.SIGALRM, signal.default_int_handler)
for _ in range(1500):
    try:
        with threads(2) as pool:
            work(pool)
    except KeyboardInterrupt:
        pass
"""


def test_results_come_in_order_and_an_error_reaches_the_caller():
    with threads(3) as pool:
        assert list(pool.map(abs, range(0, -100, -1))) == list(range(100))
        with pytest.raises(ZeroDivisionError):
            list(pool.map(lambda number: 1 / number, [1, 0, 2]))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a timer's signal")
def test_an_interrupt_at_any_moment_leaves_no_lock_held():
    assert subprocess.run([sys.executable, "-c", INTERRUPTED_OFTEN], timeout=90).returncode == 0

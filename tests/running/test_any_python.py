"""A seed gives the same events on every version of Python."""

import math
import os
import subprocess
import sys
from decimal import Decimal

from minder.core.streams import stream
from tests.lab import ROOT
from tests.running.tour import LEARNERS, MINDS


def test_no_architecture_adds_floats_with_sum():
    """It rounds otherwise from Python 3.12 on. `math.fsum` is exact, in whatever order."""
    assert {path.stem for path in ROOT.glob("architectures/*.toml")} == {*MINDS, *LEARNERS}
    # Compiled code has its own `sum`, which cannot be watched.
    env = os.environ | {"PYTHONPATH": str(ROOT), "MINDER_INTERPRETED": "1"}
    command = [sys.executable, "-m", "tests.running.tour", "traces"]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == []


def test_a_stream_gives_the_same_draws():
    draw = stream(7, "luck")
    assert [draw(), draw()] == [0.017182135370515605, 0.42690335584507244]


def test_distances_are_rounded_exactly():
    """The nursery relies on it. Python promises it only almost always, and has changed how."""
    draw = stream(0, "places")
    for _ in range(2000):
        x, y = 100 * draw(), 100 * draw()
        exact = float((Decimal(x) ** 2 + Decimal(y) ** 2).sqrt())
        assert math.hypot(x, y) == math.dist((0, 0), (x, y)) == exact

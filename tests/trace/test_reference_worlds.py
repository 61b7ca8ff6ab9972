"""A stored trace of each world under model 3, so that no change of its events goes unnoticed.

Each was made from the scenario beside it, at seed 0 with `--detail everything`, and is never made
again. A later model version gets a folder of its own.
"""

import pytest

import minder
from minder.running.simulation import MODEL_VERSION
from tests.lab import ROOT

FOLDER = ROOT / "traces" / "reference" / "model-3"
KNOWN = {
    "life": (11_373, {"goals": 17.24, "disbelief": 1.24}),
    "nursery": (3_660, {"survival": 7 / 8, "recharges": 8}),
    "pond": (8_046, {"catches": 79 / 24}),
    "tileworld": (6_970, {"score": 350, "second_thoughts": 127}),
    "maze": (3_448, {"steps": 169.9}),
}


@pytest.mark.parametrize("world", KNOWN)
def test_it_opens_to_known_measures(world):
    trace = minder.load(FOLDER / f"{world}.parquet")
    events, measures = KNOWN[world]
    assert (len(trace), trace.header.model_version, trace.header.finished) == (events, 3, True)
    assert {name: trace.measure(name) for name in measures} == pytest.approx(measures)


@pytest.mark.parametrize(
    ("world", "end", "substates", "links", "reward"),
    [
        ("life", "25d", 27, 9, -199_510_801),
        ("nursery", "2d", 47, 32, -23_900_000),
        ("pond", "24d", 11, 6, -790_000_000),
        ("tileworld", "1d", 264, 131, None),
    ],
)
def test_it_replays_to_a_known_mind(world, end, substates, links, reward):
    state = minder.load(FOLDER / f"{world}.parquet").at(end)
    assert (len(state.graph), state.graph.number_of_edges()) == (substates, links)
    assert state.balances.get("@reward") == reward


@pytest.mark.parametrize("world", KNOWN)
def test_its_events_have_not_changed_without_a_new_version(world):
    path = FOLDER / f"{world}.parquet"
    if minder.load(path).header.model_version == MODEL_VERSION:
        assert minder.verify(path).difference is None
    else:
        with pytest.raises(minder.InputError, match="model version"):
            minder.verify(path)

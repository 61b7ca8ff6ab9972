"""A stored trace of each world under model 4, so that no change of its events goes unnoticed.

Each was made from the scenario beside it, at seed 0 with `--detail everything`, and is never made
again. A later model version gets a folder of its own.
"""

import pytest

import minder
from minder.running.simulation import MODEL_VERSION
from tests.lab import ROOT

FOLDER = ROOT / "traces" / "reference" / "model-4"
KNOWN = {
    "life": (11_986, {"goals": 419 / 25, "disbelief": 35 / 25, "threats": 1 / 25}),
    "nursery": (4_059, {"survival": 7 / 8, "recharges": 8}),
    "pond": (9_200, {"catches": 81 / 24}),
    "tileworld": (8_040, {"score": 350, "second_thoughts": 127}),
    "maze": (3_448, {"steps": 169.9}),
}


@pytest.mark.parametrize("world", KNOWN)
def test_it_opens_to_known_measures(world):
    trace = minder.load(FOLDER / f"{world}.parquet")
    events, measures = KNOWN[world]
    assert (len(trace), trace.header.model_version, trace.header.finished) == (events, 4, True)
    assert {name: trace.measure(name) for name in measures} == pytest.approx(measures)


@pytest.mark.parametrize(
    ("world", "end", "substates", "links", "reward"),
    [
        ("life", "25d", 38, 15, -194_066_789),
        ("nursery", "2d", 47, 32, -23_900_000),
        ("pond", "24d", 14, 9, -837_003_769),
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

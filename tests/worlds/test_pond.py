import pytest

import minder
from minder.core.learner import Learner

CHAIN = ["sighted/turn", "facing/creep", "close/snap"]


@pytest.fixture(scope="module")
def frog(tmp_path_factory):
    return minder.run("simfrog", output=tmp_path_factory.mktemp("frog") / "frog.parquet").trace


def test_a_catch_pays_the_last_link_and_each_link_pays_the_one_before(frog):
    paid = list(frog.events(kind="transfer", detail=["reinforcer.food", "brigade"]))[:3]
    assert [(e["source"], e["target"], e["amount"] / 1e6) for e in paid] == [
        ("@reward", "close/snap", 10),
        ("close/snap", "facing/creep", 2),
        ("facing/creep", "sighted/turn", 0.4),
    ]


def test_the_right_chain_grows_rich_and_shows_in_the_graph(frog):
    graph = frog.graph("60d")
    moves = [name for name, role in graph.nodes(data="role") if role == "means"]
    assert len(moves) == 9
    assert sorted(moves, key=lambda name: graph.nodes[name]["wealth"])[-3:] == CHAIN
    # The cues along the way foretell food, and so they have become reinforcers.
    learnt = {name for name, role in graph.nodes(data="role") if role == "learnt-reinforcer"}
    assert learnt == {f"learnt.reinforcer.food/{cue}" for cue in ("fly", "turned", "crept")}
    assert [graph.edges[link]["link"] for link in (CHAIN[:2], CHAIN[1:])] == ["supplies"] * 2


def test_the_skin_has_the_colour_of_the_last_valence(frog):
    colours = set()
    for time in range(0, frog.header.end, frog.header.end // 40):
        valence = frog.at(f"{time}ms").valence or 0
        *_, shown = frog.events(until=f"{time}ms", kind="move", subject="frog")
        assert shown["detail"] == (
            "yellow" if valence > 4 else "green" if valence < -4 else "plain"
        )
        colours.add(shown["detail"])
    assert len(colours) == 3


def test_a_fork_can_end_the_flies_and_the_monitoring(frog):
    settings = {"scenario.flies.rate": "0/d", "architecture.meta.monitoring": False}
    fork = minder.fork(frog, "20d", settings=settings).trace
    assert frog.measure("yellow", start="19d", until="20d") > 0
    assert [fork.measure(name, start="21d") for name in ("catches", "yellow", "green")] == [0, 0, 0]
    with pytest.raises(minder.InputError, match="can change only in a fork at 0d"):
        minder.fork(frog, "20d", settings={"architecture.deliberative.enabled": False})


def test_a_learner_hears_the_chain_as_one_episode():
    heard = []

    class Knowing(Learner):
        def begin(self):
            heard.append("begin")

        def choose(self, observation, exploring):
            return {1: 2, 2: 1, 4: 0}[observation]

        def learn(self, reward, observation, terminated, truncated):
            heard.append((reward, observation, terminated))

    scenario = minder.Scenario(world="pond", duration="1d", flies={"caught": 1.0})
    result = minder.run(scenario, minder.Architecture(learner=Knowing), detail="measures")
    assert heard[:5] == ["begin", (0, 2, False), (0, 4, False), (10, 4, True), "begin"]
    assert result.measures["success"] == 1


@pytest.mark.parametrize(
    ("stage", "message"),
    [
        ({"plan": ["snap"]}, "two or more different plans"),
        ({"plan": ["snap", "turn"]}, "need as many plans"),
        ({"spreads": True}, "does not spread"),
    ],
)
def test_a_contest_that_makes_no_sense_is_refused(stage, message):
    with pytest.raises(ValueError, match=message):
        minder.Scenario(world="pond", generactivators={"close": stage})

"""Tileworld, its three agents, and its promise to use only the public names."""

import ast
import pickle
import sys
from itertools import pairwise
from types import SimpleNamespace

import pytest

import minder
from minder.compilation import PACKAGE
from minder.tileworld.payoff import ByPayoff
from minder.tileworld.world import Tileworld

MINUTE = 60_000
AGENTS = ["bold", "cautious", "adaptive"]


def run(agent, decide="30s", seed=3, detail="everything", **keys):
    scenario = minder.Scenario(world="tileworld", **{"duration": "12h", "change": 3.0} | keys)
    settings = {} if agent == "reactive" else {"architecture.deliberative.decide": decide}
    return minder.run(scenario, agent, seed=seed, settings=settings, detail=detail)


def moves(trace, sort):
    return [move for move in trace.events(kind="move") if move["detail"] == sort]


@pytest.mark.parametrize("path", sorted((PACKAGE / "tileworld").glob("*.py")), ids=lambda p: p.name)
def test_it_uses_only_public_names(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            assert {alias.name for alias in node.names} <= {"minder", *sys.stdlib_module_names}
            assert not any(alias.asname for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level and node.module in {"pydantic", *sys.stdlib_module_names}
        elif isinstance(node, ast.Attribute):
            owner = ast.unparse(node.value)
            assert owner != "minder" or node.attr in minder.__all__
            assert owner == "self" or not node.attr.startswith("_")


@pytest.mark.parametrize("part", ["tileworld", "payoff"])
def test_it_conforms(part):
    assert minder.conform(part)


def test_every_agent_is_offered_the_same_holes():
    offers = [
        [(m["time"], m["subject"], m["x"], m["y"]) for m in moves(run(agent).trace, "hole")]
        for agent in (*AGENTS, "cle", "reactive")
    ]
    assert len(offers[0]) > 80 and all(offer == offers[0] for offer in offers)


@pytest.mark.parametrize("agent", [*AGENTS, "cle", "reactive"])
def test_it_walks_a_square_a_minute_and_scores_only_on_an_open_hole(agent):
    trace = run(agent).trace
    path = moves(trace, "minder")
    for one, other in pairwise(path):
        squares = abs(other["x"] - one["x"]) + abs(other["y"] - one["y"])
        assert squares == 0 or (squares, other["time"] - one["time"]) == (1, MINUTE)
    closed = {move["subject"]: move for move in moves(trace, "gone")}
    scores = list(trace.events(kind="note", subject="score"))
    assert len(scores) > 10
    for score in scores:
        hole, here = closed[score["about"]], [m for m in path if m["id"] < score["id"]][-1]
        assert (hole["time"], hole["x"], hole["y"]) == (score["time"], here["x"], here["y"])


def test_effectiveness_is_score_won_over_score_offered():
    live, offered = minder.Live("tileworld", "bold", seed=2), {}
    while not live.finished:
        live.step()
        offered |= {name: hole.score for name, hole in live.world().holes.items()}
    closed = sum(score for name, score in offered.items() if name not in live.world().holes)
    measures = minder.run("tileworld", "bold", seed=2, detail="measures").measures
    assert set(offered.values()) == {1, 2, 3, 4, 5}
    assert measures["effectiveness"] == pytest.approx(2 * measures["score"] / closed)


def test_with_no_hole_closed_there_is_no_effectiveness():
    assert run("bold", duration="1s").measures["effectiveness"] is None


def test_only_the_cautious_agent_breaks_off_a_walk_and_it_pays_for_that():
    assert not list(run("bold").trace.events(kind="preempt"))
    trace = run("cautious", decide="45s").trace
    surveys = [act["time"] for act in trace.events(kind="act") if act["detail"] == "survey"]
    stops = [e["time"] for e in trace.events(kind="preempt") if e["detail"] == "act"][:-1]
    assert len(stops) > 30
    assert {min(t for t in surveys if t > stop) - stop for stop in stops} == {45_001}


def test_the_adaptive_agent_thinks_again_when_that_is_cheap_and_seldom_when_it_is_dear():
    def share(decide):
        adaptive, cautious = (
            run(agent, decide, detail="measures", duration="2d").measures["second_thoughts"]
            for agent in ("adaptive", "cautious")
        )
        return adaptive / cautious

    assert share("2s") > 0.95 and share("5min") < 0.4


def payoff():
    return ByPayoff(ByPayoff.Parameters(kind="payoff"), None, None)


def interrupt(scheduler, left, pays):
    """Offers it a newcomer that takes a minute to deal with. Gives whether it broke off."""
    walk, newcomer = SimpleNamespace(id=1, takes=left), SimpleNamespace(id=2)
    if not scheduler.preempts(newcomer, walk, "act", 0):
        return False
    for name, motivator in (("success", newcomer), ("unmet" if pays else "success", walk)):
        scheduler.respond(SimpleNamespace(name=name, motivator=motivator), MINUTE)
    return True


def test_payoff_learns_how_often_it_pays_and_never_gives_up_for_good():
    lucky, unlucky = payoff(), payoff()
    assert all(interrupt(lucky, 5 * MINUTE, True) for _ in range(200))
    assert not interrupt(lucky, MINUTE, True)
    tries = [interrupt(unlucky, 5 * MINUTE, False) for _ in range(200)]
    assert 1 <= sum(tries[100:]) <= 10


def test_payoff_carries_what_it_has_learnt():
    old, new = payoff(), payoff()
    interrupt(old, MINUTE, True)
    new.load(old.save())
    assert new.save() == {"tried": 1, "paid": 1, "cost": MINUTE}
    with pytest.raises(ValueError, match="must be numbers"):
        new.load({"tried": "many"})


def test_a_part_sees_the_time_left_of_an_action_under_way():
    seen = []

    class Watcher(minder.Scheduler):
        def priority(self, motivator, now):
            return 0

        def preempts(self, newcomer, current, step, now):
            seen.append(current.takes)
            return False

    scenario = minder.Scenario(
        duration="1h",
        defaults=False,
        cues={"bell": {"rate": "0/d"}},
        generactivators={"dig": {"on": "bell", "plan": "dig", "insistence": 0.9}},
        plans={"dig": {"rules": [{"do": "dig"}]}},
        actions={"dig": {"takes": "10min"}},
    )
    thought = {"order": Watcher, "decide": "1min", "expand": "0s"}
    live = minder.Live(scenario, minder.Architecture(value="fixed", deliberative=thought))
    live.show("bell", "east")
    live.advance("4min")
    live.show("bell", "west")
    live.advance("1min")
    assert seen == [7 * MINUTE]


def test_a_fork_changes_the_rate_of_change():
    trace = run("adaptive", change=0.001).trace
    fork = minder.fork(trace, "6h", settings={"scenario.change": 8.0})
    assert len(moves(trace, "hole")) < 3 and 100 < len(moves(fork.trace, "hole")) < 190
    assert minder.verify(fork.trace)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"gap": "1s"}, "open holes"),
        ({"change": 1000.0, "duration": "1y"}, "the limit is 10,000,000"),
        ({"step": "0s"}, "greater than 0"),
        ({"life": 80}, "not a duration"),
    ],
)
def test_bad_parameters_are_refused(keys, message):
    with pytest.raises(ValueError, match=message):
        minder.Scenario(world="tileworld", **keys)


def test_a_fault_of_the_whole_scenario_names_no_empty_key():
    with pytest.raises(minder.InputError, match=r"\w: life over gap"):
        minder.run("tileworld", settings={"scenario.gap": "1s"})


def test_a_duration_is_written_back_as_text():
    table = Tileworld.Parameters(world="tileworld", step="90s").table()
    assert (table["gap"], minder.Duration(table["step"])) == ("20min", 90_000)
    assert pickle.loads(pickle.dumps(minder.Duration("2s"))) == 2000

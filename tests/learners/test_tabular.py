import pytest

import minder
from minder.core.learner import Problem
from minder.running.inheritance import make_learner


def learner(kind="q-learning", actions=2, **keys):
    taught = minder.Architecture(learner={"kind": kind, "exploration": 0} | keys).learner
    return make_learner(taught, Problem(4, actions, 0, "learner"), None)


def walk(walker, *rewards):
    """From observation 0 upwards, to an end at the last reward."""
    for place, reward in enumerate(rewards):
        walker.choose(place, True)
        walker.learn(reward, place + 1, place + 1 == len(rewards), False)


def test_the_worked_updates_hold():
    findings = minder.study("q-updates", workers=1).claims
    assert [finding.measured for finding in findings] == pytest.approx([10, 10, 7.6, 7.56])
    assert all(finding.holds for finding in findings)


@pytest.mark.parametrize("kind", ["q-learning", "dyna-q"])
@pytest.mark.parametrize(("terminated", "value"), [(True, 8), (False, 9)])
def test_only_a_truncated_episode_counts_on_what_would_follow(kind, terminated, value):
    table = learner(kind, 1, rate=1, discount=0.5, initial=2)
    table.choose(0, True)
    table.learn(8, 1, terminated, not terminated)
    assert table.values == {0: [value]}


def test_sarsa_counts_on_the_action_that_it_then_takes():
    sarsa, taken = learner(target="sarsa", rate=1, discount=1, exploration=1), set()
    for _ in range(20):
        sarsa.values = {1: [3.0, 7.0]}
        sarsa.begin()
        first = sarsa.choose(0, True)
        sarsa.learn(0, 1, False, False)
        taken.add(second := sarsa.choose(1, True))
        assert sarsa.values[0][first] == [3, 7][second]
    assert taken == {0, 1}


@pytest.mark.parametrize("target", ["best", "sarsa"])
def test_a_trace_carries_reward_back_along_its_own_episode_only(target):
    traced = learner(actions=1, target=target, rate=1, discount=0.5, trace_decay=0.5)
    walk(traced, 0, 0, 16)
    traced.choose(9, True)
    traced.learn(100, 9, True, False)
    assert traced.values == {0: [1], 1: [4], 2: [16], 9: [100]}


def test_a_worse_action_cuts_the_trace_of_q_learning():
    traced = learner(rate=1, discount=1, trace_decay=1, exploration=1)
    for _ in range(20):
        traced.values = {1: [0.0, -1.0]}
        first = traced.choose(0, True)
        traced.learn(0, 1, False, False)
        second = traced.choose(1, True)
        traced.learn(5, 2, True, False)
        assert traced.values[0][first] == [5, 0][second]


@pytest.mark.parametrize(("planning", "values"), [(0, [0, 0, 8]), (200, [2, 4, 8])])
def test_planning_spreads_a_reward_without_more_experience(planning, values):
    dyna = learner("dyna-q", 1, planning=planning, rate=1, discount=0.5)
    walk(dyna, 0, 0, 8)
    assert [value for (value,) in dyna.values.values()] == values


def test_the_bonus_grows_with_the_root_of_the_time_untried():
    plus = learner("dyna-q-plus", planning=100, rate=1, discount=0, bonus=0.5)
    plus.values = {0: [100.0, 0.0]}
    for _ in range(9):
        walk(plus, 100)
    assert plus.values[0] == [100, 1.5]


def test_dyna_q_plus_finds_the_shortcut_that_dyna_q_misses():
    settings = {"architecture.learner.rate": 1.0, "architecture.learner.planning": 20}
    late = [
        minder.run("shortcut-maze", name, settings=settings).trace.measure(
            "steps", start="5000 steps"
        )
        for name in ("dyna-q", "dyna-q-plus")
    ]
    assert late[0] >= 16 > late[1]

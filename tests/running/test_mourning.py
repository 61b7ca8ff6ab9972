"""What a loss does, as means over twenty seeds."""

import pytest

import minder
from tests.cohort import course


@pytest.fixture(scope="module")
def least_close():
    return course(365, 0.8, "1/d")


@pytest.fixture(scope="module")
def partner():
    return course(730, 1.0, "6/d")


@pytest.fixture(scope="module", params=["least_close", "partner"])
def bond(request):
    return request.getfixturevalue(request.param)


def test_thoughts_surge_and_then_fade_without_ending(bond):
    assert bond["surfacings", "week 1"] >= 1.5 * bond["surfacings", "before"]
    assert 0 < bond["surfacings", "year 2"] <= 0.3 * bond["surfacings", "week 1"]


def test_they_crowd_out_everyday_goals(bond):
    for window in ("week 1", "month 2"):
        assert bond["goals", window] < 0.9 * bond["goals", "before"]
        assert bond["goal_delay", window] > bond["goal_delay", "before"]


def test_an_important_task_holds_them_off_until_it_ends(bond):
    assert bond["surfacings", "task"] < 0.3 * bond["surfacings", "before task"]
    assert bond["surfacings", "after task"] > 0.8 * bond["surfacings", "before task"]


def test_the_flow_of_value_turns_negative(bond):
    assert bond["cue_flow", "before"] > 0 > bond["cue_flow", "week 1"]
    assert bond["valence", "before"] > 0 > bond["valence", "months 1-3"]


def test_pain_holds_for_six_months_and_is_gone_in_the_second_year(partner):
    early = partner["valence", "months 1-3"]
    assert partner["valence", "months 4-6"] / early >= 0.85
    assert partner["valence", "year 2"] / early < 0.1


def test_a_longer_bond_loses_more(partner):
    shorter = course(365, 1.0, "6/d", after=365)
    assert partner["cue_flow", "year 1"] < 1.3 * shorter["cue_flow", "year 1"] < 0


def test_the_death_of_a_stranger_does_none_of_this():
    stranger = course(365, 0.0, "6/d", after=91)
    assert stranger["surfacings", "week 1"] < 0.1 * stranger["surfacings", "before"]
    assert stranger["goals", "month 2"] >= stranger["goals", "before"]
    assert stranger["cue_flow", "months 1-3"] > -0.1


def test_with_fixed_insistence_they_never_fade():
    fixed = course(365, 1.0, "6/d", "minder1")
    assert fixed["surfacings", "year 2"] >= 0.8 * fixed["surfacings", "week 1"] > 1


@pytest.mark.parametrize("architecture", ["cle", "minder1"])
@pytest.mark.parametrize("scenario", ["mourning", "separation", "triumph"])
def test_bundled_scenarios_meet_their_expectations(scenario, architecture):
    result = minder.run(scenario, architecture, detail="measures")
    assert [verdict.name for verdict in result.expectations if not verdict.holds] == []
    assert result.expectations or architecture == "minder1"

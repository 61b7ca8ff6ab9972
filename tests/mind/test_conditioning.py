"""Cues that foretell a reward, and so become learnt reinforcers."""

import pytest

import minder
from minder.spec.units import DAY
from tests.lab import FREE, Life

TONE = "learnt.reinforcer.sweet/tone"


def every(**keys):
    return {"rate": "6/d", "regular": True, **keys}


def tables(duration="20d", treat=None, cues=None, **concerns):
    """The tone comes as the treat is wanted, which is seven minutes before it is had."""
    return {
        "duration": duration,
        "concerns": {"treat": every(plan="eat", **treat or {}), **concerns},
        "cues": cues or {"tone": every()},
        "plans": {"eat": {"rules": [{"do": "eat"}]}, "press": {"rules": [{"do": "press"}]}},
        "actions": {
            "eat": {"takes": "5min", "yields": "sugar"},
            "press": {"takes": "1min", "raises": "tone"},
        },
        "reinforcers": {"sweet": {"on": "sugar", "pays": 1}},
    }


def life(architecture=None, **keys):
    return Life({"value": FREE} | (architecture or {}), **tables(**keys))


def payments(lived):
    return lived.of("transfer", detail=TONE)


def grown(lived):
    graph = lived.simulation.minds["mind"].graph
    return [name for name, s in graph.substates.items() if s.role == "learnt-reinforcer"]


def test_a_paired_cue_grows_on_commission_and_pays_whoever_earns_after_it():
    lived = life(cues={"tone": every(), "light": every(hours=["1h", "24h"])})
    assert grown(lived) == [TONE]
    commissions = [t for t in lived.transfers() if t[1] == TONE]
    assert set(commissions) == {("treat", TONE, 0.04, "commission")}
    paid = payments(lived)
    assert {(each["source"], each["target"]) for each in paid} == {("@reward", "treat")}
    # With nothing earned yet it has nothing to pay, so its first commission comes first.
    assert len(paid) == len(commissions) - 1
    wealth = 0.04 * len(paid)
    assert paid[-1]["amount"] / 1e6 == pytest.approx(0.3 * wealth / (wealth + 10), rel=0.05)


def test_it_pays_the_action_that_brings_it_about_and_cannot_feed_itself():
    play = every(plan="press", **{"from": "20d"})
    stop = {"until": "20d"}
    lived = life(duration="40d", treat=stop, cues={"tone": every(**stop)}, play=play)
    later = [each for each in payments(lived) if each["time"] > 20 * DAY]
    assert {each["target"] for each in later} == {"play"}
    amounts = [each["amount"] for each in later]
    assert amounts == sorted(amounts, reverse=True)
    # 0.95 to the power of 45 is the first below a tenth.
    assert len(later) == 45
    assert max(each["time"] for each in lived.of("transfer", target=TONE)) < 20 * DAY


def test_after_extinction_it_is_relearnt_with_its_wealth():
    seasonal = {"every": "40d", "lasts": "20d"}
    paid = payments(life(duration="45d", treat=seasonal))
    again = next(each for each in paid if each["time"] > 40 * DAY)
    assert again["amount"] > 20 * paid[0]["amount"]


@pytest.mark.parametrize("rate", ["12/d", "60/d", "200/d"])
def test_chance_pairings_make_none_however_often_the_reward_comes(rate):
    lived = Life(
        {"value": FREE},
        **tables(treat={"rate": rate, "regular": False}, cues={"tone": {"rate": "30/d"}}),
        day={"awake": "16h"},
    )
    assert len(lived.of("transfer", detail="reinforcer.sweet")) > 150
    assert grown(lived) == []


def test_a_cue_that_the_earning_motive_has_bred_on_makes_none():
    lived = life(
        treat={"spreads": True, "capital": 100}, architecture={"selection": {"fertility": 1}}
    )
    assert "treat/tone" in lived.simulation.minds["mind"].graph.substates
    assert grown(lived) == []


def test_the_switch_and_the_window():
    assert grown(life({"conditioning": {"enabled": False}})) == []
    assert grown(life({"conditioning": {"window": "5min"}})) == []


def test_a_loaded_mind_pays_as_it_would_have():
    def paid(duration, since, learnt=None):
        scenario = minder.Scenario(defaults=False, **tables(duration))
        result = minder.run(scenario, learnt=learnt)
        return result, result.trace.measure("learnt_reward", None, since, duration)

    first, _ = paid("10d", "0d")
    _, straight = paid("12d", "10d")
    _, loaded = paid("2d", "0d", first.learnt)
    assert loaded == pytest.approx(straight, rel=0.03)
    assert straight > 0.2

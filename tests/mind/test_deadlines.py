"""A motivator lapses when `expires` says, wherever it has come to."""

import pytest

from tests.lab import Life, cue, motive

ENDS = ("lapse", "satisfy", "act")


def life(expires, architecture=None, **tables):
    motives = {"a": motive("x", expires=expires)} | tables.pop("generactivators", {})
    tables.setdefault("script", [cue("0min", "x")])
    return Life(architecture, generactivators=motives, **tables)


@pytest.mark.parametrize("expires", ["2s", "1min 30s", "5min"])
def test_it_lapses_while_it_is_decided_expanded_or_acted_on(expires):
    assert life(expires).log(*ENDS) == [f"{expires} lapse a"]


@pytest.mark.parametrize("switch", [{"enabled": False}, {"unlimited": True}])
def test_it_lapses_in_mid_action_with_no_management_or_no_limit(switch):
    assert life("5min", {"deliberative": switch}).log(*ENDS) == ["5min lapse a"]


def test_an_action_that_ends_on_the_stroke_is_in_time():
    assert life("12min").log(*ENDS) == ["12min act a", "12min satisfy a"]


def test_one_that_waits_its_turn_lapses_and_the_other_goes_on():
    other = {"b": motive("x", importance=0.7)}
    assert life("8min", generactivators=other).log(*ENDS) == [
        "8min lapse a",
        "14min act b",
        "14min satisfy b",
    ]


def test_a_commitment_lapses_in_sleep():
    slept = life("1h", day={"awake": "16h"}, script=[cue("15h 55min", "x")])
    assert slept.log(*ENDS) == ["16h 55min lapse a"]

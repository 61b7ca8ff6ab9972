import pytest

import minder
from tests.lab import Life, cue, motive

HOME = {"rate": "200/d", "names": ["the kitchen", "the neighbour's dog", "two mugs"]}


def presented(**family):
    return {event["subject"] for event in Life(cues={"home": HOME | family}).of("cue")}


def test_a_family_has_one_cue_for_each_name():
    assert presented() == {"home.the-kitchen", "home.the-neighbours-dog", "home.two-mugs"}


def test_variants_takes_the_first_names_and_numbers_any_more():
    assert presented(variants=1) == {"home.the-kitchen"}
    assert presented(variants=4) == presented() | {"home.4"}


@pytest.mark.parametrize("shown", ["home.3", "home.two-mugs"])
@pytest.mark.parametrize("watched", ["home.3", "home.two-mugs"])
def test_a_cue_answers_to_its_number_and_to_its_name(shown, watched):
    life = Life(
        cues={"home": HOME | {"rate": "0/d"}},
        generactivators={"a": motive(watched)},
        alarms={"jump": {"on": watched, "do": "toil"}},
        script=[cue("1h", shown), cue("2h", "home.2")],
    )
    assert life.log("cue", "generate", "alarm") == [
        "1h cue home.two-mugs",
        "1h alarm jump",
        "1h generate a",
        "2h cue home.the-neighbours-dog",
    ]


def test_every_default_cue_has_words():
    families = minder.Scenario().cues
    sizes = {name: len(family.names) for name, family in families.items() if family.size > 1}
    assert sizes == {"everyday": 30, "occasional": 40, "rare": 150, "anniversary": 4, "birthday": 4}


def test_why_tells_a_cue_in_words():
    scenario = minder.Scenario(
        duration="40d", figures={"kim": {"contact": "6/d"}}, cues={"everyday": {"variants": 1}}
    )
    trace = minder.run(scenario).trace
    thought = next(trace.events(kind="generate", subject="seek/everyday.the-kitchen:kim"))
    told = str(minder.why(trace, thought["id"]))
    assert "cue: the kitchen" in told
    assert "tied to the kitchen." in told


@pytest.mark.parametrize(
    ("tables", "complaint"),
    [
        ({"cues": {"home": HOME | {"names": ["a b", "a-b"]}}}, "as an earlier name is"),
        ({"cues": {"home": HOME | {"names": ["12"]}}}, "needs a letter"),
        ({"script": [cue("1h", "everyday.the-kichen")]}, "everyday.the-kitchen"),
    ],
)
def test_faults_in_names_are_refused(tables, complaint):
    with pytest.raises(minder.InputError, match=complaint):
        minder.Scenario(**tables)

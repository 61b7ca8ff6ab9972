import pytest

import minder


@pytest.mark.parametrize("architecture", ["cle", "minder1"])
@pytest.mark.parametrize("scenario", ["mourning", "separation", "triumph"])
def test_bundled_scenarios_meet_their_expectations(scenario, architecture):
    result = minder.run(scenario, architecture, detail="measures")
    # Those that are `under` the other theory are listed, and not tested.
    tested = [verdict for verdict in result.expectations if verdict.tested]
    assert [verdict.name for verdict in tested if not verdict.holds] == []
    assert tested or architecture == "minder1"


@pytest.mark.parametrize("scenario", ["forewarned", "moving-house", "new-attachment"])
def test_the_variations_on_mourning_meet_theirs(scenario):
    verdicts = minder.run(scenario, detail="measures").expectations
    assert {verdict.holds for verdict in verdicts} == {True}


@pytest.mark.parametrize("scenario", ["nursery", "simfrog", "couple", "craving", "interruptions"])
def test_the_scenarios_far_from_mourning_meet_theirs(scenario):
    verdicts = minder.run(scenario, detail="measures").expectations
    assert {verdict.holds for verdict in verdicts} == {True}


@pytest.mark.parametrize("scenario", ["everyday", "break-up", "limerence"])
def test_ordinary_days_and_ordinary_heartaches_meet_theirs(scenario):
    result = minder.run(scenario, detail="measures")
    assert {verdict.holds for verdict in result.expectations} == {True}
    assert result.ignored == []


@pytest.mark.parametrize("scenario", ["sussman", "hanoi", "power-cuts"])
def test_those_that_need_a_search_meet_theirs_only_with_one(scenario):
    def outcomes(architecture):
        result = minder.run(scenario, architecture, detail="measures")
        return {verdict.holds for verdict in result.expectations}

    assert (outcomes("cle"), outcomes("minder1")) == ({True}, {False})

"""Bad arguments are worded as a file's faults are."""

from pathlib import Path

import pytest

import minder


@pytest.mark.parametrize(
    ("make", "table", "message"),
    [
        (
            minder.Scenario,
            {"duraton": "1d"},
            "duraton: unknown key 'duraton'; did you mean 'duration'?",
        ),
        (
            minder.Scenario,
            {"world": "pond", "description": 3},
            "description: must be text, in quotes, not 3",
        ),
        (
            minder.Architecture,
            {"meta": {"enabled": 1, "backlog": 2.0}},
            "meta.enabled: must be true or false, not 1\n"
            "meta.backlog: must be a whole number, not 2.0; write 2",
        ),
        (
            minder.Study,
            {"scenarios": "mourning", "description": 3},
            "description: must be text, in quotes, not 3",
        ),
    ],
)
def test_each_fault_has_its_key_and_its_cause_and_no_more(make, table, message):
    with pytest.raises(minder.InputError) as refusal:
        make(**table)
    assert str(refusal.value) == message


def test_a_file_has_the_same_words_after_its_name():
    Path("mind.toml").write_text("[meta]\nenabled = 1\n")
    with pytest.raises(minder.InputError) as refusal:
        minder.run("mourning", "mind.toml")
    assert str(refusal.value) == "mind.toml: meta.enabled: must be true or false, not 1"

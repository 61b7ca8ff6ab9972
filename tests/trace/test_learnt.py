import csv
import json
from pathlib import Path
from unittest.mock import patch

import pytest

import minder
from minder.learners.q_learning import QLearning

SHORT = {"scenario.episodes": 8}
TEST = {"scenario.episodes": 2, "scenario.learning": False}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    output = tmp_path_factory.mktemp("trained") / "dyna.parquet"
    return minder.run("dyna-maze", "dyna-q", settings={"scenario.episodes": 15}, output=output)


def test_a_reloaded_learner_is_the_same_and_its_run_verifies_without_the_file(trained):
    saved = minder.learnt(trained.path).save("dyna.json")
    for source in (saved, trained.path, trained.learnt):
        tested = minder.run("dyna-maze", "dyna-q", settings=TEST, learnt=source)
        assert tested.learnt.encoded() == trained.learnt.encoded()
        assert tested.measures["test_steps"] <= 18
    first = minder.run("dyna-maze", "dyna-q", settings=SHORT, learnt=saved)
    saved.unlink()
    assert minder.verify(first.path)
    assert first.measures["steps"] < 25 < trained.measures["steps"]


def test_an_architecture_names_the_file_beside_it(trained):
    trained.learnt.save("lab/dyna.json")
    Path("lab/old.toml").write_text('extends = "dyna-q"\nlearnt = "dyna.json"')
    options = {"seeds": 2, "workers": 1, "settings": TEST | {"scenario.max_steps": 30}}
    study = minder.compare("dyna-maze", "lab/old.toml", "dyna-q", **options)
    assert study.table()["test_return"].to_pylist() == [1, 1, 0, 0]
    Path("lab/dyna.json").unlink()
    assert minder.rerun(study.folder, 1).measures["test_return"] == 1


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("}}}", "", "truncated, damaged or not JSON"),
        ("minder.learnt", "other", "not a saved learner"),
        ('"version": 1', '"version": 3', "needs a newer Minder"),
        ('"bits": 6', '"bits": "6"', "damaged: learners.learner.bits"),
        ('"bits": 6', '"bits": 7', "learnt with 7 bits .* this problem has 6 and 4"),
        ("dyna-q", "q-learning", "saved by q-learning, and this is dyna-q"),
        ('"model"', '"mode"', "cannot load it: it lacks 'model'"),
        ('"18": [', '"18": [1, ', "row 18 needs 4 finite values"),
        ('"18": [', '"64": [', "64 is not an observation of 6 bits"),
        ('"age": ', '"age": -', "is impossible"),
        ('"learner":', '"mind.fish":', "was learnt by mind.fish, and this run has learner"),
    ],
)
def test_a_damaged_or_mismatched_file_is_refused(trained, old, new, complaint):
    Path("bad.json").write_text(trained.learnt.encoded().decode().replace(old, new))
    with pytest.raises(minder.InputError, match=f"bad.json: .*{complaint}"):
        minder.run("dyna-maze", "dyna-q", learnt="bad.json")
    assert not Path("traces").exists()


def test_verification_covers_what_the_trace_says_was_learnt():
    with patch.object(QLearning, "save", lambda _: {"values": {}}):
        path = minder.run("dyna-maze", "q-learning", settings=SHORT).path
    assert "was learnt differs" in minder.verify(path).difference


def test_exports_hold_the_rules_and_no_formula():
    rules = [{"rule": "=1+1", "worth": -2.5}, {"rule": "01#", "worth": float("inf")}]
    with patch.object(QLearning, "rules", lambda _: rules):
        found = minder.run("dyna-maze", "q-learning", settings=SHORT, detail="measures").learnt
    with found.export("rules.csv").open() as file:
        assert list(csv.reader(file)) == [["rule", "worth"], ["'=1+1", "-2.5"], ["01#", "inf"]]
    exported = json.loads(found.export("rules.json").read_text())
    assert exported == [rules[0], {"rule": "01#", "worth": None}]
    assert str(found).splitlines() == ["rule  worth", "=1+1   -2.5", " 01#    inf"]


def test_what_is_too_large_for_the_footer_is_said_to_be():
    with patch("minder.trace.storage.writer.FOOTER_BYTES", 10):
        result = minder.run("dyna-maze", "q-learning", settings=SHORT)
    with pytest.raises(minder.InputError, match="too large to keep in the trace"):
        minder.learnt(result.path)
    assert result.learnt.rules() and minder.verify(result.path)


def test_edited_rules_are_printed_as_text_and_exported_or_refused(trained):
    def with_rule(rule):
        plain = json.loads(trained.learnt.encoded())
        plain["learners"]["learner"]["rules"] = [rule]
        Path("edited.json").write_text(json.dumps(plain))
        return minder.learnt("edited.json")

    assert "\x1b" not in str(with_rule({"\x1b[2J": "\x1b[2J"}))
    for rule in ({}, {"a": "\ud800"}):
        with pytest.raises(minder.InputError, match=r"rules\.csv: "):
            with_rule(rule).export("rules.csv")

"""A script event happens, is refused, or is said not to have happened."""

import pytest

import minder
from minder.running.catalogue import resolve_scenario
from minder.running.ending import left_out
from minder.trace.summary.event_sentences import MISSED

KIM = 'duration = "4d"\nfigures.kim.contact = "0/d"\n'
LOSS = '{ at = "1d", event = "loss", who = "kim" }'
CONTACT = 'event = "cue", cue = "contact", who = "kim"'


def written(tmp_path, *events, head=KIM):
    path = tmp_path / "s.toml"
    path.write_text(f"{head}script = [{', '.join(events)}]")
    return path


def rows(path, kind, **settings):
    live = minder.Live(path, settings=settings)
    return [event for event in live.advance("1y") if event["kind"] == kind]


@pytest.mark.parametrize(
    ("events", "words"),
    [
        (['{ at = "4d", event = "loss", who = "kim" }'], "script.0.at: 4d is too late"),
        (
            ['{ at = "1d", event = "cue", every = "1d", times = 9 }'],
            "script.0.times: 6 of the 9 fall past the end of the run, the first at 4d",
        ),
        (['{ at = "18h", event = "task", lasts = "6h" }'], "a day starts on waking"),
        (['{ at = "16h", event = "suppress", who = "kim", lasts = "1h" }'], "sleeps through"),
        (['{ at = "17h", event = "cue", who = "kim" }'], "sleeps through"),
        ([f'{{ at = "20h", {CONTACT} }}'], "sleeps through"),
        (['{ at = "2h", event = "cue", cue = "contact" }'], "needs `who`"),
        ([LOSS, f'{{ at = "2d", {CONTACT} }}'], "script.1: the cue at 2d .* kim is gone then"),
        ([LOSS, LOSS.replace("1d", "2d")], "kim is already gone"),
        ([LOSS, '{ at = "2d", event = "change", who = "kim", reward = 0 }'], "gone for good"),
        ([LOSS.replace("loss", "return")], "kim is not away"),
    ],
)
def test_an_event_that_cannot_happen_is_refused(tmp_path, events, words):
    with pytest.raises(minder.InputError, match=f"s.toml: .*{words}|s.toml: {words}"):
        resolve_scenario(written(tmp_path, *events), {})


def test_so_is_one_for_a_mind_that_is_gone(tmp_path):
    head = KIM + "minds = { kim = {}, lo = {} }\n"
    task = '{ at = "2d", event = "task", mind = "kim", lasts = "1h" }'
    with pytest.raises(minder.InputError, match="kim is gone by then"):
        resolve_scenario(written(tmp_path, LOSS, task, head=head), {})


@pytest.mark.parametrize(
    ("event", "kind", "subject"),
    [
        ('{ at = "20h", event = "task", lasts = "8h" }', "satisfy", "task"),
        ('{ at = "20h", event = "cue", cue = "danger" }', "alarm", "startle"),
        ('{ at = "20h", event = "suppress", who = "kim", lasts = "8h" }', "suppress", "kim"),
    ],
)
def test_what_outlasts_the_night_or_needs_no_attention_is_done(tmp_path, event, kind, subject):
    path = written(tmp_path, event, head=KIM + "cues.danger.enabled = false\n")
    assert [row["subject"] for row in rows(path, kind)].count(subject) == 1


def test_a_contact_is_a_visit(tmp_path):
    path = written(tmp_path, f'{{ at = "2h", {CONTACT}, every = "1d", times = 3 }}')
    assert [row["subject"] for row in rows(path, "generate")].count("greet:kim") == 3
    assert {"greet:kim"} < {row["subject"] for row in rows(path, "satisfy")}


def test_repeats_that_cannot_happen_are_told_as_such(tmp_path):
    path = written(
        tmp_path, '{ at = "6h", event = "task", lasts = "1h", every = "12h", times = 4 }'
    )
    told = [row["text"].partition(", as")[0] for row in rows(path, "script")]
    assert told == ["A task begins.", "The task ends.", "The script's 'task' is left out"] * 2
    (said,) = left_out(resolve_scenario(path, {}).spec).values()
    assert said.startswith("the task at 18h (and 1 more like it) is left out, as the mind sleeps")


def test_an_event_can_be_switched_off(tmp_path):
    assert rows(written(tmp_path, LOSS), "script", **{"scenario.script.0.enabled": False}) == []


def test_a_shortened_scenario_takes_further_settings(tmp_path):
    written(tmp_path, LOSS)
    (tmp_path / "short.toml").write_text('extends = "s.toml"\nduration = "1d"')
    short = resolve_scenario(tmp_path / "short.toml", {"scenario.figures.kim.reward": 0.5}).spec
    assert left_out(short) == {
        ("script", 0): "the loss at 1d is left out, as the run is over by then"
    }


@pytest.mark.parametrize("minds", ["", "minds = { a = {}, b = {} }\n"])
def test_a_minibot_falls_only_once(tmp_path, minds):
    fall = '{ at = "1min", event = "fall", who = "minibot-1", every = "1min", times = 2 }'
    path = written(tmp_path, fall, head=f'world = "nursery"\nduration = "5min"\n{minds}')
    each = 2 if minds else 1
    details = [row["detail"] for row in rows(path, "script")]
    assert details == ["fall"] * each + [f"{MISSED}minibot-1 is already fallen"] * each

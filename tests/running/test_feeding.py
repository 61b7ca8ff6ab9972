import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import minder
from minder.spec.units import HOUR

WARD = minder.Scenario(
    duration="2d",
    figures={"robin": {}},
    cues={"bell": {"rate": "0/d"}},
    generactivators={"answer": {"on": "bell", "when": "not busy", "plan": "check"}},
)


def bare(events):
    return [{key: value for key, value in e.items() if key != "text"} for e in events]


def answers(trace):
    return [
        e["time"] for e in trace.events() if (e["kind"], e.get("subject")) == ("generate", "answer")
    ]


def rung(path):
    with minder.Live(WARD, output=path) as live:
        for busy in (False, True, False):
            live.advance("3h")
            live.tell("busy", busy)
            live.show("bell", importance=0.9)
        live.advance("2d")
    return minder.Trace(path)


def test_what_is_fed_happens_at_the_pause_and_is_fed_again_in_a_fork():
    trace = rung("ward.parquet")
    assert answers(trace) == [3 * HOUR, 9 * HOUR]
    assert trace.header.finished and minder.verify(trace)
    assert minder.fork(trace, "4h").parting is None
    changed = minder.fork(trace, "4h", settings={"architecture.filter.threshold": 0.1})
    assert answers(changed.trace) == [3 * HOUR, 9 * HOUR] and minder.verify(changed.path)
    unfed = minder.fork(trace, "4h", drop="fed")
    assert answers(unfed.trace) == [3 * HOUR] and minder.verify(unfed.path)
    assert unfed.parting.time == 6 * HOUR


MOVES = [
    lambda live: live.show("bell"),
    lambda live: live.show("contact", "robin"),
    lambda live: live.tell("busy"),
    lambda live: live.show("bell", "bed-9"),
    lambda live: live.step(),
    lambda live: live.advance(0),
    lambda live: live.advance("47min"),
]


@settings(max_examples=12)
@given(st.lists(st.sampled_from(MOVES), max_size=12))
def test_however_it_is_fed_and_wherever_it_stops_the_trace_has_its_events_and_verifies(moves):
    with minder.Live(WARD, output="any.parquet") as live:
        events = [event for move in moves for event in move(live) or ()]
        events += live.advance(0)
    trace = minder.Trace("any.parquet")
    assert list(trace.events()) == bare(events)
    assert trace.at(live.time) == live.state() and minder.verify(trace)


def test_many_pauses_make_few_batches():
    with minder.Live(WARD, output="busy.parquet") as live:
        for _ in range(300):
            live.advance("2min")
            live.show("bell")
    assert len(list(minder.Trace("busy.parquet").batches())) == 1
    assert minder.verify("busy.parquet")


def test_each_mind_is_fed_apart():
    live = minder.Live("couple")
    first, second = live.scenario.agents()
    live.tell("busy", agent=second)
    assert ["busy" in live.state(agent).beliefs for agent in (first, second)] == [False, True]


def test_a_step_task_keeps_its_trace_and_cannot_be_fed():
    with minder.Live("chain", settings={"scenario.episodes": 3}, output="chain.parquet") as live:
        with pytest.raises(minder.InputError, match="a step task has no mind"):
            live.show("bell")
        while live.step():
            pass
    assert minder.verify("chain.parquet") and minder.learnt("chain.parquet").rules()


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda live: live.show("bel"), "did you mean 'bell'"),
        (lambda live: live.show("reminder", "robn"), "did you mean 'robin'"),
        (lambda live: live.show("bell", importance=2), "importance"),
        (lambda live: live.show(["bell"]), "names in quotes"),
        (lambda live: live.show("bell", agent="mnd"), "did you mean 'mind'"),
        (lambda live: live.tell("bussy"), "no condition speaks of the fact 'bussy'"),
        (lambda live: live.tell("near", True, "robin"), "the world keeps 'near' itself"),
        (lambda live: live.tell("gone", "robin"), "True or False"),
        (lambda live: (live.advance("2d"), live.show("bell")), "the run is over"),
        (lambda live: (live.close(), live.advance("1h")), "closed"),
    ],
)
def test_misuse_is_refused_and_leaves_no_mark(misuse, message):
    live = minder.Live(WARD, output="a.parquet")
    with live, pytest.raises(minder.InputError, match=message):
        misuse(live)
    assert minder.Trace("a.parquet").header.fed == [] and minder.verify("a.parquet")


def test_a_cue_that_nothing_watches_is_named():
    live = minder.Live(minder.Scenario(cues={"bell": {"rate": "0/d"}}, defaults=False))
    live.show("bell")
    assert "no motive or alarm watches the cue 'bell'" in live.ignored[-1].reason


@pytest.mark.parametrize("ending", ["pass", "1 / 0"])
def test_a_program_that_never_closes_it_leaves_a_trace(ending):
    program = (
        "import minder; live = minder.Live('mourning', output='left.parquet'); "
        f"live.advance('1d'); live.show('reminder', 'robin'); live.advance('1h'); {ending}"
    )
    subprocess.run([sys.executable, "-c", program], check=False, capture_output=True)
    header = minder.Trace("left.parquet").header
    assert (header.finished, header.end, len(header.fed)) == (False, 25 * HOUR, 1)
    assert minder.verify("left.parquet")

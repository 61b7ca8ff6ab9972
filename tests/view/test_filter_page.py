"""The page tells of a user's filter as `why` does."""

import re
from math import inf

import pytest

import minder
from minder.mind.attention.filters import Ratchet
from minder.spec.units import HOUR
from tests.view.test_page import go, marks, settled

OBSTACLES = {
    "below": "the filter held it back",
    "asleep": "the mind was asleep",
    "full": "management was full",
}


class NoChores(Ratchet):
    def threshold(self, motivator, now):
        return inf if motivator.motive == "chores" else super().threshold(motivator, now)

    def look_again(self, motivator, now):
        return None if motivator.motive == "chores" else super().look_again(motivator, now)


@pytest.fixture
def trace():
    mind = minder.Architecture(filter={"kind": NoChores, "notch": 0.3})
    return minder.run(minder.Scenario(duration="3d"), mind).trace


@pytest.mark.parametrize("start", [0, 30 * HOUR])
def test_the_panel_agrees_with_why(visit, trace, start):
    tab = settled(visit(minder.page(trace, start=f"{start}ms")))
    answers = set()
    for event in (
        e for kind in ("surface", "lapse") for e in trace.events(f"{start}ms", kind=kind)
    ):
        why = minder.why(trace, event["id"])
        if why.passage.event["id"] != event["id"]:
            continue
        tab.evaluate("([id, time]) => minder.explain(id, time)", [event["id"], event["time"]])
        verdict, text = settled(tab).inner_text("#verdict"), str(why).partition("Why it")[2]
        if why.passage.surfaced:
            assert re.search(r"threshold of \d.*\.", text)[0] in verdict
        else:
            assert OBSTACLES[why.passage.wait.last] in verdict
            if told := re.search(r"answer for it was (a \w+).* was [\d.]+", text):
                assert told[0] in verdict
                answers.add(told[1])
    assert "a bar" in answers


def test_the_close_up_marks_what_the_filter_asked(visit, trace):
    tab = visit(minder.page(trace))
    go(tab, "1d 6h")
    tab.click("#zooms >> text=Day")
    dots = marks(tab, "filter", "dots")
    drawn = set(zip(dots["marker"], dots["x"], (round(y, 6) for y in dots["y"]), strict=True))
    judged = list(trace.events("1d", "1d 12h", kind="judge"))
    asked = {("dash", e["time"], round(e["value"], 6)) for e in judged if "value" in e}
    barred = {("square", e["time"]) for e in judged if "value" not in e}
    assert asked and asked <= drawn
    assert barred and barred <= {dot[:2] for dot in drawn}
    assert "the filter asks" in tab.inner_text("#filter .legend")

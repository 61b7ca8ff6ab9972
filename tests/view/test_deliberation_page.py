"""The page tells of bids and searches as `why` does, and draws imagining and hurry."""

import re

import pytest

import minder
from minder.spec.units import MINUTE
from tests.lab import cue, motive
from tests.trace.test_deliberation import KITCHEN, lived
from tests.view.browsing import assert_explains_as_why_does, marks, open_event, settled


@pytest.mark.parametrize("capacity", [2, 4])
def test_the_panel_agrees_with_why(visit, capacity):
    mind = minder.Architecture(deliberative={"capacity": capacity}, meta={"backlog": 3})
    trace = minder.run(minder.Scenario(duration="3d"), mind).trace
    tab = visit(minder.page(trace))
    for event in list(trace.events(kind="outbid"))[:8]:
        open_event(tab, event)
        panel = assert_explains_as_why_does(tab, trace, event["id"])
        assert " offered " in " ".join(panel["How it fared in management"]["prose"])


def test_a_search_and_a_hurry_are_drawn_for_as_long_as_they_last(visit):
    trace = lived(
        {"deliberative": {"imagine": "3min"}, "meta": {"backlog": 2}},
        actions=KITCHEN,
        generactivators={"a": motive("x"), "b": motive("y", plan="rest")},
        plans={"rest": {"rules": [{"do": "earn"}]}},
        script=[cue("0h", "x"), cue("20min", "y")],
        duration="2h",
    )
    tab = settled(visit(minder.page(trace)))
    boxes = marks(tab, "attention", "boxes")
    drawn = set(zip(boxes["left"], boxes["right"], strict=True))
    assert {(1 * MINUTE, 7 * MINUTE), (20 * MINUTE, 40 * MINUTE)} <= drawn
    assert re.search("imagines.*hurries", tab.inner_text("#attention .legend"), re.DOTALL)
    tab.evaluate("(id) => minder.explain(id, 0)", next(trace.events(kind="surface"))["id"])
    panel = settled(tab).inner_text("#reasons")
    assert "It found a way: earn, buy, toil (event" in panel and "imagines a step" not in panel
    assert "first finds a plan of its own, for a: earn, buy, toil." in tab.text_content("#story")

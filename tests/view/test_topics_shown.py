"""A topic that matters is drawn as a figure is, and a crowd of passing ones is not."""

import minder
from minder.spec.units import DAY
from minder.view.census import richest
from minder.view.highlights import highlights_of
from minder.view.overview import Overview
from minder.view.palette import topics_of
from tests.trace.test_any_topic import Kennel, _own_registry  # noqa: F401


def test_of_hundreds_of_topics_only_the_one_that_matters_is_shown(visit):
    trace = minder.run(minder.Scenario(world=Kennel)).trace
    highlights = highlights_of(trace)
    assert (highlights.topics, highlights.turns) == (["rex"], [40 * DAY])
    overview = Overview(trace, topics_of([highlights]), [(0, 60 * DAY)], [0, 39 * DAY])
    assert [(mark.time, mark.label) for mark in overview.marks] == [(40 * DAY, "loss of rex")]
    drawn = richest([overview.census.graph], 500)
    assert {about for _, about in drawn.nodes(data="about")} == {"rex", None}
    assert "substates about rex" in visit(trace.page()).locator("#holdings").inner_text()

import base64
import re
from xml.etree import ElementTree

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure

import minder
from minder.spec.units import DAY
from minder.view.detail import windows
from tests.conftest import SHORT_LIFE
from tests.recording import AWKWARD, REFERENCE, awkward_life, recorded


def legend(owner):
    return [text.get_text() for text in owner.get_texts()]


def test_the_figure_of_a_trace_draws_its_measures():
    trace = minder.load(REFERENCE)
    figure = trace.plot(start="20d")
    assert isinstance(figure, Figure)
    attention, threshold, _, bond = figure.axes
    robin = trace.series("1d", "surfacings", about="robin", start="20d")["surfacings"]
    daily = trace.series("1d", start="20d").to_pydict()
    assert attention.patches[0].get_data().values.tolist() == robin.to_pylist()
    assert attention.patches[-1].get_data().values == pytest.approx(daily["surfacings"])
    assert threshold.lines[0].get_ydata()[:-1] == pytest.approx(daily["threshold"])
    graph = trace.graph("100d")
    held = sum(node["wealth"] for _, node in graph.nodes(data=True) if node["about"] == "robin")
    assert dict(bond.lines[0].get_xydata())[100] == pytest.approx(held)
    assert [(text.get_text(), text.xy[0]) for text in attention.texts] == [("death", 100)]
    assert bond.get_xlim() == (20, 120)


def test_two_traces_are_told_apart_and_their_parting_is_marked(short_run):
    life = minder.Scenario(**SHORT_LIFE | {"script": [], "duration": "45d"})
    figure = minder.plot(short_run, minder.run(life, seed=3, output="spared.parquet"))
    assert legend(figure.legends[0]) == ["short", "spared", "they part at 40d"]
    late = minder.plot(short_run, "spared.parquet", start="50d")
    assert late.axes[0].get_xlim() == (50, 60)
    same = minder.plot(short_run, short_run.path)
    assert legend(same.legends[0])[2] == "the same events throughout"


def test_a_label_keeps_clear_of_the_line_where_two_lives_part(short_run):
    change = {"architecture.reactive.noise": 0.3}
    fork = minder.fork(short_run.path, "41d", settings=change, output="fork.parquet")
    (label,) = minder.plot(short_run, fork).axes[0].texts
    assert (label.get_text(), label.get_horizontalalignment()) == ("death", "right")


def test_no_bin_straddles_the_turn():
    trace = recorded([], "4y", landmarks=[(730 * DAY, "loss", "robin")])
    edges = trace.plot().axes[1].lines[0].get_xdata()
    assert (edges[0], 2 in edges, edges[-1], len(edges) > 100) == (0, True, 4, True)


def test_only_the_first_agent_is_drawn():
    events = [
        {"time": 0, "kind": kind, "value": 1.0, "agent": name, "motivator": 2 * place}
        for place, name in enumerate("abb")
        for kind in ("generate", "surface")
    ]
    figure = recorded(events, "200d", agents=["a", "b"]).plot()
    assert figure.axes[0].patches[0].get_data().values.sum() == 1


def test_a_mind_with_no_currency_has_no_panel_for_one():
    figure = minder.plot(minder.run(minder.Scenario(**SHORT_LIFE), "minder1"))
    labels = [axes.get_ylabel() for axes in figure.axes]
    assert labels == ["surfacings a day", "mean threshold", "substates"]


def test_names_stay_text_in_a_figure_and_a_notebook():
    trace = awkward_life()
    figure = trace.plot()
    # Set as mathematics, the last name could not be drawn at all.
    assert ElementTree.fromstring(figure.encoded("svg")).tag.endswith("svg")
    shown = [label.replace(r"\$", "$") for label in legend(figure.axes[0].get_legend())]
    assert set(AWKWARD) <= set(shown)
    card = trace._repr_html_()
    assert "&lt;/script&gt;&lt;b&gt; is gone" in card
    assert "</script>" not in card
    assert base64.b64decode(re.search('base64,([^"]+)', card)[1]).startswith(b"\x89PNG")
    event = next(trace.events(kind="surface", about=AWKWARD[0]))
    assert "&lt;/script&gt;" in minder.why(trace, event["id"])._repr_html_()


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.integers(0, 40), min_size=1, max_size=60),
    st.lists(st.integers(0, 40), max_size=5),
    st.integers(3, 70),
)
def test_windows_are_in_order_and_within_their_budget(times, anchors, budget):
    trace = recorded([{"time": time, "kind": "cue"} for time in sorted(times)], rows_at_once=9)
    chosen = windows(trace, anchors, budget)
    ends = [end for start, until in chosen for end in (start, until + 1)]
    assert ends == sorted(ends)
    assert sum(start <= time <= until for time in times for start, until in chosen) <= budget
    assert (chosen == [(0, DAY)]) == (len(times) <= budget)


def test_repeats_crowd_the_loss_out_of_neither_the_story_nor_the_figure():
    script = [
        {"at": "1d", "event": "task", "lasts": "1h", "every": "3h", "times": 60, "label": "shift"},
        {"at": "8d 1h", "event": "loss", "who": "p", "label": "death"},
    ]
    figures = {"p": {}, "q": {"from": "9d 12h"}}
    result = minder.run(minder.Scenario(duration="11d", figures=figures, script=script))
    assert any("(death)" in line.text for line in result.account.story)
    labels = [text.get_text() for text in result.plot().axes[0].texts]
    assert labels == ["shift (repeats)", "death", "meets q"]
    close = result.plot(start="10d", until="10d 1h").axes
    assert close[-1].get_xlim() == (0, 60)
    assert close[-1].get_xlabel().startswith("Time after 10d (minutes)")

"""How two lives differ: what a fork changed and from what, and the measures side by side."""

import json
from functools import reduce
from typing import Any

from minder.spec.settings import entry, split_path
from minder.studies.formatting import figure
from minder.trace.display import moment
from minder.trace.explain.differences import COMPARED, measured_since
from minder.trace.reader import Trace
from minder.view.palette import Topic


def changes_of(trace: Trace) -> list[str]:
    """A sentence for each time that the life was forked."""
    header, sentences = trace.header, []
    tables = {"scenario": header.scenario, "architecture": header.architecture}
    earlier: dict[str, Any] = {}
    for fork in header.forks:
        changes = []
        for path, value in fork.settings.items():
            was = earlier.get(path, reduce(entry, split_path(path), tables))
            if isinstance(was, dict) and not isinstance(value, dict):
                was = was.get("kind")
            before = "was not set" if was is None else f"was {_spelt(was)}"
            changes.append(f"{path} is {_spelt(value)}, where it {before}")
        changes += [f"the script's “{label}” no longer happens" for label in fork.drop]
        earlier |= fork.settings
        when = moment(header.time(fork.at))
        told = "; ".join(changes) or "nothing is changed"
        sentences.append(f"{trace.path.name} is a fork: from {when}, {told}.")
    return sentences


def _spelt(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 120 else f"{text[:119]}…"


def differences(
    traces: list[Trace], names: list[str], topics: list[Topic], parted: int
) -> dict[str, Any] | None:
    """From the fork that only one of them has, or else from where they part, to the earlier end."""
    one, other = (trace.header for trace in traces)
    forks = [f.at for f in (*one.forks, *other.forks) if (f in one.forks) != (f in other.forks)]
    start, end = min([parted, *forks]), min(one.end, other.end)
    if start >= end:
        return None
    own = [name for name in one.standard if name in one.own_measures and name in other.standard]
    measures = one.scope().measures
    found = measured_since(traces, start, end, [*own, *COMPARED])
    rows = [_row(name.replace("_", " "), measures[name], found[name]) for name in found]
    for about in (topic.about for topic in topics[:-2] if topic.about):
        if all(about in trace.header.others_known for trace in traces):
            (values,) = measured_since(traces, start, end, ["surfacings"], about).values()
            rows.append(_row(f"surfacings about {about}", measures["surfacings"], values))
    since, until = (moment(one.time(time)) for time in (start, end))
    title = f"How the two differ, from {since} to {until}"
    return {"title": title, "headings": ["Measure", *names, "Difference"], "rows": rows}


def _row(label: str, measure: Any, values: list[float | None]) -> list[str]:
    first, second = values
    difference = None if first is None or second is None else second - first
    unit = " a day" * (measure.reduce in ("rate", "sum", "flow"))
    label = label.replace("cue flow", "net CUE").replace("goals", "everyday goals")
    return [label + unit, *map(figure, values), figure(difference, "+")]

"""Lays out a mind, or a learner in a step task, at one time."""

from collections import Counter

from rich.console import Console
from rich.table import Table

from minder.cli.terminal import plain, table
from minder.spec.units import format_duration
from minder.studies.formatting import figure
from minder.trace.reader import Trace
from minder.trace.replay.state import State

_RICHEST = 12
_MOST_TOPICS = 12
_MOST_BELIEFS = 40


def print_state(out: Console, trace: Trace, state: State) -> None:
    if (died := trace.died()) is not None and died <= state.time:
        when, since = trace.header.spell(state.time), trace.header.spell(died)
        out.print(plain(f"At {when}: gone since {since}, with nothing active", "bold"))
    elif trace.header.clock == "ms":
        _print_mind(out, state, trace.header.units_per_cue)
    else:
        _print_task(out, trace, state)


def _print_mind(out: Console, state: State, units_per_cue: int) -> None:
    facts = ["asleep" if state.asleep else "awake"]
    facts += [] if state.threshold is None else [f"threshold {state.threshold:.2f}"]
    facts += [] if state.valence is None else [f"valence {state.valence:+.1f}"]
    out.print(plain(f"At {format_duration(state.time)}: {', '.join(facts)}", "bold"))
    out.print(plain(f"Believes: {_beliefs(state)}"))

    motivators = table("<motivator", "id", "<state", "insistence", "importance")
    for id, held in state.motivators.items():
        importance = "-" if held.importance is None else f"{held.importance:.2f}"
        motivators.add_row(
            plain(held.subject), str(id), plain(held.state), f"{held.insistence:.2f}", importance
        )
    out.print()
    out.print(motivators if state.motivators else "No motivators.")

    graph = state.graph
    groups: dict[tuple[str, str], list[str]] = {}
    sizes = Counter(node["about"] for node in graph.nodes.values() if node["about"])
    listed = {None: "-"} | {about: about for about, _ in sizes.most_common(_MOST_TOPICS)}
    rest = f"{len(sizes) - _MOST_TOPICS:,} more topics"
    for name, node in graph.nodes(data=True):
        groups.setdefault((listed.get(node["about"], rest), node["role"]), []).append(name)
    structure = table("<about", "<role", "substates", "habits", "out of date", "CUE")
    for (about, role), names in sorted(groups.items(), key=lambda g: (g[0][0] == rest, g[0])):
        habits, outdated = (
            str(sum(bool(graph.nodes[name][key]) for name in names))
            for key in ("automatic", "assumes")
        )
        wealth = _cue(state, names, units_per_cue)
        structure.add_row(plain(about), plain(role), str(len(names)), habits, outdated, wealth)
    out.print()
    out.print(plain(f"Graph: {len(graph)} substates, {graph.number_of_edges()} edges", "bold"))
    out.print(structure)

    out.print()
    out.print(plain("Balances", "bold"))
    out.print(_balances(state, units_per_cue) if state.balances else "No account holds anything.")


def _beliefs(state: State) -> str:
    """Those about topics that the mind has forgotten come last."""
    known = {"", *(node["about"] for node in state.graph.nodes.values())}
    beliefs = sorted(state.beliefs, key=lambda text: (text.rpartition(".")[0] not in known, text))
    if more := beliefs[_MOST_BELIEFS:]:
        beliefs = [*beliefs[:_MOST_BELIEFS], f"and {len(more):,} more (--json has all)"]
    return ", ".join(beliefs) or "nothing of note"


def _print_task(out: Console, trace: Trace, state: State) -> None:
    """The measures up to that time, and the learner's accounts if the trace has them."""
    header = trace.header
    out.print(plain(f"After {header.spell(state.time)}", "bold"))
    if state.time:
        measures = table("<measure", "so far")
        (row,) = trace.series(state.time, list(header.own_measures), until=state.time).to_pylist()
        for name in header.own_measures:
            if row[name] is not None and (name in header.standard or name != "criterion_met"):
                measures.add_row(plain(name), figure(row[name]))
        out.print(measures)
    if state.balances:
        out.print()
        out.print(_balances(state, header.units_per_cue))


def _balances(state: State, units_per_cue: int) -> Table:
    """The richest accounts, the rest together, and those outside the economy."""
    inside = sorted((a for a in state.balances if a[0] != "@"), key=lambda a: -state.balances[a])
    rows = [(account, [account]) for account in inside[:_RICHEST]]
    if rest := inside[_RICHEST:]:
        rows.append((f"{len(rest):,} more (--json has all)", rest))
    rows += [(account, [account]) for account in sorted(state.balances.keys() - inside)]
    laid_out = table("<account", "CUE")
    for label, accounts in rows:
        laid_out.add_row(plain(label), _cue(state, accounts, units_per_cue))
    return laid_out


def _cue(state: State, accounts: list[str], units_per_cue: int) -> str:
    return f"{sum(state.balances.get(name, 0) for name in accounts) / units_per_cue:,.2f}"

"""Lays out the account of a step task."""

from rich.console import Console

from minder.cli.terminal import bar, plain, table
from minder.studies.formatting import figure
from minder.trace.storage.schema import Header
from minder.trace.summary.run_summary import Course, RunSummary
from minder.trace.summary.task_summary import totals_told

_BAR = 20


def print_learning(out: Console, header: Header, account: RunSummary) -> None:
    for course in account.courses:
        names = [n for n in course.periods[0].measures if _values(course, n)]
        drawn = _most_telling(course)
        headings = [name.replace("_", "\n", 1).replace("_", " ") for name in names]
        laid_out = table(header.clock, *headings, *[f"<{drawn}".replace("_", " ")] * bool(drawn))
        values = _values(course, drawn) if drawn else [0.0]
        low, high = min(0, *values), max(values)
        for period in course.periods:
            cells = [figure(period.measures[name]) for name in names]
            if drawn and (value := period.measures[drawn]) is not None:
                cells.append(bar(out, _BAR * (value - low) / (high - low)))
            laid_out.add_row(period.name, *cells)
        out.print()
        out.print(plain(course.title, "bold"))
        out.print(laid_out)
    if account.measures:
        totals = table("<measure", "value", "<meaning")
        for name, value, meaning in totals_told(header, account):
            totals.add_row(plain(name), figure(value), plain(meaning, "dim"))
        out.print()
        out.print(plain("Over the whole run", "bold"))
        out.print(totals)


def _values(course: Course, name: str) -> list[float]:
    return [value for period in course.periods if (value := period.measures.get(name)) is not None]


def _most_telling(course: Course) -> str | None:
    """The return if it varies by more than a tenth, and else the steps."""
    for name in (m + n for n in ("return", "steps") for m in ("exploit_", "", "test_")):
        values = _values(course, name)
        if values and max(values) - min(values) > 0.1 * max(map(abs, values)):
            return name
    return None

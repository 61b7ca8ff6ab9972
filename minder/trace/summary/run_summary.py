"""A readable account of a run: its story, and its measures period by period."""

from dataclasses import dataclass, field
from itertools import pairwise

from minder.spec.units import DAY, WEEK, YEAR, format_duration
from minder.trace.columns import Rows
from minder.trace.measures.definitions import Query
from minder.trace.measures.tally import Tally
from minder.trace.storage.schema import Header
from minder.trace.summary.turning_points import Line, Story

MOST_COURSES = 4
COURSE_MEASURES = ("surfacings", "goals", "cue_flow", "valence", "perturbances")
FIGURE_MEASURES = {"surfacings": "surfacings", "figure_flow": "cue_flow", "figure_felt": "felt"}
"""Those of a course that are about its figure. In the whole mind, one bond can hide another."""

_AFTERMATH = (
    ("first week", WEEK),
    ("rest of month 1", YEAR // 12),
    ("months 2-3", YEAR // 4),
    ("months 4-6", YEAR // 2),
    ("months 7-12", YEAR),
    ("year 2", 2 * YEAR),
    ("years 3-5", 5 * YEAR),
    ("later", 1000 * YEAR),
)


@dataclass(frozen=True)
class Period:
    name: str
    start: int
    end: int
    measures: dict[str, float | None]


@dataclass(frozen=True)
class Course:
    """`FIGURE_MEASURES` are about the figure, if it has one. The others are of the whole mind."""

    title: str
    figure: str | None
    periods: list[Period]


@dataclass(frozen=True)
class RunSummary:
    story: list[Line]
    untold: int
    """Lines left out of a story that grew too long."""
    courses: list[Course]
    uncharted: int
    """Turns in the script that get no course, there being too many."""
    substates: dict[str, int]
    """How many are about each figure at the end."""
    measures: dict[str, float | None]
    """Every standard measure over the whole run. Empty if the run did not finish."""
    others: "dict[str, RunSummary]" = field(default_factory=dict)
    """Where there are several minds, this is the first's, and these are the rest."""


class SummaryBuilder:
    """Builds an account from batches of events, in a live run or from a trace."""

    def __init__(self, header: Header, alone: bool = False) -> None:
        scope = self._scope = header.scope()
        self._agents = header.agents
        self._others = {
            name: SummaryBuilder(header.of(name), alone=True)
            for name in header.agents[1:]
            if not alone
        }
        self._own = [name for name in header.standard if name in header.own_measures]
        self._story = Story(header)
        self._outlines = _outline(header)
        self._totals = [scope.query(name, None, (0, header.duration)) for name in header.standard]
        queries = [
            query
            for _, figure, windows in self._outlines
            for window in windows.values()
            for query in self._queries(figure, window).values()
        ]
        self._tally = Tally([*queries, *self._totals], header.units_per_cue, header.faculties)

    def add(self, rows: Rows) -> None:
        for other in self._others.values():
            other.add(rows)
        if len((own := rows.of(self._agents[0], self._agents)).batch):
            self._story.add(own)
        self._tally.add(rows)

    def account(self, header: Header) -> RunSummary:
        """`header` says how far the run got. Periods that it did not complete are left out."""
        result = self._tally.result
        courses = []
        for title, figure, windows in self._outlines:
            periods = [
                Period(
                    name, *window, {n: result(q) for n, q in self._queries(figure, window).items()}
                )
                for name, window in windows.items()
                if window[1] <= header.end
            ]
            courses += [Course(title, figure, periods)] if periods else []
        totals = {query.measure: result(query) for query in self._totals if header.finished}
        story = self._story
        return RunSummary(
            story.lines,
            story.untold,
            courses,
            max(0, len(header.landmarks) - MOST_COURSES),
            dict(story.sizes),
            totals,
            {name: other.account(header.of(name)) for name, other in self._others.items()},
        )

    def _queries(self, figure: str | None, window: tuple[int, int]) -> dict[str, Query]:
        query = self._scope.query
        queries = {name: query(name, None, window) for name in (*COURSE_MEASURES, *self._own)}
        if figure is not None:
            queries |= {key: query(name, figure, window) for key, name in FIGURE_MEASURES.items()}
        return queries


def _outline(header: Header) -> list[tuple[str, str | None, dict[str, tuple[int, int]]]]:
    """A title, a figure and named windows for each course."""
    outlines: list[tuple[str, str | None, dict[str, tuple[int, int]]]] = []
    turning = [turn for turn in header.landmarks if turn[2] in header.others_known]
    weightiest = sorted(turning, key=lambda turn: turn[1] not in ("loss", "gain"))
    for time, event, figure in sorted(weightiest[:MOST_COURSES]):
        turns = [other for other, _, who in header.landmarks if who == figure]
        earliest = max([0, time - 30 * DAY, *(other for other in turns if other < time)])
        latest = min([header.duration, *(other for other in turns if other > time)])
        windows = {f"{_span(time - earliest)} before": (earliest, time)}
        start = time
        for name, reach in _AFTERMATH:
            end = min(time + reach, latest)
            whole = end == time + reach or name == "later"
            windows[name if whole else _stretch(start - time, end - time)] = start, end
            start = end
        title = f"Around the {event} ({figure}, {_span(time)})"
        outlines.append((title, figure, {n: w for n, w in windows.items() if w[1] > w[0]}))
    if not outlines:
        cuts = sorted({header.duration * quarter // 4 for quarter in range(5)})
        quarters = {_stretch(a, b): (a, b) for a, b in pairwise(cuts)}
        figures: list[str | None] = [*header.others_known[:MOST_COURSES]]
        figures = [None] if header.own_measures or not figures else figures
        outlines = [("Over the run", figure, quarters) for figure in figures]
    return outlines


def _stretch(start: int, end: int) -> str:
    if end - start >= 4 * DAY and end < 1000 * DAY:
        return f"days {start // DAY + 1}-{end // DAY}"
    return f"{_span(start)} to {_span(end)}"


def _span(time: int) -> str:
    return format_duration(time - time % DAY if time >= 4 * DAY else time, terms=2)

"""The `life` world. What it presents never depends on what the mind does."""

from bisect import bisect
from collections.abc import Collection, Iterator
from itertools import accumulate
from math import exp, nan
from typing import Any

from simpy import Timeout
from simpy.events import ProcessGenerator

from minder.core.conditions import FIGURE
from minder.core.events import NO_EVENT, Recorder
from minder.core.protocols import Cue, Outcome, Senses
from minder.core.repertoire import CONTACT, FAILING, GONE, enabled
from minder.core.streams import stream
from minder.core.timer import Clock, Schedule
from minder.spec.errors import Key
from minder.spec.units import DAY, format_rate
from minder.worlds.life.calendar import occasions
from minder.worlds.life.declarations import (
    Concern,
    CueFamily,
    Figure,
    LifeAction,
    Recurring,
    ScriptEvent,
)
from minder.worlds.life.scenario import Scenario
from minder.worlds.life.vocabulary import AWAY, BUSY, HURT, NEAR, REMINDER, TASK, TRIUMPH

_FAILURE = Outcome(False)
_VISITS = "@visits"


class Whereabouts:
    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        self.met: int | None = None
        self.gone = False
        self.absences: set[int] = set()
        """The script events that keep the figure away."""
        self.near_until = 0

    @property
    def responds(self) -> float:
        figure = self.figure
        return 1 - exp(-2 * figure.contact) if figure.responds is None else figure.responds

    def change(self, changes: dict[str, Any]) -> None:
        self.figure = self.figure.model_copy(update=changes)


def _actions(scenario: Scenario) -> dict[str, tuple[LifeAction, Outcome]]:
    return {
        name: (action, Outcome(True, action.yields, action.magnitude))
        for name, action in enabled(scenario.actions).items()
    }


class Life:
    def __init__(self, env: Clock, scenario: Scenario, recorder: Recorder, seed: int) -> None:
        self._env = env
        self._scenario = scenario
        self._record = recorder.event
        self._seed = seed
        self._schedule = Schedule(env)
        self._figures = {name: Whereabouts(f) for name, f in enabled(scenario.figures).items()}
        self._actions = _actions(scenario)
        self._series: dict[tuple[str, str | None], Recurring] = {}
        """What each recurring thing follows. Its process ends once that is replaced."""
        self._luck = stream(seed, "life", "actions")
        self._tasks: dict[int, float] = {}
        self._spells: dict[str, dict[int, bool]] = {}
        """For each fact, the script events that are holding it true or false for a while."""

    def start(self, senses: Senses) -> None:
        self._senses = senses
        scenario, start = self._scenario, self._env.process
        for name, whereabouts in self._figures.items():
            self._schedule.after(whereabouts.figure.from_, self._meet, name)
        for time, event in scenario.occurrences():
            self._schedule.after(time, self._stage, event)
        if scenario.day.awake < DAY:
            start(self._days())
        start(self._schedule.process())
        self._renew(None)

    def retune(self, scenario: Scenario, named: Collection[Key]) -> None:
        """Go on with other cues, odds and figures. The script and the duration stay."""
        former, self._scenario = self._scenario, scenario
        self._actions = _actions(scenario)
        self._renew(None)
        for name, whereabouts in self._figures.items():
            # Only what differs or is named, or this would undo a `change` in the script.
            was, now = vars(former.figures[name]), vars(scenario.figures[name])
            keys = (k for k in now if now[k] != was[k] or ("scenario", "figures", name, k) in named)
            whereabouts.change({key: now[key] for key in keys})
            if whereabouts.met is not None:
                self._renew(name)

    def act(self, action: str, about: str | None, cause: int) -> Outcome:
        declared, outcome = self._actions[action]
        if declared.succeeds < 1 and self._luck() >= declared.succeeds:
            return _FAILURE
        if declared.reaches is not None:
            outcome = self._reach(about, declared.reaches, outcome)
        if outcome.succeeded:
            for fact in declared.sets:
                self._senses.believe(fact, None, True, cause)
            for fact in declared.clears:
                self._senses.believe(fact, None, False, cause)
        return outcome

    def _reach(self, name: str | None, how: str, hoped: Outcome) -> Outcome:
        whereabouts = self._figures.get(name or "")
        if whereabouts is None or whereabouts.gone or whereabouts.absences:
            return _FAILURE
        near = whereabouts.near_until > self._env.now
        if not near and (how == "near" or self._luck() >= whereabouts.responds):
            return _FAILURE
        figure = whereabouts.figure
        if figure.conflict and self._luck() < figure.conflict:
            return Outcome(True, HURT, figure.hurt * hoped.magnitude, responded=True)
        return Outcome(True, hoped.signal, figure.reward * hoped.magnitude, responded=True)

    # What comes round by itself

    def _days(self) -> ProcessGenerator:
        awake = self._scenario.day.awake
        while True:
            yield Timeout(self._env, awake)
            self._senses.sleep(True, self._record("sleep", None, None, NO_EVENT))
            yield Timeout(self._env, DAY - awake)
            self._senses.sleep(False, self._record("wake", None, None, NO_EVENT))

    def _renew(self, about: str | None) -> None:
        """Start what recurs about one figure, or about none, unless it is under way as declared."""
        scenario = self._scenario
        if about is not None:
            timing = {"rate": format_rate(self._figures[about].figure.contact)}
            if self._replace(_VISITS, about, Recurring.model_validate(timing)):
                self._env.process(self._visit(about))
        entries = enabled(scenario.cues) | enabled(scenario.concerns)
        abouts = (about, FIGURE) if about else (None,)
        for name in scenario.cues.keys() - entries.keys():
            self._series.pop((name, about), None)
        for name, entry in entries.items():
            if entry.about not in abouts:
                self._series.pop((name, about), None)
            elif self._replace(name, about, entry):
                self._env.process(self._present(name, entry, about))

    def _replace(self, name: str, about: str | None, timing: Recurring) -> bool:
        stale = self._series.get((name, about)) != timing
        if stale:
            self._series[name, about] = timing
        return stale

    def _occasions(self, timing: Recurring, name: str, about: str | None) -> Iterator[int]:
        """All of them, even if the first are past."""
        scenario, origin = self._scenario, self._figures[about].met if about else 0
        draw = stream(self._seed, "life", "times", name, about or "")
        return occasions(timing, scenario.day.awake, origin or 0, scenario.duration, draw)

    def _present(
        self, name: str, entry: CueFamily | Concern, about: str | None
    ) -> ProcessGenerator:
        env, record, notice = self._env, self._record, self._senses.notice
        draw = stream(self._seed, "life", "variants", name, about or "")
        cues, limits = [Cue(name, about)], [1.0]
        if isinstance(entry, CueFamily):
            cues = [cue for family in entry.evokes or [name] for cue in self._cues(family, about)]
            skew = 0.0 if entry.evokes else entry.skew
            limits = list(accumulate(rank**-skew for rank in range(1, len(cues) + 1)))
        total, last = limits[-1], len(cues) - 1
        now, series, key = env.now, self._series, (name, about)
        for time in self._occasions(entry, name, about):
            cue = cues[bisect(limits, draw() * total, 0, last)]
            if time >= now:
                yield Timeout(env, time - now)
                if series.get(key) is not entry:
                    return
                now = time
                notice(cue, record("cue", cue.name, about, NO_EVENT))

    def _cues(self, family: str, about: str | None) -> list[Cue]:
        count = self._scenario.cues[family].variants
        names = [f"{family}.{rank}" for rank in range(1, count + 1)] if count > 1 else [family]
        return [Cue(name, about, family, associable=True) for name in names]

    def _meet(self, name: str) -> None:
        self._senses.meet(name, self._record("meet", name, name, NO_EVENT))
        self._figures[name].met = self._env.now
        self._renew(name)

    def _visit(self, name: str) -> ProcessGenerator:
        whereabouts, cue = self._figures[name], Cue(CONTACT, name)
        timing = self._series[_VISITS, name]
        for time in self._occasions(timing, CONTACT, name):
            if time < self._env.now:
                continue
            yield Timeout(self._env, time - self._env.now)
            if self._series[_VISITS, name] is not timing:
                return
            figure = whereabouts.figure
            if not (whereabouts.gone or whereabouts.absences):
                arrival = self._record("cue", CONTACT, name, NO_EVENT)
                whereabouts.near_until = time + figure.visit
                self._senses.believe(NEAR, name, True, arrival)
                self._senses.notice(cue, arrival)
                self._schedule.after(figure.visit, self._end_visit, name, arrival)

    def _end_visit(self, name: str, arrival: int) -> None:
        if self._figures[name].near_until <= self._env.now:
            self._senses.believe(NEAR, name, False, arrival)

    # What the script brings

    def _stage(self, event: ScriptEvent) -> None:
        senses, who = self._senses, event.who or ""
        size = event.amount if event.event == "gain" else event.importance
        staged = self._record(
            "script", event.label or event.event, event.who, NO_EVENT,
            nan if size is None else size, detail=event.event,
        )  # fmt: skip
        match event.event:
            case "loss":
                self._figures[who].gone = True
            case "absence":
                self._figures[who].absences.add(staged)
            case "return":
                self._figures[who].gone = False
                self._figures[who].absences.clear()
                senses.believe(FAILING, who, False, staged, news=True)
            case "warning":
                senses.believe(FAILING, who, True, staged, news=True)
            case "change":
                changes = event.model_dump(include={"reward", "conflict"}, exclude_none=True)
                self._figures[who].change(changes)
            case "suppress":
                senses.instruct(who, event.lasts or 0, staged)
            case "gain":
                senses.undergo(Outcome(True, event.signal or TRIUMPH, size or 0.0), who, staged)
            case "cue":
                name = event.cue or REMINDER
                family = name.partition(".")[0]
                cue = Cue(name, event.who, family, associable=family in self._scenario.cues)
                senses.notice(cue, self._record("cue", name, event.who, staged), event.importance)
            case "task":
                self._tasks[staged] = 0.9 if size is None else size
                self._announce_tasks(staged)
            case "fact":
                fact, holds = event.fact or "", event.holds is not False
                earlier = self._spells.get(fact, {})
                self._spells[fact] = earlier | {staged: holds} if event.lasts else {}
                senses.believe(fact, None, holds, staged)
        if event.event in ("loss", "absence", "return"):
            self._announce_whereabouts(who, staged)
        if event.lasts is not None:
            self._schedule.after(event.lasts, self._strike, event, staged)

    def _strike(self, event: ScriptEvent, staged: int) -> None:
        ended = self._record(
            "script", event.label or event.event, event.who, staged, detail=f"{event.event}-end"
        )
        if event.event == "absence" and event.who is not None:
            self._figures[event.who].absences.discard(staged)
            self._announce_whereabouts(event.who, ended)
        elif event.fact is not None:
            spells = self._spells[event.fact]
            if (held := spells.pop(staged, None)) is not None:
                holds = next(reversed(spells.values()), not held)
                self._senses.believe(event.fact, None, holds, ended)
        elif event.event == "task":
            del self._tasks[staged]
            self._announce_tasks(ended)

    def _announce_whereabouts(self, name: str, cause: int) -> None:
        whereabouts = self._figures[name]
        self._senses.believe(GONE, name, whereabouts.gone, cause, news=True)
        self._senses.believe(AWAY, name, bool(whereabouts.absences), cause)
        if whereabouts.gone or whereabouts.absences:
            whereabouts.near_until = 0
            self._senses.believe(NEAR, name, False, cause)

    def _announce_tasks(self, cause: int) -> None:
        self._senses.believe(BUSY, None, bool(self._tasks), cause)
        if self._tasks:
            demand = self._record("cue", TASK, None, cause)
            self._senses.notice(Cue(TASK), demand, max(self._tasks.values()))

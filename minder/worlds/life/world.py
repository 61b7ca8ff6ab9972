"""The `life` world. What it presents never depends on what the mind does."""

from collections.abc import Collection
from math import nan

from minder.core.events import NO_EVENT, Recorder
from minder.core.protocols import Cue, Outcome, Senses
from minder.core.repertoire import FAILING, GONE, enabled
from minder.core.streams import stream
from minder.core.timer import Clock, Schedule
from minder.spec.errors import Key
from minder.spec.units import DAY
from minder.worlds.life.declarations import (
    LifeAction,
    ScriptEvent,
)
from minder.worlds.life.routine import Routine
from minder.worlds.life.scenario import Scenario
from minder.worlds.life.vocabulary import AWAY, BUSY, HURT, NEAR, REMINDER, TASK, TRIUMPH
from minder.worlds.life.whereabouts import Whereabouts

_FAILURE = Outcome(False)


def _actions(scenario: Scenario) -> dict[str, tuple[LifeAction, Outcome]]:
    return {
        name: (action, Outcome(True, action.yields, action.magnitude))
        for name, action in enabled(scenario.actions).items()
    }


class Life:
    def __init__(self, env: Clock, scenario: Scenario, recorder: Recorder, seed: int) -> None:
        self._env = env
        self._scenario = scenario
        self._recorder = recorder
        self._record = recorder.event
        self._seed = seed
        self._schedule = Schedule(env)
        self._figures = {name: Whereabouts(f) for name, f in enabled(scenario.figures).items()}
        self._actions = _actions(scenario)
        self._luck = stream(seed, "life", "actions")
        self._tasks: dict[int, float] = {}
        self._spells: dict[str, dict[int, bool]] = {}
        """For each fact, the script events that are holding it true or false for a while."""

    def start(self, senses: Senses) -> None:
        self._senses = senses
        scenario, start = self._scenario, self._env.process
        self._routine = Routine(
            self._env, scenario, self._figures, self._schedule, senses, self._recorder, self._seed
        )
        for name, whereabouts in self._figures.items():
            self._schedule.after(whereabouts.figure.from_, self._meet, name)
        for time, event in scenario.occurrences():
            self._schedule.after(time, self._stage, event)
        if scenario.day.awake < DAY:
            start(self._routine.days())
        start(self._schedule.process())
        self._routine.renew(None)

    def retune(self, scenario: Scenario, named: Collection[Key]) -> None:
        """Go on with other cues, odds and figures. The script and the duration stay."""
        former, self._scenario = self._scenario, scenario
        self._routine.scenario = scenario
        self._actions = _actions(scenario)
        self._routine.renew(None)
        for name, whereabouts in self._figures.items():
            # Only what differs or is named, or this would undo a `change` in the script.
            was, now = vars(former.figures[name]), vars(scenario.figures[name])
            keys = (k for k in now if now[k] != was[k] or ("scenario", "figures", name, k) in named)
            whereabouts.change({key: now[key] for key in keys})
            if whereabouts.met is not None:
                self._routine.renew(name)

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

    def _meet(self, name: str) -> None:
        self._senses.meet(name, self._record("meet", name, name, NO_EVENT))
        self._figures[name].met = self._env.now
        self._routine.renew(name)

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

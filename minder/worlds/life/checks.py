"""Checks that every name in a scenario refers to something, and that it can be run."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from minder.core.conditions import FIGURE, Condition
from minder.core.repertoire import ACCEPTED, FATES, SELF, FirstOrder, Motive, enabled
from minder.spec.errors import Key, KeyFault, require, unknown
from minder.spec.units import DAY, format_duration
from minder.worlds.life import vocabulary
from minder.worlds.life.declarations import Concern, CueFamily

if TYPE_CHECKING:
    from minder.worlds.life.scenario import Scenario

MOST_CUES = 200_000_000
MOST_VARIANTS = 1_000_000
MOST_COPIES = 100_000
MOST_OCCURRENCES = 100_000


class Checker:
    def __init__(self, scenario: "Scenario") -> None:
        self._scenario = scenario
        self._figures = enabled(scenario.figures)
        self._plans = enabled(scenario.plans)
        self._actions = enabled(scenario.actions)
        actions = self._actions.values()
        self._facts = {vocabulary.BUSY, *(e.fact for e in scenario.script if e.fact)}
        self._facts.update(fact for action in actions for fact in (*action.sets, *action.clears))
        # A disabled family stays a valid name, so that one line can take its cues away.
        self._cues = {*vocabulary.CUES, *scenario.cues, *scenario.concerns}
        self._cues.update(action.raises for action in actions if action.raises)
        self._presented = {event.cue for event in scenario.script if event.cue}
        self._signals = {*FATES, ACCEPTED, vocabulary.HURT, vocabulary.TRIUMPH}
        self._signals.update(a.yields for a in scenario.actions.values() if a.yields)
        self._signals.update(event.signal for event in scenario.script if event.signal)

    def check(self) -> None:
        self._check_names()
        self._check_plans()
        self._check_recurrences()
        for key, motive in self._motives():
            self._check_motive(key, motive)
        for name, alarm in enabled(self._scenario.alarms).items():
            self._check_triggers(("alarms", name, "on"), alarm.on)
            require(("alarms", name, "do"), "action", alarm.do, self._actions)
        for name, reinforcer in enabled(self._scenario.reinforcers).items():
            for signal in reinforcer.on:
                require(("reinforcers", name, "on"), "signal", signal, self._signals)
        self._check_script()
        self._check_expectations()

    def _motives(self) -> Iterator[tuple[Key, Motive]]:
        for section in ("concerns", "generactivators", "norms"):
            for name, motive in enabled(getattr(self._scenario, section)).items():
                yield (section, name), motive

    def _check_names(self) -> None:
        scenario = self._scenario
        spellings: dict[str, str] = {}
        for name in scenario.figures:
            if (other := spellings.setdefault(name.casefold(), name)) != name:
                raise KeyFault(("figures", name), f"differs from {other!r} only in letter case")
        for sections in (("concerns", "generactivators", "norms", "alarms"), ("cues", "concerns")):
            taken: dict[str, str] = {}
            for section in sections:
                for name in enabled(getattr(scenario, section)):
                    if taken.setdefault(name, section) != section:
                        cause = f"this name is already used under {taken[name]}; choose another"
                        raise KeyFault((section, name), cause)
                    if name in ("attachment", "reinforcer", "learnt"):
                        raise KeyFault((section, name), "this is a reserved word; choose another")

    def _check_plans(self) -> None:
        for name, plan in self._plans.items():
            self._check_conditions(("plans", name, "done"), plan.done)
            self._check_conditions(("plans", name, "hopeless"), plan.hopeless)
            for index, rule in enumerate(plan.rules):
                self._check_conditions(("plans", name, "rules", index, "if"), rule.if_)
                require(("plans", name, "rules", index, "do"), "action", rule.do, self._actions)

    def _check_recurrences(self) -> None:
        scenario = self._scenario
        days = scenario.duration / DAY
        loads: dict[Key, float] = {("duration",): days}
        variants = 0
        for name, figure in self._figures.items():
            loads["figures", name, "contact"] = figure.contact * days
        for section in ("cues", "concerns"):
            entries: dict[str, CueFamily | Concern] = enabled(getattr(scenario, section))
            for name, entry in entries.items():
                self._check_about((section, name), entry.about)
                if entry.hours is not None and entry.hours[0] >= scenario.day.awake:
                    awake = format_duration(scenario.day.awake)
                    raise KeyFault(
                        (section, name, "hours"),
                        f"must start before bedtime, and day.awake is {awake}",
                    )
                copies = len(self._figures) if entry.about == FIGURE else 1
                span = min(entry.until or scenario.duration, scenario.duration)
                seasons = span / entry.every if entry.every else 1
                active = min(span, seasons * entry.lasts) if entry.lasts else span
                loads[section, name, "rate"] = copies * (entry.rate * active / DAY + seasons)
                variants += copies * getattr(entry, "variants", 1)
                for family in getattr(entry, "evokes", ()):
                    self._check_evoked((section, name, "evokes"), family)
                    variants += copies * scenario.cues[family].variants
                if variants > MOST_VARIANTS:
                    raise KeyFault((section, name), f"over the limit of {MOST_VARIANTS:,} cues")
        if (total := sum(loads.values())) > MOST_CUES:
            cause = f"the run would present {total:.2g} cues; the limit is {MOST_CUES:,}"
            raise KeyFault(max(loads, key=loads.__getitem__), cause)
        each = sum(getattr(motive, "about", None) == FIGURE for _, motive in self._motives())
        if each * len(self._figures) > MOST_COPIES:
            raise KeyFault(("figures",), f"over the limit of {MOST_COPIES:,} motives about figures")

    def _check_evoked(self, key: Key, name: str) -> None:
        require(key, "family of cues", name, self._scenario.cues)
        if self._scenario.cues[name].evokes:
            raise KeyFault(
                key, f"{name!r} has no cues of its own; name the families that it evokes"
            )

    def _check_motive(self, key: Key, motive: Motive) -> None:
        for plan in motive.plan:
            require((*key, "plan"), "plan", plan, self._plans)
        about = None
        if isinstance(motive, FirstOrder):
            about = motive.about
            self._check_about(key, about)
            self._check_conditions((*key, "when"), motive.when)
            self._check_triggers((*key, "on"), motive.on)
            if about is None and not motive.innate:
                raise KeyFault((*key, "innate"), "can be false only with an `about`")
            if motive.capital and not motive.innate:
                raise KeyFault((*key, "capital"), "needs `innate = true`; a parent endows the rest")
            if about is None and any(Condition.parse(c).about == FIGURE for c in motive.when):
                raise KeyFault((*key, "when"), f"speaks of {FIGURE!r}, so it needs an `about`")
        elif len(motive.plan) > 1:
            raise KeyFault((*key, "plan"), "a norm has one plan")
        for plan in motive.plan if about is None else ():
            if self._needs_figure(plan):
                cause = f"the plan {plan!r} needs a figure, and this is about none"
                raise KeyFault((*key, "plan"), cause)

    def _needs_figure(self, name: str) -> bool:
        plan = self._plans[name]
        conditions = (*plan.done, *plan.hopeless, *(c for rule in plan.rules for c in rule.if_))
        return any(Condition.parse(text).about == FIGURE for text in conditions) or any(
            self._actions[rule.do].reaches for rule in plan.rules
        )

    def _check_about(self, key: Key, about: str | None) -> None:
        if about not in (None, FIGURE) and about not in self._scenario.figures:
            raise KeyFault((*key, "about"), unknown("figure", str(about), [*self._figures, FIGURE]))

    def _check_conditions(self, key: Key, texts: list[str]) -> None:
        for fact, about, _ in map(Condition.parse, texts):
            if about is None:
                require(key, "fact", fact, self._facts)
            else:
                require(key, "figure", about, [*self._scenario.figures, FIGURE])
                require(key, "fact about a figure", fact, vocabulary.FIGURE_FACTS)

    def _is_cue(self, name: str) -> bool:
        family, _, number = name.partition(".")
        if family in self._scenario.cues and number.isascii() and number.isdecimal():
            variants = self._scenario.cues[family].variants
            return len(number) < 9 and number[0] != "0" and 1 < variants >= int(number)
        return name in self._cues

    def _check_triggers(self, key: Key, triggers: list[str]) -> None:
        for trigger in triggers:
            fact, about, _ = Condition.parse(trigger)
            if self._is_cue(trigger) or trigger in self._presented:
                continue
            if about == FIGURE or about in self._scenario.figures or fact in self._facts:
                self._check_conditions(key, [trigger])
            else:
                known = self._cues | self._presented | self._facts
                known |= {f"{FIGURE}.{fact}" for fact in vocabulary.FIGURE_FACTS}
                raise KeyFault(key, unknown("cue or condition", trigger, known))

    def _check_script(self) -> None:
        scenario = self._scenario
        watchers = (scenario.concerns, scenario.generactivators, scenario.alarms)
        watched = {cue for table in watchers for entry in table.values() for cue in entry.on}
        heeded = {signal for entry in scenario.reinforcers.values() for signal in entry.on}
        if sum(event.times for event in scenario.script) > MOST_OCCURRENCES:
            raise KeyFault(
                ("script",), f"over the limit of {MOST_OCCURRENCES:,} events, with repeats"
            )
        for index, event in enumerate(scenario.script):
            key = ("script", index)
            if event.who is not None:
                require((*key, "who"), "figure", event.who, self._figures)
                if event.at < (meeting := self._figures[event.who].from_):
                    cause = f"comes before the meeting at {format_duration(meeting)}"
                    raise KeyFault((*key, "at"), cause)
            if event.cue is not None and not self._is_cue(event.cue) and event.cue not in watched:
                raise KeyFault((*key, "cue"), unknown("cue", event.cue, self._cues | watched))
            if event.event == "gain":
                require((*key, "signal"), "signal", event.signal or vocabulary.TRIUMPH, heeded)

    def _check_expectations(self) -> None:
        subjects = self._scenario.motives()
        for index, expectation in enumerate(self._scenario.expect):
            if expectation.about not in (None, SELF):
                require(("expect", index, "about"), "figure", str(expectation.about), self._figures)
            if expectation.subject is not None:
                require(("expect", index, "subject"), "motive", expectation.subject, subjects)

"""Governors as a theory of value: one for each signal, each with its own error and its votes."""

from collections.abc import Container
from math import exp
from typing import Annotated, Any

from pydantic import Field

from minder.core.protocols import Outcome
from minder.core.repertoire import DREAD, HARM_SIGNALS, RELIEF, Repertoire
from minder.core.substate import Substate
from minder.core.valuation import Endowment
from minder.learners.governors.governor import EffectGovernor, GovernorRules, Need
from minder.learners.saved import real, whole
from minder.spec.fields import Span, written
from minder.spec.units import HOUR
from minder.value.saved import LARGEST, names, numbers, truth
from minder.value.trials import HeirParameters, Trials


class DriveParameters(HeirParameters):
    """Governors: a motivator is as insistent as the errors that it is expected to correct."""

    depletion: Span = written("1d")
    """The time in which a variable that is left alone falls to 1/e of its level."""
    appetite: Annotated[float, Field(ge=0, le=100)] = 1.25
    """A set point is this many times the level that its variable is used to."""
    adaptation: Span = written("90d")
    """The time over which that usual level is averaged."""


class Drive:
    """A variable that one signal raises and that time runs down, with its governor."""

    def __init__(self, reinforcer: str, wanted: bool, rules: GovernorRules) -> None:
        self.governor = EffectGovernor(Need(0.0, -1 if wanted else 1), rules)
        self.source = Substate(f"reinforcer.{reinforcer}", "reinforcer")
        self.wanted = wanted
        self.level = self._usual = self._weight = 0.0

    def run_down(self, time: int, parameters: DriveParameters) -> float:
        """Gives the error borne meanwhile, for each time of depletion."""
        spans, before = time / parameters.depletion, self.level
        self.level *= exp(-spans)
        mean = (before - self.level) / spans
        borne = self.governor.need.error(mean) * spans
        if self.wanted:
            kept = exp(-time / parameters.adaptation)
            self._usual += (1 - kept) * (mean - self._usual)
            # A young average is not dragged down by the time before there was anything to want.
            self._weight += (1 - kept) * (1 - self._weight)
            self.governor.need = Need(parameters.appetite * self._usual / self._weight, -1)
        return borne

    def save(self) -> dict[str, Any]:
        governor = self.governor
        return {
            "wanted": self.wanted,
            "level": self.level,
            "usual": self._usual,
            "weight": self._weight,
            "set_point": governor.need.set_point,
            "effects": governor.effects,
            "lessons": governor.lessons,
        }

    def load(self, saved: dict[str, Any], substates: Container[str]) -> None:
        governor = self.governor
        self.level, self._usual = real(saved, "level", 0, LARGEST), real(saved, "usual", 0, LARGEST)
        self._weight = real(saved, "weight", 0, 1)
        governor.need = Need(real(saved, "set_point", 0, LARGEST), governor.need.side)
        for name, effect in numbers(saved["effects"], substates).items():
            governor.effects[name] = effect
        for name in names(saved["lessons"], substates):
            governor.lessons[name] = whole(saved["lessons"], name)


class GovernorVotes(Trials):
    """Votes give insistence. Strength is the vote that a substate would get in time of need."""

    Parameters = DriveParameters
    parameters: DriveParameters

    def __init__(self, parameters: DriveParameters, endowment: Endowment) -> None:
        self.drives: dict[str, Drive] = {}
        """By signal. Each wakes when its signal first comes."""
        super().__init__(parameters, endowment)

    def retune(self, parameters: DriveParameters, repertoire: Repertoire) -> None:
        super().retune(parameters, repertoire)
        self._rules = self.rules(GovernorRules())
        if parameters.rate is not None:
            self._rules = self._rules.model_copy(update={"learning_rate": parameters.rate})
        for drive in self.drives.values():
            drive.governor.rules = self._rules

    def start(self) -> None:
        self._concerned: dict[str, list[Drive]] = {}
        """The drives that each substate has ever moved. The rest have nothing to learn of it."""
        self._settled = 0

    def conceive(self, substate: Substate, parent: Substate | None) -> float:
        self._concerned[substate.name] = []
        if parent is not None:
            for drive in self._concerned[parent.name]:
                effects = drive.governor.effects
                effects[substate.name] = self.parameters.endowment * effects.get(parent.name, 0.0)
                self._concerned[substate.name].append(drive)
        return self._promise(substate.name)

    def forget(self, substate: Substate, cause: int) -> None:
        super().forget(substate, cause)
        for drive in self._concerned.pop(substate.name):
            drive.governor.effects.pop(substate.name, None)
            drive.governor.lessons.pop(substate.name, None)

    def produce(self, substate: Substate, cause: int) -> float | None:
        self._pass_time(cause)
        return super().produce(substate, cause)

    def urge(self, substate: Substate) -> float:
        votes = 0.0
        for drive in self._concerned[substate.name]:
            votes += drive.governor.vote(drive.level, substate.name)
        return votes

    def learn(
        self, substate: Substate, outcome: Outcome, successor: Substate | None, cause: int
    ) -> float:
        self._pass_time(cause)
        name, worth = substate.name, self.repertoire.worth(outcome)
        moves: dict[Drive, float] = {}
        if successor is not None:
            for drive in self._concerned[successor.name]:
                moves[drive] = drive.governor.effects.get(successor.name, 0.0)
        elif outcome.signal == RELIEF:
            # Relief is no appetite of its own. It corrects the error that dread has made.
            fear = self._drive(DREAD, False)
            moves[fear] = -min(worth, fear.level)
        elif worth and outcome.signal is not None:
            moves[self._drive(outcome.signal, worth > 0)] = abs(worth)
        concerned = self._concerned[name]
        concerned += [drive for drive in moves if drive not in concerned]
        for drive in concerned:
            before = drive.level
            after = before + moves.get(drive, 0.0)
            drive.governor.learn(name, before, after)
            if successor is None and after != before:
                drive.level = after
                if (happiness := drive.governor.correction(before, after)) > 0:
                    self.feel("happiness", happiness, substate, cause)
        return self._promise(name)

    def anticipate(self, holder: Substate, outcome: Outcome, cause: int) -> None:
        """Dread is a variable with a governor of its own."""
        self.learn(holder, outcome, None, cause)

    def save(self) -> dict[str, Any]:
        signals = {drive: signal for signal, drive in self.drives.items()}
        return super().save() | {
            "drives": [{"signal": signal} | drive.save() for signal, drive in self.drives.items()],
            "concerned": {name: [signals[d] for d in its] for name, its in self._concerned.items()},
            "unsettled": self.clock.now - self._settled,
        }

    def load(self, saved: dict[str, Any]) -> None:
        super().load(saved)
        for row in saved["drives"]:
            if self._source(row["signal"]) is None:
                raise ValueError(f"it has a drive for {row['signal']!r}, which no reinforcer is on")
            self._drive(row["signal"], truth(row, "wanted")).load(row, self.values)
        for name in names(saved["concerned"], self.values):
            self._concerned[name] = [self.drives[signal] for signal in saved["concerned"][name]]
        self._settled = -whole(saved, "unsettled")

    def _promise(self, name: str) -> float:
        total = 0.0
        for drive in self._concerned[name]:
            total -= drive.governor.need.side * drive.governor.effects.get(name, 0.0)
        return total

    def _drive(self, signal: str, wanted: bool) -> Drive:
        if signal not in self.drives:
            self.drives[signal] = Drive(self._source(signal) or signal, wanted, self._rules)
        return self.drives[signal]

    def _source(self, signal: str) -> str | None:
        """The name of what gives it its worth."""
        if signal in HARM_SIGNALS:
            return signal.removeprefix("@")
        declared = self.repertoire.reinforcers
        return next((name for name in declared if signal in declared[name].on), None)

    def _pass_time(self, cause: int) -> None:
        time = self.clock.now - self._settled
        # The variables move slowly, and are not worth working out at every event.
        if time * 24 < min(self.parameters.depletion, 24 * HOUR):
            return
        self._settled += time
        for drive in self.drives.values():
            if (borne := drive.run_down(time, self.parameters)) > 1e-4:
                self.feel("error", -borne, drive.source, cause)

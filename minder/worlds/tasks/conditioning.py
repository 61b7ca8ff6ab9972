"""Pavlovian conditioning: phases of trials, in which nothing depends on the response."""

from itertools import accumulate, permutations
from typing import Annotated, Any, Self

import gymnasium
from gymnasium import spaces
from pydantic import Field, model_validator

from minder.learners.selectionist.stimuli import LEARNING, REINFORCER, Stimuli
from minder.spec.errors import KeyFault
from minder.spec.fields import Name, Share, Spec, Text
from minder.spec.validation import checked

Moment = Annotated[int, Field(ge=1, le=1000)]


class ConditioningTrial(Spec):
    stimuli: Annotated[dict[Name, Share], Field(max_length=30)]
    count: Annotated[int, Field(ge=1, le=100_000)]
    reinforced: Share = 0.0
    magnitude: Share = 1.0


class Phase(Spec):
    name: Text = ""
    trials: Annotated[list[ConditioningTrial], Field(min_length=1, max_length=50)]
    learning: bool = True


class Protocol(Spec):
    phases: Annotated[list[Phase], Field(min_length=1, max_length=100)]
    responses: Annotated[list[Name], Field(min_length=1, max_length=8)]
    moments: Moment = 5
    reinforcer_from: Moment | None = None
    read_at: Moment | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        for key in ("reinforcer_from", "read_at"):
            if (getattr(self, key) or 0) > self.moments:
                raise KeyFault((key,), f"a trial has only {self.moments} moments")
        if len({*self.responses, REINFORCER}) <= len(self.responses):
            raise KeyFault(("responses",), f"must differ from each other and from {REINFORCER!r}")
        for p, phase in enumerate(self.phases):
            for t, trial in enumerate(phase.trials):
                for name in sorted(trial.stimuli.keys() & {REINFORCER, LEARNING}):
                    place = ("phases", p, "trials", t, "stimuli", name)
                    raise KeyFault(place, "this name is taken; choose another")
        return self

    def legend(self) -> Stimuli:
        trials = [trial for phase in self.phases for trial in phase.trials]
        intensities: dict[str, list[float]] = {}
        for name, intensity in (entry for trial in trials for entry in trial.stimuli.items()):
            intensities.setdefault(name, []).append(intensity)
        legend = Stimuli(intensities, [trial.magnitude for trial in trials], self.responses)
        if legend.observations > 2**62:
            cause = "the stimuli's intensities can be combined in over 2^62 ways; use fewer"
            raise KeyFault(("phases",), cause)
        return legend


class ConditioningTask(gymnasium.Env[Any, Any]):
    """An episode is a trial. A phase's trials come in random order, and the last phase repeats.

    At the moment of reading, `info` has 1 or 0 for each response, and "A-B" for each difference.
    """

    def __init__(self, **given: Any) -> None:
        self.protocol = checked(Protocol, given)
        self.legend = self.protocol.legend()
        self.observation_space = spaces.Discrete(self.legend.observations)
        self.action_space = spaces.Discrete(len(self.legend.actions))
        self._enter(0)

    def _enter(self, phase: int) -> None:
        self._phase = min(phase, len(self.protocol.phases) - 1)
        self._left = [trial.count for trial in self.protocol.phases[self._phase].trials]

    def keep_up_with(self, other: "ConditioningTask") -> None:
        self._phase, self._left = other._phase, other._left.copy()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        if seed is not None:
            super().reset(seed=seed)
            self._enter(0)
        if not any(self._left):
            self._enter(self._phase + 1)
        phase = self.protocol.phases[self._phase]
        drawn = self.np_random.integers(sum(self._left))
        self._sort = next(sort for sort, left in enumerate(accumulate(self._left)) if drawn < left)
        trial = phase.trials[self._sort]
        self._levels = trial.stimuli | {LEARNING: phase.learning}
        self._magnitude = trial.magnitude * (self.np_random.random() < trial.reinforced)
        self._moment = 1
        return self._view(), {}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        protocol, reward, info = self.protocol, self._reinforcer(), {}
        # A trial that is drawn but never begun is not used up.
        self._left[self._sort] -= self._moment == 1
        if self._moment == (protocol.read_at or protocol.moments):
            made = self.legend.made(action)
            info = {name: float(name in made) for name in protocol.responses}
            info |= {f"{a}-{b}": info[a] - info[b] for a, b in permutations(info, 2)}
        ended = self._moment == protocol.moments
        self._moment += 1
        return self._view(), reward, ended, False, info

    def _reinforcer(self) -> float:
        protocol = self.protocol
        return self._magnitude * (self._moment >= (protocol.reinforcer_from or protocol.moments))

    def _view(self) -> int:
        return self.legend.write(self._levels | {REINFORCER: self._reinforcer()})

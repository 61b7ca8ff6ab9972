"""Applies the strategies, and keeps what their levers have put in force."""

from collections.abc import Callable, Mapping, Sequence
from math import isfinite
from numbers import Real
from typing import Any

from minder.core.events import NO_EVENT, Recorder
from minder.core.repertoire import Norm
from minder.core.timer import Timeline
from minder.mind.meta.suppression import Suppression
from minder.mind.meta.valency import Valency
from minder.mind.parameters import MetaParameters
from minder.mind.parts.strategy import Disturbance, Strategy, Trouble
from minder.spec.errors import InputError, unknown
from minder.spec.units import parse_duration

Prompt = Callable[[str, str | None, int], None]
"""Has a norm produce its motivator, given the topic that perturbs and the cause."""


class Remedies:
    _parameters: MetaParameters

    def __init__(
        self,
        timeline: Timeline,
        recorder: Recorder,
        valency: Valency | None,
        suppression: Suppression,
        prompt: Prompt,
    ) -> None:
        self._timeline, self._recorder = timeline, recorder
        self._valency, self._prompt = valency, prompt
        self._strategies: dict[str, Any] = {}
        self.expected_returns: dict[str, float] = {}
        """What it has learnt of each strategy: the returns that come in spite of it."""
        self._pace, self._hurried_until = 1.0, 0
        self.norms: dict[str, Norm] = {}
        self._declared: Mapping[str, Norm] = {}
        self.suppression = suppression
        self._weights: dict[str, tuple[float, int]] = {}
        """Each topic that has been reappraised, and until when."""
        self._topic: str | None = None
        self._about: str | None = None
        self._cause = NO_EVENT

    def retune(self, parameters: MetaParameters, norms: Mapping[str, Norm]) -> None:
        self._parameters, self._declared = parameters, norms
        self.norms = {
            name: norm
            for name, norm in norms.items()
            if parameters.enabled
            and (parameters.last_resort if norm.last_resort else parameters.second_order)
        }
        if not parameters.enabled:
            self._weights.clear()
            self._hurried_until = 0

    def use(self, strategies: Sequence[Strategy]) -> None:
        self._strategies = {}
        for strategy in [variant for each in strategies for variant in each.variants()]:
            name = str(strategy.name)
            while name in self._strategies:
                name += "'"
            self._strategies[name] = strategy

    def tone(self) -> str | None:
        return self._valency.sign if self._valency else None

    def _state(self, name: Trouble, topic: str | None) -> Disturbance:
        return Disturbance(name, topic, self.tone(), self._valency.tone if self._valency else None)

    def try_next(self, topic: str, about: str | None, tried: list[str], onset: int) -> str | None:
        """One strategy against a perturbance. Once all have failed, the round begins again."""
        state = self._state("perturbance", topic)
        for name in sorted(self._strategies, key=self._standing):
            if name not in tried and self._suits(self._strategies[name], state):
                tried.append(name)
                self._apply(self._strategies[name], state, about, onset)
                return name
        tried.clear()
        return None

    def _standing(self, name: str) -> tuple[bool, float]:
        """What has not yet been tried is hoped to work perfectly."""
        learnt = self.expected_returns if self._parameters.learning_rate else {}
        return bool(self._strategies[name].last_resort), learnt.get(name, 0.0)

    def assess(self, name: str, about: str | None, returns: int, cause: int) -> None:
        """So many returns came while a strategy had its turn."""
        if rate := self._parameters.learning_rate:
            expected = self.expected_returns.get(name, float(returns))
            self.expected_returns[name] = expected = expected + rate * (returns - expected)
            self._recorder.event("assess", name, about, cause, expected)

    def pace(self) -> float:
        return self._pace if self._timeline.now < self._hurried_until else 1.0

    def answer(self, name: Trouble, topic: str | None, about: str | None, cause: int) -> None:
        """Every strategy that suits a state."""
        state = self._state(name, topic)
        for strategy in self._strategies.values():
            if self._suits(strategy, state):
                self._apply(strategy, state, about, cause)

    def _suits(self, strategy: Any, state: Disturbance) -> bool:
        # Untyped, or compiled code would refuse any answer but Python's own True and False.
        return bool(strategy.suits(state, self._timeline.now))

    def _apply(self, strategy: Strategy, state: Disturbance, about: str | None, cause: int) -> None:
        if strategy.announced:
            # The bare word marks the plan of last resort itself.
            detail = "after-last-resort" if state.name == "last-resort" else state.name
            cause = self._recorder.event("strategy", strategy.name, about, cause, detail=detail)
        outer = self._topic, self._about, self._cause
        self._topic, self._about, self._cause = state.topic, about, cause
        strategy.apply(state, self._timeline.now)
        self._topic, self._about, self._cause = outer

    def weight(self, topic: str) -> float:
        if not self._weights or topic not in self._weights:
            return 1.0
        weight, until = self._weights[topic]
        if self._timeline.now < until:
            return weight
        del self._weights[topic]
        return 1.0

    # The levers

    def suppress(self, topic: object, lasts: object) -> None:
        name, about = self._named(topic, "suppress")
        if self.suppression.allowed:
            self.suppression.begin(name, about, self._until(lasts), self._cause)

    def reappraise(self, topic: object, weight: float, lasts: object) -> None:
        name, about = self._named(topic, "reappraise")
        if not (isfinite(weight) and weight >= 0):
            raise InputError(f"reappraise: the weight must be a number from 0, not {weight}")
        self._weights[name] = weight, self._until(lasts)
        self._recorder.event("reappraise", name, about, self._cause, weight)

    def hurry(self, pace: float, lasts: object) -> None:
        if not 0 < pace < 1:
            raise InputError(f"hurry: the pace must be above 0 and below 1, not {pace}")
        self._pace, self._hurried_until = pace, self._until(lasts)
        self._recorder.event(
            "hurry", None, None, self._cause, self._hurried_until - self._timeline.now
        )

    def call_on(self, name: str) -> None:
        if name not in self._declared:
            raise InputError(f"call_on: {unknown('norm', name, self._declared)}")
        if name in self.norms:
            last = self.norms[name].last_resort
            attempt = self._recorder.event(
                "strategy", name, self._about, self._cause, detail="last-resort" if last else "norm"
            )
            self._prompt(name, self._topic, attempt)
            if last:
                self.answer("last-resort", self._topic, self._about, attempt)

    def _named(self, topic: object, lever: str) -> tuple[str, str | None]:
        if not isinstance(topic, str):
            raise InputError(
                f"{lever}: needs a topic, not {topic!r}; an overload or a backlog has none"
            )
        return topic, self._about if topic == self._topic else topic

    def _until(self, lasts: object) -> int:
        if lasts is None:
            return self._timeline.now + self._parameters.patience
        given: Any = parse_duration(lasts) if isinstance(lasts, str) else lasts
        time = float(given) if isinstance(given, Real) else 0.0
        if not 0 < time < 2**61:
            raise InputError(f'lasts: must be milliseconds above 0, or such as "2h"; not {lasts!r}')
        return self._timeline.now + max(1, round(time))


class LeverPanel:
    """All that a strategy is handed."""

    def __init__(self, remedies: Remedies) -> None:
        self._remedies = remedies

    @property
    def norms(self) -> Mapping[str, Norm]:
        return dict(self._remedies.norms)

    @property
    def may_suppress(self) -> bool:
        return self._remedies.suppression.allowed

    def suppress(self, topic: object, lasts: object = None) -> None:
        self._remedies.suppress(topic, lasts)

    def reappraise(self, topic: object, weight: float, lasts: object = None) -> None:
        self._remedies.reappraise(topic, weight, lasts)

    def hurry(self, pace: float, lasts: object = None) -> None:
        self._remedies.hurry(pace, lasts)

    def call_on(self, norm: str) -> None:
        self._remedies.call_on(norm)

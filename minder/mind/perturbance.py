"""Detects perturbance, and works through the strategies against the mind's own states."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import exp, nan
from typing import Final

from minder.core.events import NO_EVENT, Recorder
from minder.core.repertoire import Norm
from minder.mind.parameters import MetaParameters
from minder.mind.valency import Valency
from minder.spec.units import HOUR

_SUPPRESSION: Final = "@suppression"
# A perturbance ends well below the level at which it begins, so that it does not flicker.
_CALM: Final = 0.5


@dataclass
class Topic:
    """Something whose motivators have come back after rejection."""

    name: str
    about: str | None
    returns: float = 0.0
    """How many lately, as of `counted`."""
    counted: int = 0
    latest: int = NO_EVENT
    onset: int | None = None
    """The event that began its perturbance, while that lasts."""
    began: int = 0
    tried: list[str] = field(default_factory=list)
    verdict_at: int = 0
    """A return after this time means that the last strategy has failed."""


class Perturbances:
    def __init__(
        self, valency: Valency | None, recorder: Recorder, prompt: Callable[[str, int], None]
    ) -> None:
        self._valency = valency
        self._recorder = recorder
        self._prompt = prompt
        self.topics: dict[str, Topic] = {}
        self.suppression: int | None = None
        """The event that began the suppression now in force."""
        self.suppressed_until = 0
        self.suppressed: set[str] = set()
        """The topics that it is aimed at."""

    def retune(self, parameters: MetaParameters, norms: Mapping[str, Norm], now: int) -> None:
        self._parameters = parameters
        self._norms = {
            name: norm
            for name, norm in norms.items()
            if parameters.enabled
            and (parameters.last_resort if norm.last_resort else parameters.second_order)
        }
        if not (parameters.enabled and parameters.suppression):
            self.suppressed_until = min(self.suppressed_until, now)
        for topic in () if parameters.enabled else self.topics.values():
            topic.returns = 0.0

    def count_return(self, name: str, about: str | None, surfacing: int, now: int) -> bool:
        """True if this makes a new perturbance."""
        topic = self.topics.get(name) or self.topics.setdefault(name, Topic(name, about))
        topic.returns = self._returns(topic, now) + 1
        topic.counted, topic.latest = now, surfacing
        return topic.onset is None and topic.returns >= self._parameters.perturbance

    def review(self, now: int, asleep: bool) -> None:
        level = self._parameters.perturbance
        for topic in list(self.topics.values()):
            returns = self._returns(topic, now)
            if topic.onset is None and returns >= level:
                valence = self._valency.tone if self._valency else None
                topic.onset = self._recorder.event(
                    "perturbance", topic.name, topic.about, topic.latest,
                    nan if valence is None else valence, detail=self._tone(),
                )  # fmt: skip
                topic.began = topic.verdict_at = now
            if returns < _CALM:
                del self.topics[topic.name]
                if topic.onset is not None:
                    hours = (now - topic.began) / HOUR
                    self._recorder.event(
                        "calm", topic.name, topic.about, topic.onset, hours, detail="perturbance"
                    )
            elif topic.onset is not None and topic.counted >= topic.verdict_at and not asleep:
                self._try_next_strategy(topic, topic.onset, now)

    def suppress(self, name: str, about: str | None, until: int, cause: int) -> None:
        self.suppression = self._recorder.event("suppress", name, about, cause)
        self.suppressed_until = max(self.suppressed_until, until)
        self.suppressed.add(name)

    def answer(self, state: str, about: str | None, cause: int) -> None:
        """Call on every norm that speaks to a state."""
        for name in self._norms_on(state):
            self._call_on(name, about, cause)

    def _returns(self, topic: Topic, now: int) -> float:
        return topic.returns * exp((topic.counted - now) / self._parameters.perturbance_memory)

    def _try_next_strategy(self, topic: Topic, onset: int, now: int) -> None:
        tone = self._tone()
        strategies = [_SUPPRESSION] if self._parameters.suppression and tone != "positive" else []
        strategies += self._norms_on("perturbance")
        if tone == "negative":
            strategies += self._norms_on("perturbance", last_resort=True)
        strategy = next((name for name in strategies if name not in topic.tried), None)
        topic.verdict_at = now + self._parameters.patience
        if strategy is None:
            topic.tried.clear()
            return
        topic.tried.append(strategy)
        if strategy == _SUPPRESSION:
            self.suppress(topic.name, topic.about, topic.verdict_at, onset)
            return
        attempt = self._call_on(strategy, topic.about, onset)
        if self._norms[strategy].last_resort:
            self.answer("last-resort", topic.about, attempt)

    def _tone(self) -> str | None:
        return self._valency.sign if self._valency else None

    def _norms_on(self, state: str, last_resort: bool = False) -> list[str]:
        tones = ("any", self._tone())
        return [
            name
            for name, norm in self._norms.items()
            if norm.on == state and norm.last_resort == last_resort and norm.tone in tones
        ]

    def _call_on(self, name: str, about: str | None, cause: int) -> int:
        manner = "last-resort" if self._norms[name].last_resort else "norm"
        attempt = self._recorder.event("strategy", name, about, cause, detail=manner)
        self._prompt(name, attempt)
        return attempt

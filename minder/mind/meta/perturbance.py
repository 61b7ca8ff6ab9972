"""Detects perturbance, and says when it is time for another strategy."""

from dataclasses import dataclass, field
from math import exp, nan
from typing import Final

from minder.core.events import NO_EVENT, Recorder
from minder.mind.meta.remedies import Remedies
from minder.mind.meta.valency import Valency
from minder.mind.parameters import MetaParameters
from minder.spec.units import HOUR

# A perturbance ends well below the level at which it begins, so that it does not flicker.
_CALM: Final = 0.5


@dataclass
class Preoccupation:
    """A topic that has taken attention against management's will."""

    topic: str
    about: str | None
    returns: float = 0.0
    """How many lately, as of `counted`."""
    counted: int = 0
    latest: int = NO_EVENT
    onset: int | None = None
    """The event that began its perturbance, while that lasts."""
    began: int = 0
    tried: list[str] = field(default_factory=list)
    on_trial: str | None = None
    """The strategy that has its turn, until that is assessed."""
    in_spite: int = 0
    """The returns that have come during that turn."""
    verdict_at: int = 0
    """A return after this time means that the last strategy has failed."""


class Perturbances:
    _parameters: MetaParameters

    def __init__(self, valency: Valency | None, recorder: Recorder, remedies: Remedies) -> None:
        self._valency, self._recorder, self._remedies = valency, recorder, remedies
        self.topics: dict[str, Preoccupation] = {}
        self._futile: dict[str, int] = {}
        """Each topic whose last thought came to nothing, and when. The oldest come first."""

    def retune(self, parameters: MetaParameters) -> None:
        self._parameters = parameters
        if not parameters.enabled:
            for worry in self.topics.values():
                worry.returns = 0.0

    def note_outcome(self, topic: str, fruitful: bool, now: int) -> None:
        futile = self._futile
        if futile:
            futile.pop(topic, None)
        if not fruitful:
            futile[topic] = now
            while not self._is_recent(futile[oldest := next(iter(futile))], now):
                del futile[oldest]

    def is_unwanted(self, topic: str, suppressed: bool, now: int) -> bool:
        """Whether a thought counts as a return, though no rejection has sent this one back."""
        futile = topic in self._futile and self._is_recent(self._futile[topic], now)
        return (futile or suppressed) and self._parameters.futility

    def _is_recent(self, time: int, now: int) -> bool:
        return now - time <= self._parameters.perturbance_memory

    def returns(self, now: int) -> float:
        """How many there have lately been of the topics that perturb."""
        total = 0.0
        for worry in self.topics.values():
            if worry.onset is not None:
                total += self._returns(worry, now)
        return total

    def count_return(self, topic: str, about: str | None, surfacing: int, now: int) -> bool:
        """True if this makes a new perturbance."""
        worry = self.topics.get(topic) or self.topics.setdefault(topic, Preoccupation(topic, about))
        worry.returns = self._returns(worry, now) + 1
        worry.counted, worry.latest = now, surfacing
        worry.in_spite += now < worry.verdict_at
        return worry.onset is None and worry.returns >= self._parameters.perturbance

    def review(self, now: int, asleep: bool) -> None:
        for worry in list(self.topics.values()):
            returns = self._returns(worry, now)
            if worry.onset is None and returns >= self._parameters.perturbance:
                valence = self._valency.tone if self._valency else None
                worry.onset = self._recorder.event(
                    "perturbance", worry.topic, worry.about, worry.latest,
                    nan if valence is None else valence, detail=self._remedies.tone(),
                )  # fmt: skip
                worry.began = worry.verdict_at = now
            # Sleep would make any strategy look good.
            if worry.on_trial is not None and (asleep or now >= worry.verdict_at):
                if now >= worry.verdict_at:
                    self._remedies.assess(worry.on_trial, worry.about, worry.in_spite, worry.latest)
                worry.on_trial = None
            if returns < _CALM:
                del self.topics[worry.topic]
                if worry.onset is not None:
                    hours = (now - worry.began) / HOUR
                    self._recorder.event(
                        "calm", worry.topic, worry.about, worry.onset, hours, detail="perturbance"
                    )
            elif worry.onset is not None and worry.counted >= worry.verdict_at and not asleep:
                worry.verdict_at = now + self._parameters.patience
                worry.in_spite = 0
                worry.on_trial = self._remedies.try_next(
                    worry.topic, worry.about, worry.tried, worry.onset
                )

    def _returns(self, worry: Preoccupation, now: int) -> float:
        return worry.returns * exp((worry.counted - now) / self._parameters.perturbance_memory)

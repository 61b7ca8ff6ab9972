"""The bundled filters."""

from collections.abc import Hashable
from math import exp
from typing import Annotated

from pydantic import Field

from minder.mind.parts.filter import Filter, FilterParameters, Gain
from minder.mind.parts.view import MotivatorView
from minder.spec.fields import Span, written
from minder.spec.units import HOUR


class OneThreshold(Filter):
    """MINDER1's filter: whatever raises the threshold raises it against everything."""


class TopicFilterParameters(FilterParameters):
    """A threshold for each topic. Suppression raises only that of the topic that it is aimed at."""

    thresholds: Annotated[
        dict[str, Gain], Field(json_schema_extra={"unit": "table of topic = 0 to 10"})
    ] = {}
    """What stands in place of `threshold` for these topics."""


class TopicThresholds(Filter):
    Parameters = TopicFilterParameters
    parameters: TopicFilterParameters

    def threshold(self, motivator: MotivatorView, now: int) -> float:
        attention, parameters, topic = self.attention, self.parameters, motivator.topic
        level = attention.level
        if topic not in attention.suppressed:
            level -= attention.suppression
        if topic in parameters.thresholds:
            level += parameters.thresholds[topic] - parameters.threshold
        return level

    def discriminates(self) -> bool:
        return bool(self.attention.suppressed or self.parameters.thresholds)

    def group(self, motivator: MotivatorView) -> Hashable:
        topic = motivator.topic
        apart = topic in self.attention.suppressed or topic in self.parameters.thresholds
        return topic if apart else None


class RatchetParameters(FilterParameters):
    """One threshold, which each surfacing raises and time relaxes."""

    notch: Gain = 0.15
    """What each surfacing adds."""
    relaxes: Span = written("20min")
    """The time in which all that has been added falls to 1/e."""


class Ratchet(Filter):
    Parameters = RatchetParameters
    parameters: RatchetParameters

    def start(self) -> None:
        self._raised, self._raised_at = 0.0, 0

    def _raise(self, now: float) -> float:
        return self._raised * exp((self._raised_at - now) / self.parameters.relaxes)

    def threshold(self, motivator: MotivatorView, now: int) -> float:
        return self.attention.level + self._raise(now)

    def surfaced(self, motivator: MotivatorView, now: int) -> None:
        self._raised, self._raised_at = self._raise(now) + self.parameters.notch, now

    def look_again(self, motivator: MotivatorView, now: int) -> float | None:
        slope = motivator.urgency / HOUR if self.parameters.urgency else 0.0
        margin, wait = motivator.insistence - self.attention.level, 0.0
        if (margin <= 0 and not slope) or margin >= self._raise(now):
            return None
        # The shortfall is convex, so Newton's method comes up to the crossing and never passes it.
        while True:
            raised = self._raise(now + wait)
            step = (raised - margin - slope * wait) / (slope + raised / self.parameters.relaxes)
            if step < max(0.5, wait * 1e-12):
                return wait + step
            wait += step

    def group(self, motivator: MotivatorView) -> Hashable:
        return None

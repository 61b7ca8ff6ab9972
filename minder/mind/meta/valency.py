"""Valency: the circulation of value as meta-management reads it."""

from collections.abc import Callable
from math import exp

from minder.core.events import Recorder
from minder.core.ledger import UNIT, Circulation
from minder.spec.units import DAY


class Valency:
    """Net flow gives the tone, and all exchange the intensity, both in CUE a day."""

    def __init__(
        self,
        circulation: Circulation,
        recorder: Recorder,
        express: Callable[[str | None, int], None],
    ) -> None:
        self._express = express
        self.indifference = 0.0
        self.tone: float | None = None
        self._intensity = 0.0
        self._circulation = circulation
        self._memory: int | None = None
        self._recorder = recorder
        self._read_at = 0
        self._net = self._turnover = 0

    def monitor(self, memory: int | None, now: int) -> None:
        """Read the circulation with this memory or, given None, not at all."""
        if memory is None and self._memory is not None and self.tone is not None:
            self.tone, self._intensity = None, 0.0
            # An event with no value ends the last reading, and is not one itself.
            ending = self._recorder.event("valence", None, None, self._circulation.latest)
            self._express(None, ending)
        if self._memory is None:
            self._read_at, (self._net, self._turnover) = now, self._totals()
        self._memory = memory

    @property
    def fading(self) -> bool:
        """Whether a further reading would differ even if nothing more flowed."""
        return self._intensity > 0.01

    def read(self, now: int, period: int) -> None:
        """Whatever flows rouses a resting mind, so it came within the last `period`."""
        elapsed = now - self._read_at
        if elapsed == 0 or self._memory is None:
            return
        net, turnover = self._totals()
        kept = exp(-elapsed / self._memory)
        span = min(elapsed, period)
        weight = (1 - exp(-span / self._memory)) * DAY / span / UNIT
        self.tone = (self.tone or 0.0) * kept + (net - self._net) * weight
        self._intensity = self._intensity * kept + (turnover - self._turnover) * weight
        self._read_at, self._net, self._turnover = now, net, turnover
        self._report()

    @property
    def sign(self) -> str | None:
        if self.tone is None or abs(self.tone) <= self.indifference:
            return None
        return "positive" if self.tone > 0 else "negative"

    def _report(self) -> None:
        reading = self._recorder.event(
            "valence", None, None, self._circulation.latest, self.tone or 0.0, rate=self._intensity
        )
        self._express(self.sign, reading)

    def _totals(self) -> tuple[int, int]:
        flow = self._circulation
        return flow.gained - flow.lost, flow.gained + flow.lost + flow.exchanged

"""How far a mind believes that a threat will come true, and where it has learnt otherwise."""

from math import fsum


class Credence:
    """Fear goes wherever the mind does. Safety stays with the cues among which it was learnt.

    A `place` is the families of the cues that were last noticed, one entry for each cue.
    """

    def __init__(self) -> None:
        self.fear: float | None = None
        """None until experience has moved it from what the mind is born with."""
        self.safety: dict[str, float] = {}
        """For each family of cues, the share of the fear that it holds down."""

    def at(self, place: list[str], prior: float) -> float:
        safety = fsum([self.safety.get(family, 0.0) for family in place]) / len(place)
        return self._fear(prior) * (1 - safety)

    def confirm(self, place: list[str], prior: float, rate: float) -> None:
        self.fear = self._fear(prior) + rate * (1 - self._fear(prior))
        for family in dict.fromkeys(place):
            if family in self.safety:
                self.safety[family] *= 1 - rate

    def learn_safety(self, place: list[str], rate: float) -> None:
        for family in dict.fromkeys(place):
            safety = self.safety.get(family, 0.0)
            self.safety[family] = safety + rate * (1 - safety)

    def unlearn(self, prior: float, rate: float) -> None:
        self.fear = self._fear(prior) * (1 - rate)

    def _fear(self, prior: float) -> float:
        return prior if self.fear is None else self.fear

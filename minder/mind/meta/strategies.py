"""The bundled strategies."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from minder.mind.parts.strategy import Disturbance, Strategy, StrategyParameters
from minder.spec.fields import Span, written


class Suppress(Strategy):
    """Raises the threshold against a perturbance that is not pleasant."""

    announced = False

    def suits(self, state: Disturbance, now: int) -> bool:
        return state.name == "perturbance" and state.tone != "positive" and self.levers.may_suppress

    def apply(self, state: Disturbance, now: int) -> None:
        self.levers.suppress(state.topic or "")


class CallOnNorms(Strategy):
    """Gives each norm its turn. The plan of last resort comes last, and only in pain."""

    announced = False
    norm = ""

    @property
    def name(self) -> str:
        return f"norms.{self.norm}"

    def variants(self) -> Sequence[Strategy]:
        norms, variants = self.levers.norms, []
        for name in sorted(norms, key=lambda name: norms[name].last_resort):
            variants.append(type(self)(self.parameters, self.draw, self.levers))
            variants[-1].norm, variants[-1].last_resort = name, norms[name].last_resort
        return variants

    def suits(self, state: Disturbance, now: int) -> bool:
        norm = self.levers.norms[self.norm]
        if norm.last_resort and (state.name, state.tone) != ("perturbance", "negative"):
            return False
        return norm.on == state.name and norm.tone in ("any", state.tone)

    def apply(self, state: Disturbance, now: int) -> None:
        self.levers.call_on(self.norm)


class HurryParameters(StrategyParameters):
    """Stops deliberating in a backlog: decisions are quick, and go by insistence, unassessed."""

    pace: Annotated[float, Field(gt=0, lt=1)] = 0.02
    """The share of its usual time that deciding, scheduling, expanding and switching then take."""
    lasts: Span = written("20min")
    """How long it goes on before the backlog is looked at again."""


class Hurry(Strategy):
    Parameters = HurryParameters
    parameters: HurryParameters
    announced = False

    def suits(self, state: Disturbance, now: int) -> bool:
        return state.name == "backlog"

    def apply(self, state: Disturbance, now: int) -> None:
        self.levers.hurry(self.parameters.pace, self.parameters.lasts)

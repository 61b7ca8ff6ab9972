"""One unit of a selection network: its activation rule and its learning rule."""

from math import erf, exp, fsum, sqrt
from typing import Annotated, Literal

from pydantic import Field

from minder.core.streams import Draw
from minder.spec.fields import Share, Spec

Role = Literal["input", "sensory", "hippocampal", "motor", "output", "dopaminergic"]


class NetworkRules(Spec):
    """The constants of the activation and learning rules."""

    summation: Share = 0.1
    """Tau: how much of the last step's excitation adds to this one's."""
    decay: Share = 0.1
    """Kappa: how fast a unit fades when its excitation is below its threshold."""
    decay_of: Literal["activation", "excitation"] = "activation"
    """What such a unit keeps a part of. Published simulators differ."""
    threshold_mean: Share = 0.2
    """The mean of the normal threshold, which each unit draws afresh at each step."""
    threshold_sd: Annotated[float, Field(gt=0, le=10)] = 0.15
    """Its standard deviation."""
    increment: Share = 0.5
    """Alpha: the rate at which weights grow."""
    decrement: Share = 0.1
    """Beta: the rate at which they shrink."""
    least_discrepancy: Share = 0.05
    """Weights grow at a discrepancy of this or more, and shrink below it."""
    signed_discrepancy: bool = True
    """If false, a fall in dopaminergic activation counts as no change."""
    amplifier: Literal["previous", "present", "dopaminergic"] = "previous"
    """D's discrepancy adds to H's, times one less H's previous, H's present change, or itself."""
    order: Literal["shuffled", "discrepancy-first"] = "discrepancy-first"
    """Units are updated one by one at random; or dopaminergic, hippocampal, then the rest so."""


def logistic(x: float) -> float:
    return 1 / (1 + exp((0.5 - x) / 0.1))


REST = logistic(0.0)


class Afferents:
    """A unit's modifiable connections of one sign. Their weights never add up to more than 1."""

    __slots__ = ("weights",)

    def __init__(self) -> None:
        self.weights: dict[Unit, float] = {}

    def drive(self) -> float:
        total = 0.0
        for source, weight in self.weights.items():
            total += source.activation * weight
        return total

    def strengthen(self, rate: float) -> None:
        """They compete for the weight that is left, each by its part in the drive."""
        weights = self.weights
        if drive := self.drive():
            gain = rate * (1 - fsum(weights.values())) / drive
            for source in weights:
                weights[source] *= 1 + gain * source.activation

    def weaken(self, rate: float) -> None:
        weights = self.weights
        for source in weights:
            weights[source] *= 1 - rate * source.activation


class Unit:
    __slots__ = (
        "activation", "excitation", "excitatory", "inhibitory", "name", "role", "unconditional",
    )  # fmt: skip

    def __init__(self, name: str, role: Role, unconditional: bool = False) -> None:
        self.name, self.role = name, role
        self.unconditional = unconditional
        """Whether the reinforcer drives it, by a connection that never changes."""
        self.excitatory, self.inhibitory = Afferents(), Afferents()
        self.rest()

    def rest(self) -> None:
        self.activation = self.excitation = REST

    def activate(self, reinforcer: float, rules: NetworkRules, draw: Draw) -> None:
        before = self.excitation
        now = self.excitation = logistic(self.excitatory.drive())
        inhibition = logistic(self.inhibitory.drive()) if self.inhibitory.weights else 0.0
        if self.unconditional and reinforcer > 0:
            self.activation = reinforcer
        elif now <= inhibition:
            self.activation = 0.0
        # The chance that a normal threshold lies below the excitation.
        elif 2 * draw() < 1 + erf((now - rules.threshold_mean) / (rules.threshold_sd * sqrt(2))):
            self.activation = now + rules.summation * before * (1 - now) - inhibition
        elif rules.decay_of == "activation":
            self.activation *= 1 - rules.decay * (1 - self.activation)
        else:
            self.activation = (1 - rules.decay) * before

    def learn(self, discrepancy: float, rules: NetworkRules) -> None:
        for afferents in (self.excitatory, self.inhibitory):
            if not afferents.weights:
                continue
            if discrepancy >= rules.least_discrepancy:
                # The hippocampal signal can pass 1, and more than all the free weight is not there.
                afferents.strengthen(min(1.0, rules.increment * self.activation * discrepancy))
            else:
                afferents.weaken(rules.decrement * self.activation)

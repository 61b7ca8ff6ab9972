"""The parameters of XCS. The symbols are those of its literature."""

from typing import Annotated

from pydantic import Field

from minder.core.learner import LearnerParameters
from minder.spec.fields import Share

Count = Annotated[int, Field(ge=0, le=10**9)]
Positive = Annotated[float, Field(gt=0, le=1)]


class XCSParameters(LearnerParameters):
    """Rules that predict their payoff, and breed by the accuracy of that prediction."""

    population: Annotated[int, Field(ge=2, le=1_000_000)] = 2000
    """The most rules, counting copies (N)."""
    exploration: Share = 0.5
    """The chance of a random action while exploring."""
    learning_rate: Positive = 0.2
    """How fast a rule's estimates move (beta)."""
    discount: Share = 0.71
    """What the next step's payoff is worth (gamma)."""
    tolerance: Positive = 0.01
    """The most error in an accurate rule, as a share of the largest reward yet (epsilon 0)."""
    falloff: Positive = 0.1
    """The accuracy of a rule just past that error (alpha)."""
    power: Annotated[float, Field(gt=0, le=20)] = 5.0
    """How steeply accuracy falls from there (nu)."""
    generality: Share = 0.5
    """The chance of # at each position of a rule made to cover an observation (P#)."""
    discovery: bool = True
    """Whether the genetic algorithm runs."""
    breeding_interval: Count = 25
    """Exploring steps between two breedings in one action set (theta GA)."""
    tournament: Share = 0.4
    """The share of the action set that competes to be a parent. 0 draws parents by roulette."""
    crossover: Share = 0.8
    """The chance that two children are crossed (chi)."""
    mutation: Share = 0.04
    """The chance that each position, and the action, mutates (mu)."""
    deletion_experience: Count = 20
    """The experience after which low fitness counts towards deletion (theta del)."""
    low_fitness: Share = 0.1
    """Fitness is low under this share of the mean (delta)."""
    subsumption: bool = True
    """Whether an accurate parent absorbs a child that is no more general."""
    set_subsumption: bool = False
    """Whether the most general accurate rule of an action set absorbs the others that it covers."""
    subsumption_experience: Count = 20
    """The experience after which a rule may absorb another (theta sub)."""

    def idle_keys(self) -> dict[str, str]:
        idle = super().idle_keys()
        if not self.discovery:
            keys = ("breeding_interval", "tournament", "crossover", "mutation", "subsumption")
            idle |= dict.fromkeys(keys, "discovery is false, so nothing breeds")
        if not (self.set_subsumption or (self.subsumption and self.discovery)):
            idle["subsumption_experience"] = "no rule is subsumed, in breeding or in sets"
        return idle

"""The [value] table of the libidinal economy."""

from typing import Annotated

from pydantic import Field

from minder.core.valuation import ValueParameters
from minder.spec.fields import Amount, Share, Span, written
from minder.spec.plugins import Kind


class EconomyParameters(ValueParameters):
    """The libidinal economy, and `fixed`, which is the same mind with the economy taken out."""

    kind: Kind = "cle"
    """"cle" is the libidinal economy. "fixed" is hand-set insistence, with nothing learnt."""
    fixed_strength: Annotated[float, Field(ge=0, lt=1)] = 0.7
    """The strength of every substate under `fixed`."""
    half_strength: Annotated[Amount, Field(ge=0.001)] = 10.0
    """The wealth at which a substate's strength is one half."""
    ceiling: Share = 0.7
    """The insistence that a very rich substate approaches."""
    matching_fee: Amount = 0.002
    """The price of being matched against a cue."""
    production_fee: Amount = 0.01
    """The price of producing a motivator."""
    production_bid: Share = 0.0002
    """The share of its wealth that a producer pays on top of that."""
    management_fee: Amount = 0.1
    """The price of an hour of management."""
    reserve: Span = written("100h")
    """A substate that could pay for this much of management's time bids one half for it."""
    management_bid: Share = 0.0001
    """The share of its wealth that a producer pays on top, each time it is attended to."""
    action_bid: Share = 0.01
    """The share of its wealth that a producer pays for each action, so that wealth levels off."""
    aide_bid: Share = 0.0001
    """The share of its wealth that a means, evaluator or learnt reinforcer pays for each use."""
    brigade: Share = 0.2
    """The share of a reward that each link of a chain passes back to its supplier."""
    commission: Annotated[float, Field(ge=0, le=0.3)] = 0.04
    """The share of a reward that goes to each means, evaluator and learnt reinforcer."""
    endowment: Annotated[float, Field(gt=0, le=0.9)] = 0.25
    """The share of its wealth that a parent gives to a new substate."""
    shock: Share = 0.015
    """The share of its wealth that a substate loses to bad news that is wholly unforeseen."""
    learnt_reward: Amount = 0.3
    """What a learnt reinforcer of full strength pays when its figure responds or its cue comes."""

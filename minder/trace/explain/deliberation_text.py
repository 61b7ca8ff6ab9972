"""Puts into plain words how a motivator fared in management."""

from collections.abc import Iterator
from itertools import groupby
from typing import Final

from minder.trace.columns import Event
from minder.trace.display import clock
from minder.trace.explain.deliberation import Bidding, Deliberation, Offer

MOST_BIDDINGS: Final = 6
OBJECTIONS: Final = {
    "hopeless": "Its plans are declared hopeless as things stand, or the planner knew of no way.",
    "searched": "The search was complete, and no series of actions leads to its goal.",
    "unsolved": "The planner gave up before it had found a way, or shown that there is none.",
    "late": "What was left to do could no longer be done by its deadline.",
    "unaffordable": "Its producer could not pay for the time that its next step would take.",
}
"""By the reason for a rejection. "searched" is for one that is hopeless straight after a search."""


def folded(events: list[Event]) -> list[Event]:
    """With the first of each run of imagined steps standing for all of it."""
    shown: list[Event] = []
    for (kind, _), run in groupby(events, lambda event: (event["kind"], event.get("motivator"))):
        first, *rest = run
        if kind == "imagine" and rest:
            steps = f"{len(rest) + 1:,} steps for {first['subject']}"
            text = f"management imagines {steps}, from {first['detail']} to {rest[-1]['detail']}"
            shown.append(first | {"text": text})
        else:
            shown += [first, *rest]
    return shown


def fared(deliberation: Deliberation, life: list[Event], units_per_cue: int) -> Iterator[str]:
    biddings = deliberation.biddings
    for bidding in biddings[:MOST_BIDDINGS]:
        yield f"At {clock(bidding.time)} {_outcome(bidding)} (event {bidding.event})."
        yield from (f"  {_made_of(offer)}" for offer in (bidding.winner, bidding.loser))
    if rest := biddings[MOST_BIDDINGS:]:
        won = sum(bidding.won for bidding in rest)
        yield f"... it won {won:,} more and lost {len(rest) - won:,}; --json has them all"
    if deliberation.payments:
        parts = f", in {deliberation.payments:,} payments" if deliberation.payments > 1 else ""
        paid = deliberation.paid / units_per_cue
        yield f"It paid {paid:,.{2 if paid >= 1 else 4}f} CUE beforehand for its time{parts}."
    if steps := sum(event["kind"] == "imagine" for event in life):
        yield f"Management imagined {steps:,} step{'s' * (steps > 1)} in search of a plan."
    for event in life:
        if event["kind"] == "devise":
            yield f"It found a way: {event['detail']} (event {event['id']})."
    if life[-1]["kind"] == "reject" and (reason := life[-1]["detail"]) in OBJECTIONS:
        searched = reason == "hopeless" and life[-2]["kind"] == "imagine"
        yield f"It was rejected as {reason}. {OBJECTIONS['searched' if searched else reason]}"


def _outcome(bidding: Bidding) -> str:
    prize = "the next turn" if bidding.prize == "turn" else "a place among the commitments"
    verb, rival = ("won", "from") if bidding.won else ("lost", "to")
    rival += f" {(bidding.loser if bidding.won else bidding.winner).name}"
    why = "on the offers" if bidding.decided_by == "offer" else "for a deadline's sake"
    return f"it {verb} {prize} {rival}, {why}"


def _made_of(offer: Offer) -> str:
    if offer.importance is None:
        return f"{offer.name}'s offer is not in the trace."
    if offer.total is None:
        return (
            f"{offer.name} had an importance of {offer.importance:.2f}; its offer is not recorded."
        )
    if offer.bought is None:
        return f"{offer.name} offered {offer.total:.2f}, with importance {offer.importance:.2f}."
    urgency = f" + urgency {offer.urgency:.2f}" if offer.urgency >= 0.005 else ""
    rest = f"{offer.bought:.2f} bought{' or for work begun' * (offer.begun is None)}"
    rest += f" + {offer.begun:.2f} for work begun" if offer.begun else ""
    terms = f"importance {offer.importance:.2f}{urgency} + {rest}"
    return f"{offer.name} offered {offer.total:.2f}: {terms}."

"""Works out how a motivator fared in management: against whom it bid, and what it paid."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile

from minder.spec.units import HOUR
from minder.trace.columns import Event, Rows
from minder.trace.explain.lookup import Lookup
from minder.trace.explain.regime import regime_at
from minder.trace.replay.state import ENDINGS, HELD, State

_LEAVING = ("postpone", *ENDINGS)
_WEIGHED = ("adopt", "postpone", "reject")
_COLUMNS = (
    "id", "agent", "kind", "subject", "other", "detail", "value", "motivator", "cause", "source",
    "amount",
)  # fmt: skip


@dataclass(frozen=True)
class Offer:
    name: str
    total: float | None = None
    """None for the winner of a place, whose offer the trace does not hold."""
    importance: float | None = None
    """In a hurry, its insistence stands for it."""
    urgency: float = 0.0
    """What it had gained on top of that."""
    bought: float | None = None
    """The rest. None if the offer is not known, or is not made up in this way."""
    begun: float | None = 0.0
    """What was added for work that it had begun. None if that cannot be told from `bought`."""


@dataclass(frozen=True)
class Bidding:
    """One motivator gave way to another."""

    event: int
    time: int
    won: bool
    """Whether the one that is being explained is the winner."""
    prize: str
    """The next "turn", or a "place" among the commitments."""
    decided_by: str
    """The higher "offer", or a "deadline"."""
    winner: Offer
    loser: Offer


@dataclass
class Deliberation:
    biddings: list[Bidding] = field(default_factory=list)
    paid: int = 0
    """In ledger units, for management's time before it had it."""
    payments: int = 0


def deliberated(lookup: Lookup, life: list[Event], state: State) -> Deliberation:
    """`state` is as its generation left the mind."""
    generation, found, life_of = life[0], Deliberation(), cache(lookup.life)
    own, stop = generation["id"], life[-1]["id"] if life[-1]["kind"] in ENDINGS else None
    before_leaving = {event["id"] for event in life if event["kind"] not in _LEAVING}
    held = {id: m.subject for id, m in state.motivators.items() if m.state in HELD}
    choice: Event = {}
    header = lookup.trace.header.of(generation["agent"])
    for batch in lookup.trace.batches(skip=own + 1, stop=stop, columns=_COLUMNS):
        rows = Rows(batch)
        mine = rows.among("agent", generation["agent"])
        fees = rows.among("source", generation["subject"]) & rows.among("detail", "management")
        for cause, amount in rows.records(mine & fees, "cause", "amount"):
            if cause in before_leaving:
                found.paid, found.payments = found.paid + amount, found.payments + 1
        kinds = rows.among("kind", "surface", "schedule", "outbid", *_LEAVING)
        for event in rows.events(mine & kinds):
            if event["kind"] == "surface":
                held[event["motivator"]] = event["subject"]
            elif event["kind"] == "schedule":
                choice = event
            elif event["kind"] != "outbid":
                held.pop(event["motivator"], None)
            else:
                turn = choice if event.get("cause") == choice.get("id") else {}
                winner = turn.get("motivator") or _named(held, event)
                if own in (winner, event["motivator"]):
                    bonus = regime_at(header, event["time"]).commitment
                    found.biddings.append(_bidding(event, turn, winner, own, life_of, bonus))
    return found


def _named(held: dict[int, str], outbid: Event) -> int | None:
    """None if the winner's producer has several in hand, on different topics."""
    named = [id for id in held.keys() - {outbid["motivator"]} if held[id] == outbid["other"]]
    return named[0] if len(named) == 1 else None


def _bidding(
    outbid: Event,
    turn: Event,
    winner: int | None,
    own: int,
    life_of: Callable[[int], list[Event]],
    bonus: float | None,
) -> Bidding:
    theirs = None if winner is None else _offer(life_of(winner), outbid, turn.get("value"), bonus)
    return Bidding(
        event=outbid["id"],
        time=outbid["time"],
        won=winner == own,
        prize="turn" if turn else "place",
        decided_by=outbid["detail"],
        winner=theirs or Offer(outbid["other"]),
        loser=_offer(life_of(outbid["motivator"]), outbid, outbid["value"], bonus),
    )


def _offer(life: list[Event], outbid: Event, total: float | None, bonus: float | None) -> Offer:
    generation, before = life[0], [event for event in life if event["id"] < outbid["id"]]
    surfacing = [event for event in before if event["kind"] == "surface"][-1]
    weighed = [e for e in life if e["kind"] in _WEIGHED and e["id"] > surfacing["id"]]
    # A newcomer bids just before the event that gives its importance.
    importance = ([e for e in weighed if e["id"] < outbid["id"]] or weighed[:1])[-1]["value"]
    slope = generation.get("urgency", 0.0) / HOUR
    urgency = slope * (outbid["time"] - generation["time"])
    hurried = importance == min(1.0, surfacing["value"])
    if hurried:
        # It was decided on in a hurry, and goes by its insistence as last rated.
        rating = [event for event in before if event["kind"] in ("surface", "rerate")][-1]
        urgency = rating["value"] + slope * (outbid["time"] - rating["time"]) - importance
    begun = _for_beginning(before, bonus) if hurried else 0.0
    rest = None if total is None else round(total - importance - urgency - (begun or 0.0), 9)
    return Offer(
        name=generation["subject"],
        total=total,
        importance=importance,
        urgency=urgency,
        bought=None if rest is None or rest < 0 else abs(rest),
        begun=begun,
    )


def _for_beginning(before: list[Event], bonus: float | None) -> float | None:
    """An action that sleep or news breaks off leaves no event, so it is not always known."""
    since = takewhile(lambda event: event["kind"] != "postpone", reversed(before))
    if any(e["kind"] == "act" or (e["kind"], e.get("detail")) == ("preempt", "act") for e in since):
        return bonus
    return None if bonus != 0 and any(event["kind"] == "expand" for event in before) else 0.0

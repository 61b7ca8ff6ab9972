"""The scheduler of the libidinal economy: commitments bid for time, and deadlines are read."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from minder.mind.management.schedulers import ByImportance
from minder.mind.parts.scheduler import SchedulerParameters
from minder.mind.parts.view import MotivatorView
from minder.spec.fields import Duration, Share, written


class BidParameters(SchedulerParameters):
    """What fits is done by earliest deadline. Where not all of it fits, the highest offers win."""

    weight: Share = 0.4
    """How much of the way from a motivator's importance up to 1 the highest bid can buy."""
    commitment: Share = 0.1
    """What is added to the offer of one that has been begun, so that it is not lightly dropped."""
    patience: Duration = written("2h")
    """How long a commitment with no deadline gives way to lower offers that have one."""


class Slot(NamedTuple):
    deadline: float
    rank: int
    """By its offer, from 0 for the highest."""
    takes: int


class ByBids(ByImportance):
    Parameters = BidParameters
    parameters: BidParameters
    takes_bids = True

    def priority(self, motivator: MotivatorView, now: int) -> float:
        """Its offer."""
        headroom = max(0.0, 1 - (motivator.importance or 0.0))
        bought = self.parameters.weight * motivator.bid * headroom
        return (
            super().priority(motivator, now) + bought + self.parameters.commitment * motivator.begun
        )

    def gives_up(self, motivator: MotivatorView, now: int) -> bool:
        finish = now + self.agenda.thought(motivator) + motivator.takes_at_least
        return motivator.deadline is not None and finish > motivator.deadline

    def order(self, motivators: Sequence[MotivatorView], now: int) -> list[MotivatorView]:
        everyone = list(dict.fromkeys((*motivators, *self.agenda.adopted, *self.agenda.postponed)))
        if all(motivator.deadline is None for motivator in everyone):
            return super().order(motivators, now)
        ranked = super().order(everyone, now)
        slots = [
            Slot(inf if m.deadline is None else m.deadline, rank, self.agenda.thought(m) + m.takes)
            for rank, m in enumerate(ranked)
        ]
        timetable = _by_deadline([slot for slot in slots if slot.deadline != inf], now)
        for slot, motivator in zip(slots, ranked, strict=True):
            if slot.deadline == inf:
                patient = now < motivator.born + self.parameters.patience
                _fit_in(slot, timetable, now, patient and not motivator.important)
        wanted = set(motivators)
        return [ranked[slot.rank] for slot in timetable if ranked[slot.rank] in wanted]


def _by_deadline(slots: list[Slot], now: int) -> list[Slot]:
    """No order meets more. What would make a higher offer late comes last, with no claim to fit."""
    kept: list[Slot] = []
    left: list[Slot] = []
    for slot in slots:
        if _fits(trial := sorted([*kept, slot]), now):
            kept = trial
        else:
            left.append(slot._replace(deadline=inf))
    return kept + left


def _fit_in(slot: Slot, timetable: list[Slot], now: int, patient: bool) -> None:
    """After every higher offer and, if it is patient, after all that cannot wait for it."""
    place = len(timetable)
    while place and timetable[place - 1].rank > slot.rank:
        if patient and not _fits([*timetable[: place - 1], slot, *timetable[place - 1 :]], now):
            break
        place -= 1
    timetable.insert(place, slot)


def _fits(slots: list[Slot], now: int) -> bool:
    for slot in slots:
        now += slot.takes
        if now > slot.deadline:
            return False
    return True

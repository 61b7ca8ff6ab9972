"""The scheduler of the libidinal economy: commitments bid for time, and deadlines are read."""

from collections.abc import Sequence
from typing import Any, ClassVar

from mypy_extensions import mypyc_attr

from minder.core.timer import NEVER
from minder.mind.management.parameters import BidParameters
from minder.mind.management.schedulers import ByImportance
from minder.mind.management.timetable import Slot, timetable
from minder.mind.parts.view import MotivatorView


@mypyc_attr(allow_interpreted_subclasses=True)
class ByBids(ByImportance):
    Parameters: ClassVar[Any] = BidParameters
    takes_bids: ClassVar[bool] = True
    parameters: BidParameters

    def priority(self, motivator: MotivatorView, now: int) -> float:
        """Its offer."""
        parameters, headroom = self.parameters, max(0.0, 1 - (motivator.importance or 0.0))
        offer = super().priority(motivator, now) + parameters.weight * motivator.bid * headroom
        # Insistence wavers with every cue, and an assessment does not.
        return offer + parameters.commitment * (motivator.begun and not motivator.assessed)

    def gives_up(self, motivator: MotivatorView, now: int) -> bool:
        deadline = motivator.deadline
        if deadline is None:
            return False
        return now + self.agenda.thought(motivator) + motivator.takes_at_least > deadline

    def order(self, motivators: Sequence[MotivatorView], now: int) -> list[MotivatorView]:
        everyone, agenda, parameters = list(motivators), self.agenda, self.parameters
        wanted = set(everyone)
        everyone += [m for m in agenda.adopted + agenda.postponed if m not in wanted]
        if all(motivator.deadline is None for motivator in everyone):
            return self._by_offer(list(motivators), now)
        ranked = self._by_offer(everyone, now)
        slots = []
        for rank, motivator in enumerate(ranked):
            deadline, takes = motivator.deadline, motivator.takes
            slot = Slot(rank, takes + agenda.thought(motivator), deadline or NEVER)
            if deadline is not None and takes > parameters.brief:
                slot.margin = parameters.margin
            # Whatever else surfaces will set it back, so it needs more time than it seems to.
            if motivator.resumes:
                slot.reserve = parameters.margin + takes
            slot.pressing = deadline is None and (
                motivator.important or now >= motivator.born + parameters.patience
            )
            slots.append(slot)
        return [ranked[slot.rank] for slot in timetable(slots, now) if ranked[slot.rank] in wanted]

    def _by_offer(self, motivators: list[MotivatorView], now: int) -> list[MotivatorView]:
        offers = [(-self.priority(each, now), place) for place, each in enumerate(motivators)]
        return [motivators[place] for _, place in sorted(offers)]

"""Puts commitments in an order that meets their deadlines, and else favours the higher offers."""

from minder.core.timer import NEVER


class Slot:
    def __init__(self, rank: int, takes: int, deadline: int) -> None:
        self.rank = rank
        """By its offer, from 0 for the highest."""
        self.takes, self.deadline = takes, deadline
        self.brief = False
        """Whether it may go ahead of an earlier deadline, since it costs that so little."""
        self.pressing = False
        """Whether it has no deadline, and goes ahead of lower offers though they be late for it."""


def timetable(slots: list[Slot], now: int) -> list[Slot]:
    """They come with the highest offer first."""
    order: list[Slot] = []
    crowded_out: list[Slot] = []
    undated = [slot for slot in slots if slot.deadline == NEVER]
    # No order meets more deadlines than the earliest first.
    for slot in slots:
        if slot.deadline != NEVER:
            place = len(order)
            while place and order[place - 1].deadline > slot.deadline:
                place -= 1
            order.insert(place, slot)
            if not _fits(order, now):
                crowded_out.append(order.pop(place))
    for slot in slots:
        if slot.brief and slot in order:
            _bring_forward(order, order.index(slot), now)
    for slot in crowded_out:
        slot.deadline = NEVER
        order.append(slot)
    for slot in undated:
        order.append(slot)
        _bring_forward(order, len(order) - 1, now)
    return order


def _bring_forward(order: list[Slot], place: int, now: int) -> None:
    """Past each lower offer that can wait for it."""
    slot = order[place]
    while place and order[place - 1].rank > slot.rank:
        order[place], order[place - 1] = order[place - 1], slot
        if not slot.pressing and not _fits(order, now):
            order[place - 1], order[place] = order[place], slot
            return
        place -= 1


def _fits(slots: list[Slot], now: int) -> bool:
    for slot in slots:
        now += slot.takes
        if now > slot.deadline:
            return False
    return True

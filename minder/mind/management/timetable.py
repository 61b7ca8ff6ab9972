"""Puts commitments in an order that meets their deadlines, and else favours the higher offers."""

from minder.core.timer import NEVER


class Slot:
    def __init__(self, rank: int, takes: int, deadline: int) -> None:
        self.rank = rank
        """By its offer, from 0 for the highest."""
        self.takes, self.deadline = takes, deadline
        self.margin = 0
        """The time to spare that it must leave to a lower offer, to go ahead of that."""
        self.reserve = 0
        """The time to spare that a lower offer must leave to it, to go ahead of it."""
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
            if not _fits(order, place, now):
                crowded_out.append(order.pop(place))
    for slot in slots:
        if slot in order:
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
        passed = order[place - 1]
        if not slot.pressing and _end(order, place, now) + slot.margin > passed.deadline:
            return
        order[place - 1], order[place] = slot, passed
        place -= 1


def _end(order: list[Slot], place: int, now: int) -> int:
    """When all is done, up to and including that place."""
    for index in range(place + 1):
        now += order[index].takes
    return now


def _fits(order: list[Slot], newest: int, now: int) -> bool:
    """Whether there is time for the one in that place, which offers least."""
    for place, slot in enumerate(order):
        now += slot.takes
        if now + (slot.reserve if place > newest else 0) > slot.deadline:
            return False
    return True

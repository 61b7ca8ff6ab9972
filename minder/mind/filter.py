"""The attention filter: one threshold, under which motivators wait and gain urgency."""

from heapq import heapify, heappop, heappush
from math import ceil, inf

from minder.core.events import NO_EVENT
from minder.core.timer import NEVER, Schedule
from minder.mind.control import Control
from minder.mind.motivator import Motivator
from minder.mind.parameters import FilterParameters
from minder.spec.units import HOUR, LONGEST


class AttentionFilter:
    def __init__(self, parameters: FilterParameters, schedule: Schedule, control: Control) -> None:
        self.threshold = parameters.threshold
        self.open = True
        """False while the mind is asleep or management is full."""
        self._enabled = parameters.enabled
        self._grows = parameters.urgency
        self._schedule = schedule
        self._control = control
        # Motivators of equal urgency never overtake each other, so each slope keeps one heap.
        self._waiting: dict[float, list[tuple[float, int, Motivator]]] = {}
        self._tickets = 0
        self._count = 0
        self._abandoned = 0
        self._next_look = NEVER

    def retune(self, parameters: FilterParameters, now: int) -> None:
        if (parameters.enabled, parameters.urgency) == (self._enabled, self._grows):
            return
        self._enabled, self._grows = parameters.enabled, parameters.urgency
        waiting = [m for heap in self._waiting.values() for _, n, m in heap if n == m.ticket]
        self._waiting.clear()
        for motivator in waiting:
            self._push(motivator)
        self.sift(now)

    def offer(self, motivator: Motivator, now: int) -> None:
        if self.open and not self._count:
            insistence = self.insistence(motivator, now)
            if insistence >= self.threshold:
                self._control.admit(motivator, insistence, now)
                return
        motivator.ticket = self._tickets = self._tickets + 1
        self._count += 1
        self._push(motivator)
        self.sift(now)

    def _push(self, motivator: Motivator) -> None:
        slope = motivator.urgency if self._grows else 0.0
        entry = (-self.insistence(motivator, 0), motivator.ticket, motivator)
        heappush(self._waiting.setdefault(slope, []), entry)

    def remove(self, motivator: Motivator) -> None:
        if motivator.ticket != NO_EVENT:
            motivator.ticket = NO_EVENT
            self._count -= 1
            self._abandoned += 1
            if self._abandoned > self._count + 16:
                self._sweep()

    def insistence(self, motivator: Motivator, now: int) -> float:
        if self._grows:
            return motivator.insistence + motivator.urgency * (now - motivator.rated) / HOUR
        return motivator.insistence

    def sift(self, now: int) -> None:
        """Let through those above the threshold, the most insistent first, and await the next."""
        while self._count and self.open:
            heads = self._heads()
            best, insistence = heads[0], -inf
            for head in heads:
                if (its := self.insistence(head, now)) > insistence:
                    best, insistence = head, its
            if insistence < self.threshold and self._enabled:
                self._await_crossing(heads, now)
                return
            self.remove(best)
            self._control.admit(best, insistence, now)

    def _heads(self) -> list[Motivator]:
        heads = []
        for slope, heap in list(self._waiting.items()):
            while heap and heap[0][1] != heap[0][2].ticket:
                heappop(heap)
            if heap:
                heads.append(heap[0][2])
            else:
                del self._waiting[slope]
        return heads

    def _await_crossing(self, heads: list[Motivator], now: int) -> None:
        wait = inf
        for head in heads:
            if head.urgency and self._grows:
                short = self.threshold - self.insistence(head, now)
                wait = min(wait, short * HOUR / head.urgency)
        if wait <= LONGEST and (crossing := now + max(1, ceil(wait))) < self._next_look:
            self._next_look = crossing
            self._schedule.after(crossing - now, self._look, crossing)

    def _look(self, now: int) -> None:
        if now == self._next_look:
            self._next_look = NEVER
            self.sift(now)

    def _sweep(self) -> None:
        for heap in self._waiting.values():
            heap[:] = [entry for entry in heap if entry[1] == entry[2].ticket]
            heapify(heap)
        self._abandoned = 0

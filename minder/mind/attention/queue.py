"""Keeps waiting motivators so that only the foremost need be looked at."""

from heapq import heapify, heappop, heappush

from minder.core.events import NO_EVENT
from minder.mind.motivator import Motivator


class Queues:
    """Those of one group and of equal urgency never overtake each other, and share a heap."""

    def __init__(self) -> None:
        self.count = 0
        self._heaps: dict[object, list[tuple[float, int, Motivator]]] = {}
        self._tickets = 0
        self._abandoned = 0

    def add(self, motivator: Motivator, queue: object, rank: float) -> None:
        motivator.ticket = self._tickets = self._tickets + 1
        self.count += 1
        heappush(self._heaps.setdefault(queue, []), (-rank, motivator.ticket, motivator))

    def remove(self, motivator: Motivator) -> None:
        if motivator.ticket != NO_EVENT:
            motivator.ticket = NO_EVENT
            self.count -= 1
            self._abandoned += 1
            if self._abandoned > self.count + 16:
                self._sweep()

    def heads(self) -> list[Motivator]:
        heads = []
        for queue, heap in list(self._heaps.items()):
            while heap and heap[0][1] != heap[0][2].ticket:
                heappop(heap)
            if heap:
                heads.append(heap[0][2])
            else:
                del self._heaps[queue]
        return heads

    def everyone(self) -> list[Motivator]:
        """In the order in which they came."""
        entries = {n: m for heap in self._heaps.values() for _, n, m in heap if n == m.ticket}
        return [entries[ticket] for ticket in sorted(entries)]

    def empty(self) -> list[Motivator]:
        everyone = self.everyone()
        self._heaps.clear()
        self.count = self._abandoned = 0
        return everyone

    def _sweep(self) -> None:
        for heap in self._heaps.values():
            heap[:] = [entry for entry in heap if entry[1] == entry[2].ticket]
            heapify(heap)
        self._abandoned = 0

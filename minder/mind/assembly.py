"""Makes the parts that an architecture names, and keeps or replaces them at a fork."""

from collections.abc import Callable
from typing import Any

from minder.core.streams import stream
from minder.mind.management.modes import Modes
from minder.mind.parameters import MindParameters
from minder.mind.parts.filter import AttentionView, Filter
from minder.mind.parts.kinds import FILTERS, MEMORIES, PLANNERS, SCHEDULERS, STRATEGIES
from minder.mind.parts.memory import Memory
from minder.mind.parts.part import Part
from minder.mind.parts.planner import Planner
from minder.mind.parts.scheduler import AgendaView, Scheduler
from minder.mind.parts.strategy import Levers, Strategy


class Parts:
    """A part whose kind stays the same lives on, with all that it remembers."""

    filter: Filter
    scheduler: Scheduler
    planner: Planner
    memory: Memory
    strategies: list[Strategy]

    def __init__(
        self,
        seed: int,
        name: str,
        attention: AttentionView,
        agenda: AgendaView,
        levers: Levers,
        now: Callable[[], int],
    ) -> None:
        self._seed, self._name, self._now = seed, name, now
        self._attention, self._agenda, self._levers = attention, agenda, levers
        self.by_place: dict[str, Part] = {}

    def choose(self, parameters: MindParameters) -> None:
        former, self.by_place = self.by_place, {}

        def part(place: str, kind: type[Part], table: Any, *view: object) -> Any:
            kept = former.get(place)
            if kept is not None and type(kept) is kind:
                kept.retune(table)
            else:
                kept = kind(table, stream(self._seed, self._name, place), *view)
            self.by_place[place] = kept
            return kept

        filter, order = parameters.filter, parameters.deliberative.order
        planner = parameters.deliberative.planner
        self.filter = part("filter", FILTERS.implementation(filter.kind), filter, self._attention)
        self.planner = part("planner", PLANNERS.implementation(planner.kind), planner)
        self.scheduler = part("order", SCHEDULERS.implementation(order.kind), order, self._agenda)
        memory = parameters.memory
        self.memory = part("memory", MEMORIES.implementation(memory.kind), memory, self._now)
        if parameters.modes.enabled:
            modes: Modes = part("modes", Modes, parameters.modes, self._agenda)
            modes.usual, self.scheduler = self.scheduler, modes
        self.strategies = [
            part(f"strategies.{index}", STRATEGIES.implementation(table.kind), table, self._levers)
            for index, table in enumerate(parameters.meta.strategies)
        ]

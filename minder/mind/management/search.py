"""Finds the cheapest way to a goal, over what actions are declared to need and bring about."""

from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from minder.core.conditions import Condition
from minder.mind.operators import Goal, Operator

Atom = tuple[str, str | None]


class Pattern(NamedTuple):
    """A state is a whole number with a bit for each fact. These must be set, and these clear."""

    on: int
    off: int

    def fits(self, state: int) -> bool:
        return state & self.on == self.on and not state & self.off


class Move(NamedTuple):
    action: str
    cost: int
    needs: Pattern
    effect: Pattern


class StateSpace:
    """It holds only the facts and the actions that can bear on the goals."""

    def __init__(
        self, goals: Sequence[Goal], operators: Mapping[str, Operator], avoided: Collection[str]
    ) -> None:
        goals = [goal for goal in goals if goal.action not in avoided]
        self.facts: dict[Atom, int] = {}
        relevant = _relevant(goals, [o for o in operators.values() if o.name not in avoided])
        self._goals = [(self._pattern(goal.conditions), goal) for goal in goals]
        needs = [self._pattern(operator.needs) for operator in relevant]
        self._moves = [
            Move(o.name, o.takes, need, self._pattern(e for e in o.effects if e[:2] in self.facts))
            for o, need in zip(relevant, needs, strict=True)
        ]
        self.key = (tuple(self.facts), tuple(self._goals), tuple(self._moves))
        """The same for any two spaces that are alike."""

    def _pattern(self, conditions: Iterable[Condition]) -> Pattern:
        masks = [0, 0]
        for fact, about, holds in conditions:
            masks[not holds] |= self.facts.setdefault((fact, about), 1 << len(self.facts))
        return Pattern(*masks)

    def cheapest(self, start: int) -> Generator[str, None, list[str] | None]:
        """Dijkstra's search. It yields the last action of each path that it goes on from."""
        best = {start: (0, 0)}
        came_by: dict[int, tuple[int, str]] = {}
        # Each is a cost, a length, a state, and the number of the goal that ends it, or -1.
        frontier = [(0, 0, start, -1)]
        while frontier:
            cost, length, state, ending = heappop(frontier)
            if ending >= 0:
                last = self._goals[ending][1].action
                return _path(came_by, state) + ([last] if last else [])
            if best[state] < (cost, length):
                continue
            if state != start:
                yield came_by[state][1]
            for index, (pattern, goal) in enumerate(self._goals):
                if pattern.fits(state):
                    # Of equally cheap paths, a finished one comes first.
                    heappush(frontier, (cost + goal.takes, length - 1, state, index))
            for move in self._moves:
                if move.needs.fits(state):
                    after = (state | move.effect.on) & ~move.effect.off
                    way = cost + move.cost, length + 1
                    if after not in best or way < best[after]:
                        best[after], came_by[after] = way, (state, move.action)
                        heappush(frontier, (*way, after, -1))
        return None


def _path(came_by: Mapping[int, tuple[int, str]], state: int) -> list[str]:
    actions = []
    while state in came_by:
        state, action = came_by[state]
        actions.append(action)
    return actions[::-1]


def _relevant(goals: Sequence[Goal], operators: Sequence[Operator]) -> list[Operator]:
    """Those that bring about what a goal needs, or what one of those needs, and so on."""
    makers: dict[Condition, list[Operator]] = {}
    for operator in operators:
        for effect in operator.effects:
            makers.setdefault(effect, []).append(operator)
    wanted, names = [each for goal in goals for each in goal.conditions], set()
    while wanted:
        for operator in makers.pop(wanted.pop(), ()):
            if operator.name not in names:
                names.add(operator.name)
                wanted += operator.needs
    return [operator for operator in operators if operator.name in names]

"""Finds the cheapest way to a goal, over what actions are declared to need and bring about."""

from collections.abc import Collection, Generator, Iterable, Mapping, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from minder.core.conditions import Condition
from minder.core.repertoire import Action
from minder.mind.operators import Goal, Operator

Atom = tuple[str, str | None]
Wear = tuple[tuple[int, int], ...]
"""The bits that a path has set and that wear off, each with the time that it has left."""
Node = tuple[int, Wear]


class Pattern(NamedTuple):
    """A state is a whole number with a bit for each fact. These must be set, and these clear."""

    on: int
    off: int

    def fits(self, state: int) -> bool:
        return state & self.on == self.on and not state & self.off

    def lasts(self, wear: Wear, time: int) -> bool:
        return not wear or all(left > time for bit, left in wear if bit & self.on)


class Move(NamedTuple):
    action: str
    cost: int
    needs: Pattern
    effect: Pattern
    wears_off: int | None

    def after(self, state: int) -> int:
        return (state | self.effect.on) & ~self.effect.off

    def worn(self, wear: Wear) -> Wear:
        changed, made = self.effect.on | self.effect.off, self.effect.on
        kept = [(bit, max(0, left - self.cost)) for bit, left in wear if not bit & changed]
        if self.wears_off is not None:
            kept += [(1 << n, self.wears_off) for n in range(made.bit_length()) if made >> n & 1]
        return tuple(sorted(kept))


class StateSpace:
    """It holds only the facts and the actions that can bear on the goals."""

    def __init__(
        self,
        goals: Sequence[Goal],
        operators: Mapping[str, Operator],
        actions: Mapping[str, Action],
        avoided: Collection[str],
    ) -> None:
        self._actions = actions
        goals = [goal for goal in goals if goal.action not in avoided]
        self.facts: dict[Atom, int] = {}
        relevant = _relevant(goals, [o for o in operators.values() if o.name not in avoided])
        self._goals = [(self._pattern(goal.conditions), goal) for goal in goals]
        needs = [self._pattern(operator.needs) for operator in relevant]
        self._moves = [
            Move(
                action=o.name,
                cost=o.takes,
                needs=need,
                effect=self._pattern(e for e in o.effects if e[:2] in self.facts),
                wears_off=o.wears_off,
            )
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
        """It yields the last action of each path that it goes on from."""
        # To keep track of time multiplies the states, so that is done only when it proves needful.
        path = yield from self._search(start, timed=False)
        if path is None or self._outruns_wear(path, start):
            return path
        return (yield from self._search(start, timed=True))

    def _search(self, start: int, timed: bool) -> Generator[str, None, list[str] | None]:
        """Dijkstra's."""
        origin: Node = (start, ())
        best = {origin: (0, 0)}
        came_by: dict[Node, tuple[Node, str]] = {}
        # Each is a cost, a length, a node, and the number of the goal that ends it, or -1.
        frontier = [(0, 0, origin, -1)]
        while frontier:
            cost, length, node, ending = heappop(frontier)
            if ending >= 0:
                last = self._goals[ending][1].action
                return _path(came_by, node) + ([last] if last else [])
            if best[node] < (cost, length):
                continue
            if node != origin:
                yield came_by[node][1]
            state, wear = node
            for index, (pattern, goal) in enumerate(self._goals):
                if pattern.fits(state) and pattern.lasts(wear, self._held_for(goal)):
                    # Of equally cheap paths, a finished one comes first.
                    heappush(frontier, (cost + goal.takes, length - 1, node, index))
            for move in self._moves:
                if move.needs.fits(state) and move.needs.lasts(wear, move.cost):
                    after = move.after(state), (move.worn(wear) if timed else ())
                    way = cost + move.cost, length + 1
                    if after not in best or way < best[after]:
                        best[after], came_by[after] = way, (node, move.action)
                        heappush(frontier, (*way, after, -1))
        return None

    def _held_for(self, goal: Goal) -> int:
        return 0 if goal.action is None else self._actions[goal.action].takes

    def _outruns_wear(self, path: Sequence[str], state: int) -> bool:
        """Whether it reaches a goal before anything that it sets, and still needs, wears off."""
        moves = {move.action: move for move in self._moves}
        for pattern, goal in self._goals:
            if goal.action is not None and list(path[-1:]) != [goal.action]:
                continue
            reached, wear = state, Wear()
            for action in path[:-1] if goal.action else path:
                move = moves.get(action)
                if move is None or not move.needs.lasts(wear, move.cost):
                    break
                reached, wear = move.after(reached), move.worn(wear)
            else:
                if pattern.fits(reached) and pattern.lasts(wear, self._held_for(goal)):
                    return True
        return False


def _path(came_by: Mapping[Node, tuple[Node, str]], node: Node) -> list[str]:
    actions = []
    while node in came_by:
        node, action = came_by[node]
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

"""A step task made again from its trace, to name its actions and states and to try it at random."""

import random
from typing import Any, NamedTuple, cast

from minder.core.learner import Learner
from minder.learners.kinds import LEARNERS
from minder.running.inheritance import inheritance_of, make_learner
from minder.spec.errors import InputError
from minder.spec.validation import checked
from minder.trace.learnt import learnt
from minder.trace.reader import Trace
from minder.worlds.tasks.layout import GOALS, START, WALLS
from minder.worlds.tasks.maze import Maze
from minder.worlds.tasks.scenario import LEARNER, TaskScenario
from minder.worlds.tasks.task import Task

_COMPASS = (
    "north",
    "north-east",
    "east",
    "south-east",
    "south",
    "south-west",
    "west",
    "north-west",
)
_GYMNASIUM = {
    "FrozenLake": ("west", "south", "east", "north"),
    "CliffWalking": ("north", "east", "south", "west"),
    "Taxi": ("south", "north", "east", "west", "pick up", "drop off"),
    "CartPole": ("push left", "push right"),
    "MountainCar": ("push left", "coast", "push right"),
    "Blackjack": ("stick", "hit"),
}
"""By how an ID starts."""
_RANDOM_EPISODES, _RANDOM_STEPS = 400, 60_000
_MOST_CELLS = 2500
_ASKINGS, _AGREEING = 24, 21
"""A learner breaks ties at random, so a choice is its policy only if it nearly always makes it."""


class Cell(NamedTuple):
    row: int
    column: int
    sort: str
    """ "wall", "goal", "hole", "start" or "free"."""
    bearing: int | None
    """Of the move that the learner prefers, in degrees from north."""


class Setting:
    def __init__(self, trace: Trace, age: int) -> None:
        """`age` is the steps that the run took, by which a maze may have changed."""
        self._trace, self._age = trace, age
        self.task = task = Task(checked(TaskScenario, trace.header.scenario))
        self.is_maze = isinstance(task.env.unwrapped, Maze)
        self._env = cast(Any, task.env.unwrapped)
        self._restart()
        known = [names for stem, names in _GYMNASIUM.items() if task.id.startswith(stem)]
        if self.is_maze:
            moves = _COMPASS[:: 8 // len(self._env.grid.moves[0])]
            known = [("stay",) * (len(task.actions) - len(moves)) + moves]
        elif task.legend:
            known = [task.legend.actions]
        self.actions = next((names for names in known if len(names) == len(task.actions)), ())
        self._sorts, self._width = self._board()
        self._seen = [self._observation(cell) for cell in range(len(self._sorts))]

    @classmethod
    def of(cls, trace: Trace, age: int) -> "Setting | None":
        """None if its environment is a user's that is not registered here, or its keys are old."""
        try:
            return cls(trace, age)
        except (InputError, ValueError):
            return None

    def _restart(self) -> None:
        self.task.env.reset(seed=0)
        if self.is_maze:
            self._env.age = self._age
            self.task.env.reset()

    def _board(self) -> tuple[list[str], int]:
        if self.is_maze:
            sorts = {START: "start"} | dict.fromkeys(WALLS, "wall") | dict.fromkeys(GOALS, "goal")
            signs, width = self._env.grid.cells, self._env.grid.shape[1]
        elif self.task.id.startswith("FrozenLake"):
            sorts = {"S": "start", "H": "hole", "G": "goal"}
            signs, width = self._env.desc.tobytes().decode(), self._env.desc.shape[1]
        else:
            return [], 1
        return [sorts.get(sign, "free") for sign in signs], width

    def _observation(self, cell: int) -> int:
        if not self.is_maze:
            return self.task.code.encode(cell)
        self._env.cell = cell
        return self.task.code.encode(self._env._view())

    def places(self) -> dict[str, tuple[int, int]]:
        """The row and column of each observation, as it is spelt, that is had in one cell only."""
        cells: dict[str, list[int]] = {}
        for cell, sort in enumerate(self._sorts):
            if sort in ("free", "start"):
                cells.setdefault(self.task.spell(self._seen[cell]), []).append(cell)
        return {seen: divmod(its[0], self._width) for seen, its in cells.items() if len(its) == 1}

    def fewest_steps(self) -> float | None:
        if not self.is_maze:
            return None
        grid = self._env.grid
        return float(sum(grid.distances[cell] for cell in grid.starts) / len(grid.starts))

    def at_random(self) -> tuple[list[float], list[float]]:
        """The returns and the lengths of episodes in which every action is as likely."""
        task, draw = self.task, random.Random(0)
        returns: list[float] = []
        lengths: list[float] = []
        self._restart()
        while len(returns) < _RANDOM_EPISODES and sum(lengths) < _RANDOM_STEPS:
            task.env.reset()
            earned, steps, over = 0.0, 0, False
            while not over and steps < task.max_steps:
                _, reward, terminated, truncated, _ = task.env.step(draw.choice(task.actions))
                earned, steps, over = earned + float(reward), steps + 1, terminated or truncated
            returns.append(earned)
            lengths.append(steps)
        return returns, lengths

    def cells(self) -> list[Cell]:
        """Empty if the task is no grid, or too large a one to draw."""
        if not 0 < len(self._sorts) <= _MOST_CELLS:
            return []
        learner, cells = self._learner(), []
        for cell, sort in enumerate(self._sorts):
            bearing = None
            if learner is not None and sort in ("free", "start"):
                bearing = self._bearing(learner, self._seen[cell])
            cells.append(Cell(*divmod(cell, self._width), sort, bearing))
        return cells

    def _learner(self) -> Learner | None:
        """As the run left it. None if it was not kept, or its class is not to hand."""
        try:
            taught = LEARNERS.validate(self._trace.header.architecture["learner"])
            past = inheritance_of(learnt(self._trace), self._trace.path.name)
            learner = make_learner(taught, self.task.problem(0, LEARNER, None), past)
        except (InputError, ValueError):
            return None
        learner.frozen = True
        return learner

    def _bearing(self, learner: Learner, observation: int) -> int | None:
        choices = []
        for _ in range(_ASKINGS):
            learner.begin()
            choices.append(int(learner.choose(observation, False)))
        favourite = max(set(choices), key=choices.count)
        if choices.count(favourite) < _AGREEING or self.actions[favourite] not in _COMPASS:
            return None
        return 45 * _COMPASS.index(self.actions[favourite])

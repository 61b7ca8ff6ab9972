"""The environments that come with Minder. None is imported until it is made."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from minder.trace.measures.definitions import Measure
from minder.worlds.tasks.measures import EXPLOIT, EXPLORE, TEST

NAMESPACE = "minder"


class Environment(NamedTuple):
    entry_point: str
    """As "module:Class", below this package."""
    options: Mapping[str, Any] = {}
    """Arguments of the class. A scenario's `[options]` go over them."""
    max_steps: int | None = None
    """Where an episode is cut off, unless the scenario says otherwise."""
    measures: Mapping[str, Measure] = {}
    """Each reset or step whose `info` holds one of these names writes it as a note, whose detail is
    "explore", "exploit" or "test". Put a name in `info` only when there is a value to give."""


_FEWEST = {
    f"{prefix}fewest_steps": Measure(
        f"The fewest steps to a goal from where {kind} episode starts",
        reduce="mean", details=(mode,), whole_mind=True, standard=False, note="fewest_steps",
    )
    for prefix, kind, mode in (
        ("", "an exploring", EXPLORE), ("exploit_", "an exploiting", EXPLOIT),
        ("test_", "a test", TEST),
    )
}  # fmt: skip
_SOLVED = {
    "solved": Measure(
        "The share of rounds of tests in which every pattern's last three answers are right",
        reduce="mean", details=(TEST,), whole_mind=True, least=0, most=1,
    )
}  # fmt: skip


def _maze(name: str, **options: Any) -> Environment:
    return Environment("maze:Bundled", {"name": name, **options}, measures=_FEWEST)


def _woods(name: str, **options: Any) -> Environment:
    animat = {"moves": 8, "sees": "neighbours", "reward": 1000.0}
    return _maze(name, **animat | options)._replace(max_steps=50)


ENVIRONMENTS: dict[str, Environment] = {
    **{
        f"Multiplexer{address + 2**address}-v0": Environment(
            "multiplexer:Multiplexer", {"address_bits": address}
        )
        for address in (2, 3, 4, 5)
    },
    "Chain-v0": Environment("chain:Chain"),
    "Xor-v0": Environment("presentations:Xor", measures=_SOLVED),
    "MovingLight-v0": Environment("presentations:MovingLight", measures=_SOLVED),
    "Maze-v0": Environment("maze:Maze", measures=_FEWEST),
    "Homeostasis-v0": Environment(
        "homeostasis:Homeostasis",
        max_steps=20,
        measures={"discomfort": Measure("Summed errors", reduce="mean", whole_mind=True)},
    ),
    "Wayfinding-v0": Environment("wayfinding:Wayfinding", max_steps=2000),
    "Conditioning-v0": Environment("conditioning:ConditioningTask"),
    "Woods1-v0": _woods("woods1", wraps=True),
    "Woods2-v0": _woods("woods2", wraps=True, sees="flavours"),
    "Woods101-v0": _woods("woods101"),
    "Woods102-v0": _woods("woods102"),
    "Maze4-v0": _woods("maze4"),
    "Maze5-v0": _woods("maze5"),
    "Maze6-v0": _woods("maze6"),
    "DynaMaze-v0": _maze("dyna"),
    "BlockingMaze-v0": _maze("gap-right", later="gap-left", changes_at=1000),
    "ShortcutMaze-v0": _maze("gap-left", later="gap-both", changes_at=3000),
}
"""Each is known to Gymnasium as "minder/NAME"."""


def bundled(id: str) -> Environment | None:
    namespace, _, name = id.partition("/")
    return ENVIRONMENTS.get(name) if namespace == NAMESPACE else None

"""The keys of memory, and of wishing, that have nothing to work on."""

from collections.abc import Iterator

from minder.core.protocols import Outcome
from minder.core.repertoire import RECALLED, Repertoire, enabled
from minder.mind.parts.kinds import MEMORIES
from minder.running.architecture import Architecture
from minder.worlds.habitat import Habitat
from minder.worlds.life.scenario import LifeScenario
from minder.worlds.life.vocabulary import HURT

_UNEVENTFUL = ("cue", "task", "suppress")


def idle_memory(
    scenario: Habitat, repertoire: Repertoire, mind: Architecture
) -> Iterator[tuple[str, str]]:
    """Paths with spaces between them, and why they have no effect."""
    if mind.memory.kind == "none":
        yield "memory.intense reactive.wishing", "memory.kind is 'none'"
    elif mind.memory.kind in MEMORIES.bundled and _uneventful(scenario, repertoire, mind):
        keys = type(mind.memory).keys()
        paths = " ".join(f"memory.{key}" for key in keys if key not in ("kind", "intense"))
        yield f"{paths} reactive.wishing", "nothing in this scenario is intense enough to be kept"
    elif not _recollects(repertoire) and not _endings(repertoire):
        yield "reactive.wishing", f"no plan can be `hopeless`, and no motive is on {RECALLED!r}"


def may_relive(scenario: Habitat, repertoire: Repertoire, mind: Architecture) -> bool:
    keeps = mind.memory.kind != "none" and not _uneventful(scenario, repertoire, mind)
    return keeps and _recollects(repertoire)


def _endings(repertoire: Repertoire) -> set[str]:
    return {text for plan in repertoire.plans.values() for text in plan.hopeless}


def _recollects(repertoire: Repertoire) -> bool:
    return any(RECALLED in motive.on for motive in repertoire.generactivators.values())


def _uneventful(scenario: Habitat, repertoire: Repertoire, mind: Architecture) -> bool:
    """Whether it is sure that no episode will be kept. Only `life` says what its actions yield."""
    if not isinstance(scenario, LifeScenario) or mind.learnt is not None:
        return False
    actions = enabled(scenario.actions).values()
    scripted = any(event.event not in _UNEVENTFUL for event in scenario.script)
    if (
        scripted
        or enabled(scenario.happenings)
        or _endings(repertoire) - {"figure.gone", "topic.gone"}
    ):
        return False
    if any(a.averts or any(f.endswith(".gone") for f in a.sets) for a in actions):
        return False
    hurts = [figure.hurt for figure in enabled(scenario.figures).values() if figure.conflict]
    outcomes = [Outcome(True, action.yields, action.magnitude) for action in actions]
    outcomes += [Outcome(True, HURT, action.hurt) for action in actions if action.backfires]
    outcomes += [Outcome(True, HURT, max(hurts, default=0) * a.magnitude) for a in actions]
    return all(abs(repertoire.worth(outcome)) < mind.memory.intense for outcome in outcomes)

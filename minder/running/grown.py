"""Carries a grown mind, with what its world must know, from the end of one run into another."""

from typing import Any

from pydantic import ValidationError

from minder.core.events import Recorder
from minder.core.topic_names import topic_name
from minder.mind.development.records import Count, Mismatch, Record
from minder.mind.grown import (
    SavedBelief,
    SavedMind,
    believed_lost,
    load_mind,
    save_mind,
    unsaveable,
)
from minder.mind.mind import Mind
from minder.running.architecture import Architecture
from minder.running.inheritance import Inheritance
from minder.spec.errors import InputError, dotted
from minder.trace.learnt import UNSAVED, sealed
from minder.worlds.world import World


class SavedWorld(Record):
    kind: str
    figures: list[str]
    """Those of the scenario that the mind has met."""
    facts: list[SavedBelief]
    """Those that the script or an action has made true for good."""
    saved: dict[str, Any]


class Grown(Record):
    age: Count
    """How long it has lived, in all its runs."""
    mind: SavedMind
    world: SavedWorld
    checksum: str


def saved(mind: Mind, world: World, now: int, age: int) -> dict[str, Any]:
    """As `Grown` reads it, or else why it cannot be saved. That is no fault until someone tries."""
    if cause := unsaveable(mind) or _unheard_loss(mind, world):
        return {UNSAVED: cause}
    scenario = world.scenario
    surroundings = {
        "kind": str(scenario.world),
        "figures": [f for f in scenario.known_to(world.agent) if f in mind.attachments.structures],
        "facts": [{"fact": fact, "about": about} for fact, about in world.lasting_facts],
        "saved": world.save_state(),
    }
    return sealed(
        {"age": age, "mind": save_mind(mind, now, world.belief_lasts), "world": surroundings}
    )


def _unheard_loss(mind: Mind, world: World) -> str | None:
    """A world that starts afresh would bring back whoever has been lost."""
    if type(world).save_state is not World.save_state:
        return None
    news = mind.revision.news
    told = {about for fact, about in world.lasting_facts if fact in news.bad}
    for topic in believed_lost(mind):
        if topic not in told:
            return (
                f"it has lost {topic}, and {type(world).__name__} has no `save_state` by which a "
                "later run would know that"
            )
    return None


def load(mind: Mind, world: World, architecture: Architecture, recorder: Recorder) -> int:
    """Into a newborn mind, before its world opens. Gives its age, which is 0 if none was saved."""
    past = architecture.learnt
    if past is None or (plain := past.read().minds.get(world.agent)) is None:
        return 0
    place = f"{past.origin}: {world.agent}" if world.scenario.minds else past.origin
    try:
        grown = Grown.model_validate(plain)
        _require_world(grown, world)
        load_mind(mind, grown.mind, architecture, world.is_figure, recorder, past.origin)
        facts = [(each.fact, each.about) for each in grown.world.facts]
        world.resume_from(
            [topic.name for topic in grown.mind.growth.topics], facts, grown.world.saved
        )
    except Mismatch as mismatch:
        raise InputError(f"{place}: does not fit this run: {mismatch}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{place}: damaged: {dotted(fault['loc'])}: {fault['msg']}") from None
    except ValueError as error:
        raise InputError(f"{place}: damaged: {error}") from None
    return grown.age


def figures_met(past: Inheritance | None, agent: str) -> list[str]:
    """Empty if the file is damaged, which loading will report."""
    try:
        return SavedWorld.model_validate(past and past.read().minds[agent]["world"]).figures
    except (KeyError, ValidationError):
        return []


def _require_world(grown: Grown, world: World) -> None:
    scenario = world.scenario
    if grown.world.kind != scenario.world:
        raise Mismatch(f"it grew in the world {grown.world.kind!r}, and this is {scenario.world!r}")
    known = set(scenario.known_to(world.agent))
    for figure in grown.world.figures:
        if figure not in known:
            raise Mismatch(f"it knows the figure {figure!r}, and this scenario has no such figure")
    for topic in grown.mind.growth.topics:
        topic_name(topic.name)

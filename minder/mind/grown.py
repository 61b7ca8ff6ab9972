"""A grown mind as plain values: all that it has learnt, and nothing that it is in the midst of."""

import dis
from collections.abc import Callable
from copy import deepcopy
from functools import cache
from inspect import isfunction
from typing import Any

from pydantic import NonNegativeFloat

from minder.core.events import NO_EVENT, Recorder
from minder.core.valuation import Valuation
from minder.mind.development.records import Mismatch, Record
from minder.mind.development.saved_associations import (
    SavedAssociation,
    restore_associations,
    save_associations,
)
from minder.mind.development.saving import Regrowth, SavedGrowth, save_growth
from minder.mind.mind import Mind
from minder.mind.parameters import MindParameters
from minder.mind.parts.part import Part
from minder.mind.saved_threats import SavedFear, restore_fears, save_fears
from minder.spec.errors import InputError


class SavedBelief(Record):
    fact: str
    about: str | None


class SavedComponent(Record):
    kind: str
    saved: dict[str, Any]


class SavedMind(Record):
    value: SavedComponent
    parts: dict[str, SavedComponent]
    """By place, those that have learnt anything."""
    beliefs: list[SavedBelief]
    growth: SavedGrowth
    associations: list[SavedAssociation] = []
    fears: list[SavedFear] = []
    expected_returns: dict[str, NonNegativeFloat] = {}
    """What meta-management has learnt of each strategy."""


def save_mind(mind: Mind, now: int, lasts: Callable[[str, str | None], object]) -> dict[str, Any]:
    """As `SavedMind` reads it. `lasts` says which beliefs the world keeps true, beside the news."""
    news = mind.revision.news
    parts = {place: _component(part) for place, part in mind.parts.by_place.items()}
    return {
        "value": _component(mind.valuation),
        "parts": {place: part for place, part in parts.items() if part["saved"]},
        "beliefs": [
            {"fact": fact, "about": about}
            for fact, about in sorted(mind.beliefs.facts, key=lambda each: (each[0], each[1] or ""))
            if (about is not None and fact in news.bad) or lasts(fact, about)
        ],
        "growth": save_growth(mind.graph, mind.selection, mind.attachments, mind.playbook, now),
        "fears": save_fears(mind.threats, now),
        "associations": save_associations(mind.conditioning),
        "expected_returns": dict(mind.meta.remedies.expected_returns),
    }


def load_mind(
    mind: Mind,
    saved: SavedMind,
    parameters: MindParameters,
    is_figure: Callable[[str], bool],
    recorder: Recorder,
    origin: str,
) -> None:
    """Into a newborn mind. Raises `Mismatch`, or ValueError if what was saved makes no sense."""
    if saved.value.kind != (kind := _kind(mind.valuation)):
        raise Mismatch(f"it grew under value.kind = {saved.value.kind!r}, and this is {kind!r}")
    causes: dict[str | None, int] = {None: recorder.event("load", origin, None, NO_EVENT)}
    for topic in saved.growth.topics:
        causes[topic.name] = recorder.event("load", origin, topic.name, causes[None])
        mind.topics.found(topic.name, is_figure(topic.name), topic.lasting, causes[topic.name])
    restore_associations(mind.conditioning, saved.associations, causes[None])
    Regrowth(
        mind.substates, mind.selection, mind.attachments, mind.reactive, mind.playbook,
        parameters.reactive,
    ).restore(saved.growth, causes)  # fmt: skip
    # As at a fork, what is known of a strategy that this run lacks is kept for one that has it.
    mind.meta.remedies.expected_returns.update(saved.expected_returns)
    _load(mind.valuation, saved.value)
    restore_fears(mind.threats, saved.fears, causes)
    for place, part in saved.parts.items():
        if (own := mind.parts.by_place.get(place)) is None or _kind(own) != part.kind:
            raise Mismatch(f"its {place}, {part.kind}, has learnt something, and this run lacks it")
        _load(own, part)
    mind.recollection.has_kept = "memory" in saved.parts
    # These are no news, and wake nothing.
    for fact, about in dict.fromkeys((belief.fact, belief.about) for belief in saved.beliefs):
        cause = causes.get(about, causes[None])
        held = recorder.event("belief", fact, about, cause, 1.0, detail="loaded")
        mind.beliefs.reverse(fact, about, held)
    news = mind.revision.news
    for row in saved.growth.substates:
        for fact in row.assumes.keys() - news.bad.keys():
            raise Mismatch(f"{row.name} has yet to take in {fact!r}, which is no news in this run")
        cause = causes.get(row.about, causes[None])
        substate = mind.graph.substates[row.name]
        mind.revision.resume(substate, row.assumes, row.doubt, row.surprise, cause)
    for topic in saved.growth.topics:
        structure = mind.attachments.structures[topic.name]
        structure.backdate(topic.met, topic.mentioned, topic.last_contact, topic.gap)
        mind.attachments.resume(structure, topic.overdue_in, causes[topic.name])


def believed_lost(mind: Mind) -> list[str]:
    """The topics that it still knows of, or has a belief about, and expects nothing more of."""
    news = mind.revision.news
    topics = {about for _, about in mind.beliefs.facts} | mind.attachments.structures.keys()
    return [
        topic
        for topic in sorted(filter(None, topics))
        if any(mind.beliefs.hold(ending, topic) for ending in news.endings(topic))
    ]


def unsaveable(mind: Mind) -> str | None:
    """Why a class of the user's keeps it from being saved whole, if one does."""
    components: list[Valuation | Part] = [mind.valuation, *mind.parts.by_place.values()]
    for component in components:
        own = type(component)
        if _is_ours(own):
            continue
        saver, loader = (next(c for c in own.__mro__ if m in vars(c)) for m in ("save", "load"))
        if not _is_ours(saver) and _is_ours(loader) and _component(component)["saved"]:
            return f"{own.__name__} has a `save`, and no `load`"
        covered = [base for base in own.__mro__ if _is_ours(base) or base in saver.__mro__]
        kept = set(vars(component)).difference(*map(_assigned, covered))
        if kept and saver is not own:
            return (
                f"{own.__name__} keeps {', '.join(sorted(kept))}, and has no `save` of its own. "
                "Write `save` and `load`; if it learns nothing, `save` need only give {}"
            )
    return None


def _is_ours(cls: type) -> bool:
    return cls.__module__.partition(".")[0] == "minder"


@cache
def _assigned(cls: type) -> frozenset[str]:
    """The attributes that its own methods set."""
    methods = filter(isfunction, vars(cls).values())
    steps = (step for method in methods for step in dis.get_instructions(method))
    return frozenset(step.argval for step in steps if step.opname == "STORE_ATTR")


def _kind(component: Valuation | Part) -> str:
    return str(getattr(component.parameters, "kind", type(component).__name__))


def _component(component: Valuation | Part) -> dict[str, Any]:
    saved: object = component.save()
    if not isinstance(saved, dict):
        raise InputError(f"{type(component).__name__}.save gave {saved!r:.80}; it must give a dict")
    return {"kind": _kind(component), "saved": saved}


def _load(component: Valuation | Part, saved: SavedComponent) -> None:
    try:
        # It may keep what it is given, and other runs start from the same.
        component.load(deepcopy(saved.saved))
    except (ValueError, LookupError, TypeError, ArithmeticError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{saved.kind} cannot load it: {cause}") from None

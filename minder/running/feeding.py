"""Cues and facts that a program feeds to a run. They are script events written as it goes."""

from collections.abc import Sequence
from math import nan
from typing import Any, get_args

from minder.core.events import NO_EVENT
from minder.running.idle.scenario import unheeded
from minder.spec.errors import InputError, KeyFault
from minder.spec.files import Layer
from minder.spec.validation import validated
from minder.trace.storage.schema import Feed, Fork
from minder.trace.summary.event_sentences import MISSED
from minder.worlds.habitat import Habitat
from minder.worlds.script import ScriptEvent
from minder.worlds.world import World

FED = "fed"
"""The label of each in a trace, by which a fork can drop them."""


class Feeder:
    def __init__(self, scenario: Habitat) -> None:
        self._scenario = scenario
        self._events: dict[Feed, ScriptEvent] = {}
        self.unheeded: dict[str, None] = {}
        """Why some that were fed can change nothing."""

    def event(self, feed: Feed, origin: str) -> ScriptEvent:
        """As a script would have it, and refused wherever a script's would be."""
        key = feed._replace(at=0)
        if key not in self._events:
            self._events[key] = self._checked(feed, origin)
        return self._events[key]

    def _checked(self, feed: Feed, origin: str) -> ScriptEvent:
        scenario = self._scenario
        (model,) = get_args(type(scenario).model_fields["script"].annotation)
        table: dict[str, Any] = {"at": "0d", "event": feed.event, feed.event: feed.name}
        table |= {"label": FED, "mind": feed.mind, "importance": feed.importance}
        table |= {"who": feed.about, "holds": feed.holds}
        event: ScriptEvent = validated(model, [Layer(origin, table)])
        extended = scenario.model_copy(update={"script": [*scenario.script, event]})
        try:
            extended.checker().check()
        except KeyFault as fault:
            raise InputError(f"{origin}: {fault.cause}") from None
        if reason := unheeded(extended).get(len(scenario.script)):
            if feed.event == "fact":
                raise InputError(f"{origin}: {reason}")
            self.unheeded[f"the cue changes nothing, as {reason}"] = None
        return event


def deliver(event: ScriptEvent, world: World) -> None:
    if (cause := world.hindrance(event)) is not None:
        world.recorder.event("script", FED, event.who, NO_EVENT, detail=MISSED + cause)
        return
    size = nan if event.size is None else event.size
    staged = world.recorder.event("script", FED, event.who, NO_EVENT, size, detail=event.event)
    world.stage(event, staged)


def still_fed(fed: Sequence[Feed], forks: Sequence[Fork]) -> list[Feed]:
    dropped = [fork.at for fork in forks if FED in fork.drop]
    return [feed for feed in fed if not dropped or feed.at < min(dropped)]

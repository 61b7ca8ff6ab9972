"""Which generactivators a cue wakes. One about a topic costs the same however many there are."""

from minder.mind.motivator import Generactivator


class TriggerWatchers:
    """The watchers of one trigger, each with its place in the order in which they came."""

    def __init__(self) -> None:
        self.by_topic: dict[str | None, dict[Generactivator, int]] = {}
        self._woken: dict[str | None, tuple[Generactivator, ...]] = {}
        """As they last stood, since a cue may add to them or drop some."""

    def changing(self, about: str | None) -> dict[Generactivator, int]:
        if about is None:
            self._woken.clear()
        self._woken.pop(about, None)
        self._woken.pop(None, None)
        return self.by_topic.setdefault(about, {})

    def woken(self, about: str | None) -> tuple[Generactivator, ...]:
        """A cue about nothing wakes them all. One about a topic spares those about another."""
        if (woken := self._woken.get(about)) is None:
            places: dict[Generactivator, int] = {}
            for topic in self.by_topic if about is None else (about, None):
                places.update(self.by_topic.get(topic, {}))
            woken = tuple(sorted(places, key=places.__getitem__))
            if about is None or about in self.by_topic:
                self._woken[about] = woken
        return woken


class Watchers:
    def __init__(self) -> None:
        self._audiences: dict[str, TriggerWatchers] = {}
        self._count = 0

    def add(self, watcher: Generactivator) -> None:
        self._count += 1
        for trigger in watcher.triggers:
            if trigger not in self._audiences:
                self._audiences[trigger] = TriggerWatchers()
            self._audiences[trigger].changing(watcher.about)[watcher] = self._count

    def remove(self, watcher: Generactivator) -> None:
        for trigger in watcher.triggers:
            audience = self._audiences[trigger]
            fellows = audience.changing(watcher.about)
            del fellows[watcher]
            if not fellows:
                del audience.by_topic[watcher.about]

    def woken(self, trigger: str, about: str | None) -> tuple[Generactivator, ...]:
        audience = self._audiences.get(trigger)
        return () if audience is None else audience.woken(about)

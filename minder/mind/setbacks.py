"""Which actions have been failing."""

from minder.core.timer import Timeline


class Setbacks:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._by_topic: dict[str | None, dict[str, tuple[int, int]]] = {}
        """For each action, its failures since it last succeeded, and the time of the latest."""

    def note(self, action: str, about: str | None, succeeded: bool) -> None:
        if not succeeded:
            failures = self._by_topic.setdefault(about, {})
            failures[action] = failures.get(action, (0, 0))[0] + 1, self._timeline.now
        elif self._by_topic and about in self._by_topic:
            self._by_topic[about].pop(action, None)
            if not self._by_topic[about]:
                del self._by_topic[about]

    def any_on(self, about: str | None) -> bool:
        return len(self._by_topic) > 0 and about in self._by_topic

    def recent(self, about: str | None, within: int) -> dict[str, int]:
        earliest, failures = self._timeline.now - within, self._by_topic.get(about, {})
        return {action: count for action, (count, time) in failures.items() if time > earliest}

    def forget(self, about: str) -> None:
        self._by_topic.pop(about, None)

"""A wish is the planner at work on a remembered episode: what could have been done instead?"""

from collections.abc import Callable

from minder.core.episode import Episode
from minder.core.events import Recorder
from minder.mind.management.planning import Planning
from minder.mind.motivator import Generactivator, Motivator
from minder.mind.roles import Remembering


class Wishing:
    def __init__(
        self,
        planning: Planning,
        past: Remembering,
        pursuits: Callable[[str | None], list[Generactivator]],
        recorder: Recorder,
    ) -> None:
        self._planning, self._past = planning, past
        self._pursuits, self._recorder = pursuits, recorder

    def think_through(self, wish: Motivator, episode: Episode) -> float:
        """Gives its regret, from 0 to 1, which is twice as sharp if there was another way."""
        way = self._other_way(wish, episode)
        content = f"{episode.what} had not happened"
        if way is not None:
            content += f", and that it had chosen {way}"
            content += f" in place of {episode.action}" if episode.action else " while it could"
        regret = self._past.regret(episode) * (0.5 if way is None else 1.0)
        wish.latest = self._recorder.event(
            "wish", wish.name, wish.about, wish.latest, regret, wish.id, content
        )
        return regret

    def _other_way(self, wish: Motivator, episode: Episode) -> str | None:
        producer = wish.producer
        for pursuer in self._pursuits(wish.about) if producer.recollects else [producer]:
            action = self._planning.had_it_been(pursuer, wish, episode.before)
            if action is not None and action != episode.action:
                return action
        return None

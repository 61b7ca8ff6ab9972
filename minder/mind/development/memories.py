"""The bundled memories."""

from collections import deque
from dataclasses import dataclass
from math import exp, sqrt
from typing import Annotated, Any

from pydantic import Field

from minder.core.episode import Episode
from minder.mind.development.records import Count, Record
from minder.mind.parts.memory import Memory, MemoryParameters
from minder.spec.fields import Amount, Share
from minder.spec.units import DAY, HOUR

# If every use counted for ever, each recollection would make the next more likely without end.
_USES_KEPT = 8


class ActivationParameters(MemoryParameters):
    """Activation is ACT-R's base level: the sum over recent uses of their age to a power."""

    capacity: Annotated[int, Field(ge=1, le=1000)] = 50
    """How many episodes it holds. Beyond that, the faintest is forgotten."""
    decay: Annotated[float, Field(ge=0, le=2)] = 0.5
    """A use counts for its age in days to the power of minus this."""
    threshold: Annotated[float, Field(ge=0, le=1000)] = 1.5
    """What activation times the root of its tone must reach, for a cue to bring it back."""
    association: Annotated[float, Field(ge=1, le=1000)] = 5.0
    """What multiplies its activation for a cue that came with it, or is about its topic."""
    readiness: Share = 0.004
    """The odds that a cue brings it back, for each unit of activation and of root feeling."""
    easing: Amount = 0.3
    """How much of its feeling it loses each time that it is faced."""
    easing_share: Share = 0.007
    """The share of its feeling that it loses then, if that is more."""
    residue: Share = 0.018
    """The share of its first feeling that goes on bringing it back, however often it is faced."""
    half_vivid: Annotated[Amount, Field(ge=0.001)] = 2.0
    """The feeling at which its vividness is one half."""


class Amnesia(Memory):
    """Nothing is kept, so nothing comes back and nothing can be wished otherwise."""


class SavedEpisode(Record):
    episode: dict[str, Any]
    uses: Annotated[list[Count], Field(min_length=1, max_length=_USES_KEPT)]
    feeling: Annotated[float, Field(ge=0)]


@dataclass
class Kept:
    uses: deque[int]
    feeling: float
    """What is left of its tone, in CUE and without the sign."""


class Activation(Memory):
    """An episode is the more active, the more lately and often it has had attention."""

    Parameters = ActivationParameters
    parameters: ActivationParameters

    def start(self) -> None:
        self._kept: dict[Episode, Kept] = {}
        self._best_chance = 0.0
        """No cue's chance is higher until the next use, so most cues need no search."""

    def retune(self, parameters: ActivationParameters) -> None:
        super().retune(parameters)
        self._best_chance = 1.0

    def keep(self, episode: Episode, now: int) -> None:
        self._kept[episode] = Kept(deque([now], _USES_KEPT), abs(episode.tone))
        self._best_chance = 1.0
        while len(self._kept) > self.parameters.capacity:
            del self._kept[min(self._kept, key=lambda each: self._standing(each, now))]

    def recall(self, cue: str | None, about: str | None, now: int) -> Episode | None:
        if not self._kept:
            return None
        if cue is None:
            losses = [each for each in self._kept if each.about == about and each.tone < 0]
            return max(losses, key=lambda each: self._standing(each, now), default=None)
        if (luck := self.draw()) >= self._best_chance:
            return None
        parameters, found, odds, best = self.parameters, None, 0.0, 0.0
        for episode, kept in self._kept.items():
            activation, tone = self._activation(kept, now), abs(episode.tone)
            pull = parameters.readiness * sqrt(kept.feeling + parameters.residue * tone)
            best += pull * activation * parameters.association
            if cue in episode.cues or (about is not None and about == episode.about):
                activation *= parameters.association
            if found is None and activation * sqrt(tone) >= parameters.threshold:
                odds += pull * activation
                found = episode if luck < 1 - exp(-odds) else None
        self._best_chance = 1 - exp(-best)
        return found

    def vividness(self, episode: Episode, now: int) -> float:
        feeling = self._kept[episode].feeling if episode in self._kept else 0.0
        return feeling / (feeling + self.parameters.half_vivid)

    def rehearse(self, episode: Episode, faced: bool, now: int) -> None:
        if (kept := self._kept.get(episode)) is not None:
            kept.uses.append(now)
            self._best_chance = 1.0
            if faced:
                eased = max(self.parameters.easing, self.parameters.easing_share * kept.feeling)
                kept.feeling = max(0.0, kept.feeling - eased)

    def _activation(self, kept: Kept, now: int) -> float:
        # The hour keeps a use of this very moment from counting for infinitely much.
        power, activation = -self.parameters.decay, 0.0
        for use in kept.uses:
            activation += ((now - use + HOUR) / DAY) ** power
        return activation

    def _standing(self, episode: Episode, now: int) -> float:
        return self._activation(self._kept[episode], now) * sqrt(abs(episode.tone))

    def save(self) -> dict[str, Any]:
        now = self.now()
        rows = [
            {"episode": e.save(now), "uses": [now - use for use in k.uses], "feeling": k.feeling}
            for e, k in self._kept.items()
        ]
        return {"episodes": rows} if rows else {}

    def load(self, saved: dict[str, Any]) -> None:
        for row in map(SavedEpisode.model_validate, saved["episodes"]):
            uses = deque((-age for age in row.uses), _USES_KEPT)
            self._kept[Episode.load(row.episode)] = Kept(uses, row.feeling)
        self._best_chance = 1.0

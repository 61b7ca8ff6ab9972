"""Emotion is of the moment, mood is its recent history, and feeling is the two together."""

from math import copysign, e, log
from typing import Literal

from minder.learners.appraisal.frame import Frame
from minder.spec.fields import Share, Spec

NEUTRAL = Frame(*[0.0] * len(Frame._fields))


class FeelingRules(Spec):
    """How appraisals become a feeling, and a feeling a reward."""

    mood: bool = True
    """If false, the feeling is the emotion alone."""
    mood_pull: Share = 0.1
    """How far mood moves towards the emotion in a cycle."""
    mood_decay: Share = 0.01
    """The share of mood that fades in a cycle."""
    valence: Literal["conduciveness", "sign", "mean"] = "conduciveness"
    """Reward is intensity times conduciveness, its sign, or the mean of the signed appraisals."""

    def idle_keys(self) -> dict[str, str]:
        idle = super().idle_keys()
        if not self.mood:
            keys = ("mood_pull", "mood_decay")
            idle |= dict.fromkeys(keys, "mood is false")
        return idle


def combine(emotion: float | None, mood: float | None) -> float | None:
    """Like signs add up to little more than the larger. Unlike signs nearly subtract."""
    if emotion is None or mood is None:
        return mood if emotion is None else emotion
    if not (emotion and mood):
        return emotion + mood
    base = e if emotion * mood > 0 else 1.1
    total = copysign(base ** (10 * abs(emotion)) - 1, emotion)
    total += copysign(base ** (10 * abs(mood)) - 1, mood)
    return copysign(min(1.0, 0.1 * log(abs(total) + 1, base)), total)


class Affect:
    """The emotion, mood and feeling of one agent."""

    def __init__(self, rules: FeelingRules) -> None:
        self.rules = rules
        self.emotion = self.feeling = Frame()
        self.mood = NEUTRAL

    def feel(self, emotion: Frame, cycles: float = 1.0) -> Frame:
        """One cycle with this emotion, `cycles` after the last. Gives the feeling."""
        self.emotion = self.feeling = emotion
        if self.rules.mood:
            kept, pull = (1 - self.rules.mood_decay) ** cycles, self.rules.mood_pull
            self.mood = Frame._make(
                [
                    old * kept if new is None else old * kept * (1 - pull) + pull * new
                    for old, new in zip(self.mood, emotion, strict=True)
                ]
            )
            self.feeling = Frame._make(map(combine, emotion, self.mood))
        return self.feeling

    def valence(self, frame: Frame) -> float:
        if self.rules.valence == "mean":
            return frame.tone
        conduciveness = frame.conduciveness or 0.0
        if self.rules.valence == "sign" and conduciveness:
            return copysign(1.0, conduciveness)
        return conduciveness

    def signed(self, frame: Frame) -> float:
        """Intensity times valence."""
        return frame.intensity * self.valence(frame)

    @property
    def reward(self) -> float:
        return self.signed(self.feeling)

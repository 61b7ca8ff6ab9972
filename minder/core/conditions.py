"""Conditions on beliefs: "fed", "not fed", "topic.near", "robin.gone"."""

from typing import Final, NamedTuple

TOPIC: Final = "topic"
"""Stands for whichever topic a declaration is about."""
FIGURE: Final = "figure"
"""The same in a condition. As a declaration's `about`, it leaves out topics that are no figures."""


class Condition(NamedTuple):
    fact: str
    about: str | None
    holds: bool

    @classmethod
    def parse(cls, text: str) -> "Condition":
        about, _, fact = text.removeprefix("not ").rpartition(".")
        return cls(fact, TOPIC if about == FIGURE else about or None, not text.startswith("not "))

    def __str__(self) -> str:
        return spelt(*self)


def spelt(fact: str, about: str | None, holds: bool) -> str:
    # Not formatted, since a world's names may be an enum's members, which print as `Fact.FED`.
    return ("" if holds else "not ") + (about + "." if about else "") + fact


def parse_conditions(texts: list[str]) -> tuple[Condition, ...]:
    return tuple(Condition.parse(text) for text in texts)


def triggers(texts: list[str]) -> tuple[str, ...]:
    """Each once, and a condition in one spelling. A cue's name is left as it is."""
    generic = (FIGURE + ".", "not " + FIGURE + ".")
    return tuple(
        dict.fromkeys(str(Condition.parse(t)) if t.startswith(generic) else t for t in texts)
    )

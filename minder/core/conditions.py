"""Conditions on beliefs: "fed", "not fed", "figure.near", "robin.gone"."""

from typing import Final, NamedTuple

FIGURE: Final = "figure"
"""Stands for whichever figure a declaration is about."""


class Condition(NamedTuple):
    fact: str
    about: str | None
    holds: bool

    @classmethod
    def parse(cls, text: str) -> "Condition":
        about, _, fact = text.removeprefix("not ").rpartition(".")
        return cls(fact, about or None, not text.startswith("not "))

    def __str__(self) -> str:
        return spelt(*self)


def spelt(fact: str, about: str | None, holds: bool) -> str:
    # Not formatted, since a world's names may be an enum's members, which print as `Fact.FED`.
    return ("" if holds else "not ") + (about + "." if about else "") + fact


def parse_conditions(texts: list[str]) -> tuple[Condition, ...]:
    return tuple(Condition.parse(text) for text in texts)

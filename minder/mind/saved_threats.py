"""What a mind fears, and the threats that hang over it, as plain values."""

from typing import Annotated, Any

from pydantic import Field

from minder.mind.development.records import Count, Record
from minder.mind.threats import Threats

Share = Annotated[float, Field(ge=0, le=1)]
Span = Annotated[Count, Field(ge=1)]


class SavedThreat(Record):
    amount: Count
    """In ledger units, like the provision."""
    provision: Count
    notice: Span
    due_in: Count
    comes: bool


class SavedFear(Record):
    about: str
    fear: Share | None
    safety: dict[str, Share]
    amount: Count
    notice: Span
    place: Annotated[list[str], Field(min_length=1)]
    threats: list[SavedThreat]


def save_fears(threats: Threats, now: int) -> list[dict[str, Any]]:
    """As `SavedFear` reads them."""
    return [
        {
            "about": topic,
            "fear": fear.credence.fear,
            "safety": dict(fear.credence.safety),
            "amount": fear.amount,
            "notice": fear.notice,
            "place": list(threats.place()),
            "threats": [
                {
                    "amount": threat.amount,
                    "provision": threat.provision,
                    "notice": threat.notice,
                    # A dead mind's threats never fall due.
                    "due_in": max(0, threat.due - now),
                    "comes": threat.comes,
                }
                for threat in fear.threats
            ],
        }
        for topic, fear in threats.fears.items()
    ]


def restore_fears(threats: Threats, saved: list[SavedFear], causes: dict[str | None, int]) -> None:
    """`causes` has an event for each topic that the mind knows."""
    for row in saved:
        if row.about not in causes:
            raise ValueError(f"it fears {row.about!r}, which is none of its topics")
        cause = causes[row.about]
        fear = threats.fear_of(row.about, cause)
        fear.credence.fear, fear.credence.safety = row.fear, dict(row.safety)
        fear.amount, fear.notice, threats.former_place = row.amount, row.notice, list(row.place)
        for each in row.threats:
            if each.provision > each.amount:
                raise ValueError(f"it has set aside more for {row.about!r} than is threatened")
            threat = threats.expect(
                fear, fear.holder, each.amount, each.notice, each.due_in, each.comes, cause
            )
            threat.provision = each.provision
            threats.resume(fear, threat)

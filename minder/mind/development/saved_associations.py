"""What a mind has learnt of cues and rewards, as plain values."""

from typing import Annotated, Any

from pydantic import Field

from minder.mind.development.conditioning import Conditioning
from minder.mind.development.records import Count, Mismatch, Record


class SavedAssociation(Record):
    cue: str
    reward: str
    expectancy: Annotated[float, Field(ge=-2, le=1)]
    size: Annotated[float, Field(ge=0, lt=1e15)]
    earner: str
    lead: Count
    reinforces: bool
    extinct: bool


def save_associations(conditioning: Conditioning) -> list[dict[str, Any]]:
    return [
        {
            "cue": each.cue,
            "reward": each.reward.name,
            "expectancy": each.expectancy,
            "size": each.size,
            "earner": each.earner,
            "lead": each.lead,
            "reinforces": each.reinforcer is not None,
            "extinct": each.extinct,
        }
        for known in conditioning.associations.values()
        for each in known.values()
    ]


def restore_associations(
    conditioning: Conditioning, saved: list[SavedAssociation], cause: int
) -> None:
    for row in saved:
        if (reward := conditioning.rewards.get(row.reward)) is None:
            name = f"reinforcer.{row.reward}"
            raise Mismatch(f"it has the reinforcer {name!r}, and this run does not")
        association = conditioning.associate(row.cue, reward)
        association.expectancy, association.size = row.expectancy, row.size
        association.earner, association.lead = row.earner, row.lead
        association.extinct = row.extinct
        if row.reinforces and association.reinforcer is None:
            conditioning.grow(association, cause)

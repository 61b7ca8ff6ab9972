"""The [learner] table of the governors."""

from math import inf
from typing import Annotated, Literal

from pydantic import Field, WithJsonSchema

from minder.core.learner import LearnerParameters
from minder.learners.governors.governor import GovernorRules
from minder.learners.governors.selector import SelectorRules, Votes
from minder.spec.fields import Name, OneOrMore, Share, Window

Grain = Annotated[float, Field(ge=1e-3, le=1e9)]
Step = Annotated[int, Field(ge=0)]


class GovernorsParameters(SelectorRules, GovernorRules, LearnerParameters):
    """A governor for each of the body's needs. They share no value, and vote."""

    form: Literal["effects", "q-learning"] = "effects"
    """Whether a governor learns what actions do to its variable, or Q values of its own error."""
    discount: Share = 0.0
    """In Q-learning, what a correction one step later is worth."""
    grain: Grain = 100.0
    """In Q-learning, the width of a state, counted from the set point in the variable's units."""
    curiosity: Votes = 1.0
    """For the action that is least known, over the square of one plus the experiences of it."""
    weights: Annotated[
        dict[Name, Votes], WithJsonSchema({"type": "object", "unit": "table of need = votes"})
    ] = {}
    """A governor's votes for each unit of error that it expects to correct. Left out, 1."""
    off: OneOrMore[Name] = []
    """The governors that are switched off. They have no error, cast no vote and learn nothing."""
    off_between: (
        Annotated[Window[Step], WithJsonSchema({"type": "array", "unit": "two counts of steps"})]
        | None
    ) = None
    """From and until which step they are off, as if drugged. Left out, they always are."""

    def idle_keys(self) -> dict[str, str]:
        idle = super().idle_keys()
        if self.form == "effects":
            keys = ("discount", "grain")
            idle |= dict.fromkeys(keys, "it is for form = 'q-learning', and this is 'effects'")
        if not self.off:
            idle["off_between"] = "no governor is `off`"
        return idle

    def silences(self, name: str, step: int) -> bool:
        start, end = self.off_between or (0, inf)
        return name in self.off and start <= step < end

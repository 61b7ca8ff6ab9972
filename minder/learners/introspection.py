"""A learner whose inner quantities go into its trace."""

from minder.core.learner import Learner

Inner = dict[str, dict[str, float]]
"""By quantity, which is one word such as "error", and then by whose it is."""

QUANTITIES = {
    "level": "Bodily variables",
    "error": "Errors",
    "votes": "Votes",
    "ballot": "Votes, by governor",
    "effect": "Learnt effects",
    "signal": "Curiosity and happiness",
    "affect": "Intensity times valence",
    "intensity": "Intensity",
    "share": "Share of steps",
    "output": "Output units",
    "activation": "Other units",
    "discrepancy": "Discrepancies",
    "weight": "Weights",
}
"""Those that `minder plot` draws, with their titles."""
CHOICES = {"operation": "Operations", "label": "Emotions"}
"""Quantities that have one name at each step."""


class Introspective(Learner):
    """Reports name each number as "error_hot". A trace of everything has them at each step too."""

    def inner(self) -> Inner:
        raise NotImplementedError

    def report(self) -> dict[str, float]:
        return flattened(self.inner())

    def record_inner(self) -> None:
        if recorder := self.problem.recorder:
            for quantity, values in self.inner().items():
                for name, value in values.items():
                    recorder.event("inner", name, None, self.cause, value, detail=quantity)


def flattened(inner: Inner) -> dict[str, float]:
    return {
        f"{quantity}_{name}": value
        for quantity, values in inner.items()
        for name, value in values.items()
    }

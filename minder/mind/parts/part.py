"""What every replaceable part has."""

from math import isnan
from typing import Any, ClassVar

from minder.core.streams import Draw
from minder.spec.errors import InputError
from minder.spec.fields import Spec
from minder.spec.plugins import Kind


class PartParameters(Spec):
    kind: Kind
    """Which one. The other keys depend on it."""


class Part:
    """One decision on which theories differ. A mind makes its own instance of each part."""

    Parameters: ClassVar[type[PartParameters]] = PartParameters

    def __init__(self, parameters: Any, draw: Draw) -> None:
        self.parameters = parameters
        self.draw = draw
        """Uniform on [0, 1), from a stream of its own."""
        self.start()

    def start(self) -> None:
        """Set up whatever it has to remember."""

    def retune(self, parameters: Any) -> None:
        """A fork has given it these parameters."""
        self.parameters = parameters

    def save(self) -> dict[str, Any]:
        """All that it has learnt, as values that JSON can hold, for a grown mind to carry.

        Give any time as so long before now, since the run that loads it starts at 0. A class that
        keeps attributes of its own must write this, or a mind that has it cannot be saved.
        """
        return {}

    def load(self, saved: dict[str, Any]) -> None:
        """Take up what `save` gave, just after `start`. Raise ValueError if it makes no sense."""


def defining_class(part: Part, method: str) -> type:
    """The class whose version of a method the part has."""
    return next(base for base in type(part).__mro__ if method in vars(base))


def wrong_answer(part: object, method: str, given: object, wanted: str) -> InputError:
    return InputError(f"{type(part).__name__}.{method} gave {given!r:.80}; it must give {wanted}")


def number(given: Any, part: Part, method: str) -> float:
    """A part's answer as a Python float. It may be NumPy's, or infinite."""
    if not hasattr(given, "__float__") or isnan(given):
        raise wrong_answer(part, method, given, "a number")
    return float(given)

"""The type of a duration among the parameters of a user's class."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, GetCoreSchemaHandler

from minder.spec import fields
from minder.spec.units import Ticks, format_duration, parse_duration


class Duration(Ticks):
    """A length of time among a class's `Parameters`: "5min" in a file, and milliseconds in code.

    Args:
        text: Such as "90s" or "2y 10d".

    >>> import minder
    >>> class Kitchen(minder.World):
    ...     class Parameters(minder.World.Parameters):
    ...         boils: minder.Duration = minder.Duration("3min")
    >>> minder.Scenario(world=Kitchen).boils, minder.Scenario(world=Kitchen, boils="2s").boils
    (180000, 2000)
    """

    def __new__(cls, text: str) -> Self:
        return super().__new__(cls, parse_duration(text))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (format_duration(self),)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: GetCoreSchemaHandler) -> Any:
        return handler.generate_schema(Annotated[fields.Duration, BeforeValidator(_as_written)])


def _as_written(given: object) -> object:
    return format_duration(given) if isinstance(given, Duration) else given

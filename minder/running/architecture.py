"""An architecture: the parameters of a mind, and its theory of value."""

from pydantic import Field

from minder.mind.parameters import MindParameters
from minder.spec.fields import Text
from minder.value.parameters import ValueParameters


class Architecture(MindParameters):
    """How a mind is built. Whatever a file leaves out is as in `cle`."""

    description: Text = ""
    """One line, for lists and accounts."""
    value: ValueParameters = Field(default_factory=ValueParameters)

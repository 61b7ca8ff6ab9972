"""An architecture: the parameters of a mind, its theory of value and its learner."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, SerializeAsAny

from minder.core.learner import LearnerParameters
from minder.core.valuation import ValueParameters
from minder.learners.kinds import LEARNERS
from minder.mind.parameters import MindParameters
from minder.running.inheritance import Inherited
from minder.spec.fields import Text
from minder.spec.validation import Document
from minder.value.kinds import VALUATIONS
from minder.value.parameters import EconomyParameters


class Architecture(MindParameters, Document):
    """How a mind is built. Whatever a file leaves out is as in `cle`.

    Its keyword arguments are the keys of an architecture file, with a dictionary for each table:
    `minder.reference()` lists them. A class of your own can stand where a file names a kind.

    Args:
        table: Those keys. A fault in them raises `InputError`, worded as for a file.

    >>> import minder
    >>> calm = minder.Architecture(filter={"threshold": 0.6}, meta={"enabled": False})
    >>> calm.filter.threshold, calm.value.kind
    (0.6, 'cle')
    """

    description: Text = ""
    """One line, for lists and accounts."""
    value: Annotated[SerializeAsAny[ValueParameters], BeforeValidator(VALUATIONS.validate)] = Field(
        default_factory=EconomyParameters
    )
    learner: Annotated[
        SerializeAsAny[LearnerParameters] | None, BeforeValidator(LEARNERS.validate)
    ] = None
    learnt: Inherited = None
    """A saved learner or grown mind, or the trace of a run, to start from."""

    @property
    def valuation(self) -> Any:
        """The class of its theory of value."""
        return VALUATIONS.implementation(self.value.kind)

    @property
    def contestant(self) -> LearnerParameters | None:
        """The learner of its contests. One that needs a body or a maze leaves them to strength."""
        taught = self.learner
        if taught is None or LEARNERS.implementation(taught.kind).misreading(taught, None):
            return None
        return taught

"""What every scenario has, and what runs and studies may ask of it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from minder.spec.errors import InputError, Key, KeyFault, require
from minder.spec.fields import Span, Text, written
from minder.spec.plugins import Kind
from minder.spec.units import Clock
from minder.spec.validation import Document
from minder.trace.measures.declared_motives import motives_in
from minder.trace.measures.definitions import MEASURES, STANDARD, Measure, Scope
from minder.trace.measures.expectations import Expectation
from minder.value.kinds import VALUATIONS
from minder.worlds.kinds import WORLDS
from minder.worlds.script import Occurrences

AGENT = "mind"
"""The name of the agent, where there is only one."""


class Scenario(Document):
    """What happens, and what is expected of it. The keys beyond these depend on the world.

    Its keyword arguments are the keys of a scenario file, with a dictionary for each table:
    `minder.reference()` lists them. `world` takes a bundled name, or a `World` of your own.

    Args:
        table: Those keys. A fault in them raises `InputError`, worded as for a file.

    >>> import minder
    >>> loss = minder.Scenario(
    ...     duration="4d",
    ...     figures={"robin": {"contact": "6/d"}},
    ...     script=[{"at": "3d", "event": "loss", "who": "robin"}],
    ... )
    >>> minder.run(loss).trace.at("4d").beliefs >= {"robin.gone"}
    True
    """

    ADJUSTABLE: ClassVar[tuple[str, ...]] = ("description", "duration", "expect")
    """The keys that a fork may change once the run is under way, beside those of its bases."""

    world: Kind = "life"
    """The world."""
    description: Text = ""
    """One line, for lists and accounts."""
    duration: Span = written("1y")
    """How long the run lasts."""
    expect: Annotated[list[Expectation], Field(max_length=1000)] = []

    def __new__(cls, **table: Any) -> Self:
        """Like `Path`, it gives the subclass that is called for."""
        try:
            return super().__new__(WORLDS.chosen(table)[0] if cls is Scenario else cls)
        except KeyFault as fault:
            raise InputError(str(fault)) from None

    @classmethod
    def chosen(cls, table: dict[str, Any]) -> tuple[type[Self], dict[str, Any]]:
        return WORLDS.chosen(table)

    @property
    def implementation(self) -> Any:
        """The class of its world."""
        return WORLDS.implementation(self.world)

    @property
    def clock(self) -> Clock:
        """What its time counts."""
        return "ms"

    @property
    def first_waking(self) -> datetime | None:
        """The date and time at which it starts, if it has one."""
        return None

    def agents(self) -> list[str]:
        """Measures are of the first, unless they name another."""
        return [AGENT]

    def figure_names(self) -> list[str]:
        """The figures that it declares."""
        return []

    def topic_names(self) -> list[str]:
        """The figures, and whatever else it names. More may come up in the run."""
        return self.figure_names()

    def known_to(self, agent: str) -> list[str]:
        """The figures that this agent can meet."""
        return self.figure_names()

    def occurrences(self) -> Occurrences:
        """The script with its repeats written out."""
        return []

    def landmarks(self) -> list[tuple[int, str, str]]:
        """The time, event and figure of each turn that an account is built around."""
        return []

    def own_measures(self) -> dict[str, Measure]:
        """The measures that its world adds, by name."""
        measures: dict[str, Measure] = self.implementation.measures
        return {name: measure.named(name) for name, measure in measures.items()}

    def standard_measures(self) -> list[str]:
        """Those that runs and studies report unasked."""
        return [*(name for name, m in self.own_measures().items() if m.standard), *STANDARD]

    def scope(self) -> Scope:
        """The minds, figures, motives and measures that a question about its runs can name."""
        others = self.topic_names()[len(self.figure_names()) :]
        return Scope(
            agents=self.agents(),
            figures=self.topic_names(),
            motives=motives_in(vars(self)),
            own=self.own_measures(),
            clock=self.clock,
            known={agent: [*self.known_to(agent), *others] for agent in self.agents()},
            open=self.world not in WORLDS.bundled,
        )

    def obstacles(self, new: Self, at: int) -> Iterator[tuple[Key, str]]:
        """Why a run that has come to `at` cannot go on as `new`."""
        free = {key for base in type(self).__mro__ for key in vars(base).get("ADJUSTABLE", ())}
        for key in type(self).model_fields:
            if key not in free and getattr(self, key) != getattr(new, key):
                yield (key,), "the run is built around this, so it can change only in a fork at 0d"
        if new.duration < at:
            yield ("duration",), "ends before the fork"

    def lived(self, at: int, stages: list[tuple[int, Self]], script: Occurrences) -> Self:
        """As it holds from `at` on, but with the script and the duration of the whole life."""
        return self.model_copy(update={"duration": stages[-1][1].duration})

    @model_validator(mode="after")
    def _check_measures(self) -> Self:
        for name in self.own_measures().keys() & MEASURES.keys():
            raise KeyFault(("world",), f"its measure {name!r} has the name of one of the mind's")
        self.check_expectations()
        return self

    def check_expectations(self) -> None:
        """Refuse an `[[expect]]` table that names what its runs will not have."""
        scope = self.scope()
        for index, expectation in enumerate(self.expect):
            try:
                expectation.queries(scope, self.duration)
            except KeyFault as fault:
                raise KeyFault(("expect", index, *fault.key), fault.cause) from None
            if expectation.under not in (None, *VALUATIONS.bundled):
                key = ("expect", index, "under")
                require(key, "theory of value", str(expectation.under), VALUATIONS.names())

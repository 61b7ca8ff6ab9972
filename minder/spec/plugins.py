"""Components that a specification chooses by name: bundled, installed, or given as a class."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Annotated, Any, Self

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from minder.spec.errors import InputError, KeyFault, unknown

_REGISTERED: dict[str, "Plugin"] = {}


class Plugin(str):
    """The name of a user's class. It carries the class, even to another process."""

    implementation: type

    def __new__(cls, implementation: type, name: str | None = None) -> Self:
        plugin = super().__new__(cls, name or implementation.__name__)
        plugin.implementation = implementation
        _REGISTERED[str(plugin)] = plugin
        return plugin

    def __reduce__(self) -> tuple[Any, ...]:
        return Plugin, (self.implementation, str(self))


def register(implementation: type, name: str | None = None) -> type:
    """Let files and traces name a class of your own. It works as a decorator.

    Args:
        implementation: A world, a theory of value, a learner or a part of a mind.
        name: What files call it. By default, the name of the class.

    Returns:
        The class.

    >>> import minder
    >>> class Plain(minder.Valuation):
    ...     pass
    >>> _ = minder.register(Plain, "plain")
    >>> minder.Architecture(value={"kind": "plain"}).valuation is Plain
    True
    """
    if not isinstance(implementation, type):
        raise InputError(f"register takes a class, not {implementation!r}")
    Plugin(implementation, name)
    return implementation


def carried(value: Any) -> Any:
    """The value with each registered name in it carrying its class, fit to go to a worker."""
    if isinstance(value, dict):
        return {key: carried(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(carried, value))
    return _REGISTERED.get(value, value) if type(value) is str else value


def _kind(value: Any) -> str:
    if not isinstance(value, str | type):
        raise ValueError("must be a name in quotes or, from Python, a class")
    return Plugin(value) if isinstance(value, type) else value


Kind = Annotated[
    str,
    PlainValidator(_kind),
    PlainSerializer(lambda kind: kind, return_type=Any),
    WithJsonSchema({"type": "string"}),
]


@dataclass(frozen=True)
class Family:
    """The classes of one protocol. Each declares its table as its attribute `Parameters`."""

    protocol: str
    """As "module:Class", like the bundled ones, so that none is imported until it is wanted."""
    key: str
    """The key that chooses among them."""
    default: str | None
    bundled: Mapping[str, str]
    """A name that ends in a colon stands for all that start with it."""

    @property
    def noun(self) -> str:
        return self.protocol.partition(":")[2].lower()

    @property
    def base(self) -> Any:
        return _imported(self.protocol)

    def names(self) -> list[str]:
        base = self.base
        own = [n for n, plugin in _REGISTERED.items() if issubclass(plugin.implementation, base)]
        return [*self.bundled, *own, *self._installed().names]

    def implementation(self, kind: str) -> Any:
        kind = self.resolved(kind)
        if isinstance(kind, Plugin):
            return kind.implementation
        return _imported(self.bundled[_stem(kind)])

    def resolved(self, given: Any) -> str:
        """A file can name only what is bundled, registered or installed, so it runs no code."""
        try:
            kind = _kind(given)
        except ValueError as error:
            raise KeyFault((self.key,), str(error)) from None
        if _stem(kind) in self.bundled:
            if not isinstance(kind, Plugin):
                return kind
            cause = f"{kind!r} is a bundled {self.noun}; give the class another name"
            raise KeyFault((self.key,), cause)
        plugin = kind if isinstance(kind, Plugin) else _REGISTERED.get(kind) or self._load(kind)
        base = self.base
        if not issubclass(plugin.implementation, base):
            raise KeyFault((self.key,), f"{plugin} must be a subclass of minder.{base.__name__}")
        table = plugin.implementation.Parameters  # type: ignore[attr-defined]
        if not (isinstance(table, type) and issubclass(table, base.Parameters)):
            cause = f"{plugin}.Parameters must be a subclass of minder.{base.__name__}.Parameters"
            raise KeyFault((self.key,), cause)
        return plugin

    def chosen(self, table: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        """The model that the table's kind calls for, and the table with that kind resolved."""
        if (kind := table.get(self.key, self.default)) is None:
            raise KeyFault((self.key,), f"this key is required: one of {', '.join(self.names())}")
        kind = self.resolved(kind)
        return self.implementation(kind).Parameters, table | {self.key: kind}

    def validate(self, given: Any) -> Any:
        """For a table inside a specification. A bare name or class stands for its defaults."""
        table = {self.key: given} if isinstance(given, str | type) else given
        if isinstance(table, self.base.Parameters):
            # An object brings its own class, which need not be the one that its kind calls for.
            table = table.table()
        if not isinstance(table, dict):
            return table
        model, table = self.chosen(table)
        return model.model_validate(table)

    def _installed(self) -> Any:
        from importlib.metadata import entry_points

        return entry_points(group=f"minder.{self.noun}s".replace("ys", "ies"))

    def _load(self, name: str) -> Plugin:
        for entry in self._installed().select(name=name):
            try:
                return Plugin(entry.load(), name)
            except (ImportError, AttributeError) as error:
                raise KeyFault((self.key,), f"{entry.value} cannot be loaded: {error}") from None
        advice = f"a {self.noun} of your own needs minder.register, or an entry point"
        raise KeyFault((self.key,), f"{unknown(self.noun, name, self.names())} ({advice})")


def _stem(kind: str) -> str:
    return "".join(kind.partition(":")[:2])


def _imported(path: str) -> Any:
    module, _, name = path.partition(":")
    return getattr(import_module(module), name)

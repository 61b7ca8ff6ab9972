"""The names of topics. Any will do, so a slip must be told from a new one."""

import re
from collections.abc import Collection
from typing import Annotated

from pydantic import AfterValidator

from minder.core.conditions import FIGURE, TOPIC
from minder.core.repertoire import SELF
from minder.spec.errors import Key, KeyFault, nearest


def topic_name(name: object) -> str:
    if name in (FIGURE, TOPIC, SELF) or (isinstance(name, str) and name.startswith("not ")):
        raise ValueError(f"{name!r} is a reserved word; choose another name")
    if not (isinstance(name, str) and 0 < len(name) <= 80 and name.isprintable()):
        raise ValueError(f"a topic's name is 1 to 80 printable characters, not {name!r:.90}")
    return name


TopicName = Annotated[str, AfterValidator(topic_name)]


def refuse_a_slip(key: Key, name: str, declared: Collection[str], noun: str) -> None:
    """ "robbin" is a slip for "robin", and "bed-2" none for "bed-1"."""
    meant = None if name in declared else nearest(name, declared, 0.75)
    if meant is not None and _stem(meant) != _stem(name):
        cause = f"unknown {noun} {name!r}; did you mean {meant!r}? If not, name it less like that"
        raise KeyFault(key, cause)


def _stem(name: str) -> str:
    """Without a number or a letter that only tells it from its fellows."""
    return re.sub(r"[ _-]?\d+|[ _-]\w$", "", name)

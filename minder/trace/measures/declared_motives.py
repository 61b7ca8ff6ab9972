"""The declared motives, as far as a measure needs to know them to select by `subject`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from minder.core.conditions import TOPIC
from minder.core.repertoire import SELF


class DeclaredMotive(NamedTuple):
    about: str | None
    norm: bool
    last_resort: bool
    everyday: bool
    follows: bool
    """Whether its motivators take the topic of what prompts them."""


def motives_in(scenario: Mapping[str, Any]) -> dict[str, DeclaredMotive]:
    """Those that are enabled. Each declaration may be a model or a plain table."""
    motives = {}
    for section in ("concerns", "generactivators", "norms"):
        for name, declared in scenario.get(section, {}).items():
            keys = declared if isinstance(declared, dict) else vars(declared)
            about = SELF if section == "norms" else keys.get("about")
            # In traces from before the key `everyday`, any concern about no figure was one.
            everyday = keys.get("everyday", section == "concerns" and about is None)
            cued = about is None and bool(keys.get("on"))
            follows = cued or (section == "norms" and keys.get("about") == TOPIC)
            if keys.get("enabled", True):
                motives[name] = DeclaredMotive(
                    about, section == "norms", keys.get("last_resort", False), everyday, follows
                )
    return motives

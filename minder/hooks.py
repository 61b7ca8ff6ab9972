"""Where the package's root hands lower layers what they need of higher ones."""

from collections.abc import Callable
from typing import Any

drawing: dict[str, Callable[[], Callable[..., Any]]] = {}
"""What loads `plot` and `page`, so that a trace can offer them and import no drawing code."""

"""Optional libraries."""

from importlib import import_module
from typing import Any

from minder.spec.errors import InputError


def require(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError:
        raise InputError(
            f"this needs {module.partition('.')[0]}, which is not installed; "
            f'in Minder\'s folder, run: pip install ".[{extra}]"'
        ) from None

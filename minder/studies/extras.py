"""Optional libraries."""

import os
import shlex
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from minder.spec.errors import InputError

EXTRAS = {
    "cluster": ["distributed>=2025.1"],
    "fit": ["optuna>=4.2", "SALib>=1.5.1", "scikit-learn>=1.6", "threadpoolctl>=3.1"],
}


def require(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ModuleNotFoundError:
        raise InputError(
            f"this needs {module.partition('.')[0]}, of Minder's `{extra}` extra. "
            f"To install that, run: {_installer(extra)}"
        ) from None


def _installer(extra: str) -> str:
    """It names the libraries and not Minder, so it works wherever Minder came from."""
    python = f'"{sys.executable}"' if os.name == "nt" else shlex.quote(sys.executable)
    # An environment that uv made has no pip.
    pip = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return " ".join([pip, *(f'"{library}"' for library in EXTRAS[extra])])

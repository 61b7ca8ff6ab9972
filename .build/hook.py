"""Adds the compiled engine to a wheel or an editable install, wherever it can be compiled."""

import runpy
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Compile(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root, editable = Path(self.root), version == "editable"
        self._scratch = TemporaryDirectory()
        engine = runpy.run_path(str(root / "minder/compilation.py"))
        home = built = engine["build_folder"]()
        if engine["damage"](built):
            built = home if editable else Path(self._scratch.name, home.name)
            if subprocess.run([sys.executable, root / ".build/compile.py", built]).returncode:
                self.app.display_warning("Minder's engine was not compiled, and will run slower.")
                return
        if not editable:
            build_data["force_include"][str(built)] = home.relative_to(root).as_posix()
            build_data |= {"pure_python": False, "infer_tag": True}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

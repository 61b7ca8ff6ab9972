"""Prints pip constraints that hold each library at its lower bound: python .build/lowest.py"""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
for requirement in (*project["dependencies"], *extras["cluster"], *extras["fit"]):
    bound = re.match(r"([\w.-]+)>=([\d.]+)", requirement)
    if bound is None:
        raise SystemExit(f"pyproject.toml: {requirement} has no lower bound")
    print(f"{bound[1]}=={bound[2]}")

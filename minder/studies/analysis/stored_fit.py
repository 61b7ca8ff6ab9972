"""A finished fit, as its folder holds it."""

import json
from pathlib import Path
from typing import Any

from minder.spec.errors import InputError
from minder.studies.analysis.fit_report import Report, report
from minder.studies.analysis.stored import FolderTables
from minder.studies.execution.manifest import damaged, read_manifest
from minder.trace.notebook.drawable import card, folded_table, paragraphs
from minder.trace.storage.safe_writing import writing

SUMMARY = "fit.json"


def write_summary(folder: Path, summary: dict[str, Any]) -> None:
    """The last file to be written: a folder that has it is finished."""
    with writing(folder / SUMMARY) as file:
        file.write(f"{json.dumps(summary, indent=1)}\n".encode())


class FitTables(FolderTables):
    """What a finished fit offers, whether it has just run or was loaded."""

    def to_dict(self) -> dict[str, Any]:
        raise NotImplementedError

    def report(self) -> Report:
        """Its findings in words and in tables, as the command prints them."""
        try:
            return report(self.to_dict())
        except (LookupError, TypeError, ValueError, AttributeError):
            raise damaged(self.folder / SUMMARY) from None

    def _repr_html_(self) -> str:
        told = self.report()
        findings = [(finding,) for finding in told.findings]
        tables = (folded_table(each.title, each.titles, each.rows) for each in told.tables)
        return card(told.title, self, ("Findings",), findings, *tables, paragraphs(told.notes))


class StoredFit(FitTables):
    """A finished fit, read back from its folder.

    Args:
        folder: What `fit` wrote.

    >>> import minder, pathlib
    >>> _ = pathlib.Path("day.toml").write_text('duration = "2d"')
    >>> _ = pathlib.Path("seen.csv").write_text("from,to,value\\n0d,1d,9\\n1d,2d,11")
    >>> ranges = {"architecture.filter.threshold": [0.1, 0.9]}
    >>> search = {"measure": "surfacings", "ranges": ranges, "trials": 10, "recoveries": 0}
    >>> found = minder.fit(minder.Study(scenarios="day.toml", seeds=1, fit=search), "seen.csv")
    >>> minder.StoredFit(found.folder).table_names()
    ['trials', 'posterior']
    """

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)
        self.manifest = read_manifest(self.folder)
        if "fit" not in self.manifest:
            raise InputError(f"{self.folder}: holds a study, and not a fit")
        try:
            self._summary = dict(json.loads((self.folder / SUMMARY).read_text(encoding="utf-8")))
        except OSError:
            raise InputError(f"{self.folder}: has no {SUMMARY}; finish the fit first") from None
        except (ValueError, TypeError):
            raise damaged(self.folder / SUMMARY) from None

    def to_dict(self) -> dict[str, Any]:
        """Plain values, as the result's own `to_dict` gave them."""
        return self._summary | {"folder": str(self.folder)}

    def __repr__(self) -> str:
        return f"<StoredFit {str(self.folder)!r}: {', '.join(self.table_names())}>"

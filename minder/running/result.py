"""What a run hands back."""

from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from minder.running.idle.report import Ignored
from minder.spec.bounds import all_hold
from minder.spec.errors import InputError
from minder.trace.learnt import Learnt
from minder.trace.measures.expectations import Verdict
from minder.trace.notebook.drawable import Drawable, run_html
from minder.trace.reader import Trace
from minder.trace.storage.schema import Header
from minder.trace.summary.run_summary import RunSummary


@dataclass(frozen=True, repr=False)
class Result(Drawable):
    header: Header
    account: RunSummary
    expectations: list[Verdict]
    path: Path | None
    """Of the trace, if one was kept."""
    learnt: Learnt | None
    """What its learners ended with, if it had any and finished."""
    ignored: list[Ignored] = field(default_factory=list, kw_only=True)
    """What was written for it and had no effect: idle keys, and script events."""

    @property
    def holds(self) -> bool | None:
        """False if an expectation fails; otherwise None if one cannot be judged."""
        if self.expectations and not self.header.finished:
            return None
        return all_hold(verdict.holds for verdict in self.expectations if verdict.tested)

    @property
    def measures(self) -> dict[str, float | None]:
        return self.account.measures

    @property
    def trace(self) -> Trace:
        if self.path is None:
            raise InputError("this run kept its measures only, so it has no trace")
        return Trace(self.path)

    def _repr_html_(self) -> str:
        notes = (f"<p>Without effect: {escape(f'{x.key}: {x.reason}')}</p>" for x in self.ignored)
        return run_html(self.header, self.account, self if self.path else None) + "".join(notes)

    def __repr__(self) -> str:
        header = self.header
        return (
            f"<Result of {header.scenario_name} under {header.architecture_name}, "
            f"seed {header.seed}: {header.events:,} events>"
        )


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `result` holds what there is of it."""

    def __init__(self, result: Result) -> None:
        super().__init__(f"the partial trace is {result.path}" if result.path else "")
        self.result = result

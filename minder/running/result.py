"""What a run hands back."""

from dataclasses import dataclass, field
from pathlib import Path

from minder.running.idle.report import Ignored
from minder.spec.bounds import all_hold
from minder.spec.errors import InputError
from minder.trace.learnt import Learnt
from minder.trace.measures.expectations import Verdict
from minder.trace.notebook.drawable import Drawable, html_table, paragraphs, run_html
from minder.trace.reader import Trace
from minder.trace.storage.schema import Header
from minder.trace.summary.run_summary import RunSummary


@dataclass(frozen=True, repr=False)
class Result(Drawable):
    """What `run` gives back. `fork` and `rerun` give one too.

    Attributes:
        header: What was run: the scenario, the architecture, the seed and the end.
        account: Its `story`, and its measures period by period.
        expectations: A verdict on each of the scenario's `[[expect]]` tables.

    >>> import minder
    >>> result = minder.run(minder.Scenario(duration="2d"), seed=7)
    >>> result.header.seed, result.holds
    (7, True)
    >>> result.measures["surfacings"] == result.trace.measure("surfacings")
    True
    """

    header: Header
    account: RunSummary
    expectations: list[Verdict]
    path: Path | None
    """Of the trace, if one was kept."""
    learnt: Learnt | None
    """What its minds and learners ended with, if it finished."""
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
        """Each standard measure over the whole run, by name. None where it could not be taken."""
        return self.account.measures

    @property
    def trace(self) -> Trace:
        """Opens the run's trace. Raises InputError if the run kept its measures only."""
        if self.path is None:
            raise InputError("this run kept its measures only, so it has no trace")
        return Trace(self.path)

    def _repr_html_(self) -> str:
        words = {True: "holds", False: "fails", None: "cannot be judged"}
        verdicts = html_table(
            ("Expectation", "Verdict", "Measured"),
            (
                (v.name, words[v.holds] if v.tested else "untested", v.finding)
                for v in self.expectations
            ),
        )
        notes = paragraphs(f"Without effect: {x.key}: {x.reason}" for x in self.ignored)
        return run_html(self.header, self.account, self if self.path else None, verdicts, notes)

    def __repr__(self) -> str:
        header = self.header
        return (
            f"<Result of {header.scenario_name} under {header.architecture_name}, "
            f"seed {header.seed}: {header.events:,} events>"
        )


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. Its trace is closed, and can be read as far as it goes.

    Args:
        result: What there is of the run. It is kept as `result`.

    >>> import minder, signal
    >>> def press_ctrl_c(share):
    ...     signal.raise_signal(signal.SIGINT)
    >>> try:
    ...     minder.run("mourning", progress=press_ctrl_c)
    ... except minder.Interrupted as stop:
    ...     print(stop.result.trace.header.finished)
    False
    """

    def __init__(self, result: Result) -> None:
        super().__init__(f"the partial trace is {result.path}" if result.path else "")
        self.result = result

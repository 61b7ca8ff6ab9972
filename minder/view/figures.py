"""Figures fit for a paper."""

from minder.spec.errors import InputError
from minder.studies.stored import StoredStudy
from minder.trace.reader import Time, Words
from minder.view.drawing import Plot
from minder.view.sources import Source, opened, window_of
from minder.view.study_figures import study_figure
from minder.view.trace_figure import trace_figure


def plot(
    *sources: Source,
    start: Time | None = None,
    until: Time | None = None,
    show: str | None = None,
    measures: Words = (),
) -> Plot:
    """The course of a trace, or of two laid over each other, from `start` to `until`.

    For a study, `show` chooses "curves", "effects" or "data", and `measures` which are drawn.
    """
    source = opened(sources)
    window = window_of(source, start, until)
    if isinstance(source, StoredStudy):
        return study_figure(source, show, [measures] if isinstance(measures, str) else measures)
    if show is not None or measures:
        raise InputError("--show and --measure choose among the figures of a study, not a trace")
    return trace_figure(source, window)

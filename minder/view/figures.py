"""Figures fit for a paper."""

from minder.spec.errors import InputError
from minder.studies.analysis.stored import StoredStudy
from minder.trace.notebook.plot import Plot
from minder.trace.reader import Words
from minder.trace.storage.file import Time
from minder.view.sources import Source, names_of, opened, window_of
from minder.view.study_figures import study_figure
from minder.view.trace_figure import trace_figure


def plot(
    *sources: Source,
    start: Time | None = None,
    until: Time | None = None,
    show: str | None = None,
    measures: Words = (),
    levels: Words = (),
) -> Plot:
    """The course of a trace, or of two laid over each other, from `start` to `until`.

    For a study, `show` chooses "curves", "effects" or "data", `measures` which are drawn, and
    `levels` the conditions whose curves are. For a step task, `measures` does the same, and a
    learner that tells its inner quantities has those drawn unless `show` is "curves".
    """
    source = opened(sources)
    window = window_of(source, start, until)
    chosen = [[words] if isinstance(words, str) else words for words in (measures, levels)]
    if isinstance(source, StoredStudy):
        return study_figure(source, show, *chosen)
    if source[0].header.clock != "ms":
        from minder.view.inner import inner_course, inner_figure
        from minder.view.learning import learning_figure

        if levels or show not in (None, "curves"):
            raise InputError("a step task takes --show curves and --measure; the rest need a study")
        unasked = len(source) == 1 and not (show or measures)
        if unasked and (course := inner_course(source[0], window)):
            return inner_figure(course, names_of(source)[0])
        return learning_figure(source, window, chosen[0])
    if show is not None or measures or levels:
        raise InputError("--show, --measure and --level are for the figures of a study only")
    return trace_figure(source, window)

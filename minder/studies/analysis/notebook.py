"""What a notebook shows for a study."""

from collections.abc import Iterable, Sequence
from typing import Any

from minder.studies.analysis.findings import Findings
from minder.studies.formatting import COMPARISON_HEADINGS, comparison_cells, contrast, figure
from minder.trace.notebook.drawable import Drawable, card, folded_table, html_table, paragraphs

_OTHERS = ("summary", "sensitivity", "classes", "curve", "diary")
SHOWN = ("claims", "comparisons", *_OTHERS, "ignored")
_MOST_ROWS = 30

Rows = list[dict[str, Any]]


def study_html(title: str, study: Drawable, tables: dict[str, Rows], remarks: Iterable[str]) -> str:
    """Its figure, its claims and its main table. The other tables open on a click."""
    parts = [paragraphs(remarks)]
    if tables["claims"]:
        parts.append(Findings.of_rows(tables["claims"])._repr_html_())
    compared = [(contrast(row), *comparison_cells(row)) for row in tables["comparisons"]]
    parts.append(html_table(("Comparison", *COMPARISON_HEADINGS), _first(compared, "comparisons")))
    is_first = not (compared or tables["claims"])
    for name in filter(tables.get, _OTHERS):
        headings = list(tables[name][0])
        rows = _first([list(map(_cell, row.values())) for row in tables[name]], name)
        parts.append(html_table(headings, rows) if is_first else folded_table(name, headings, rows))
        is_first = False
    parts.append(
        paragraphs(f"Without effect: {x['key']}: {x['reason']}" for x in tables["ignored"])
    )
    return card(title, study, (), (), *parts)


def _first(rows: Sequence[Sequence[str]], name: str) -> list[Sequence[str]]:
    more = f'and {len(rows) - _MOST_ROWS:,} more in frame("{name}")'
    return [*rows[:_MOST_ROWS], *[(more,)] * (len(rows) > _MOST_ROWS)]


def _cell(value: Any) -> str:
    return figure(value) if value is None or isinstance(value, float) else str(value)

"""Lays out findings, for a terminal and as the docs' tables."""

from collections.abc import Sequence
from itertools import groupby

from rich.console import Console
from rich.table import Table

from minder.cli.terminal import mark, plain, table
from minder.studies.analysis.findings import Finding, count_in_words
from minder.studies.formatting import figure

Grid = dict[tuple[str, str], dict[str, Finding]]

_UNCLEAR = "A cell that is unclear, or has no value, cannot be judged: it is neither yes nor no."


def print_findings(out: Console, findings: list[Finding]) -> None:
    for group, members in groupby(findings, lambda finding: finding.group):
        singles, grid, levels = _sorted_out(list(members))
        for phenomenon, rows in groupby(singles, lambda finding: finding.phenomenon):
            laid_out = Table.grid(padding=(0, 2))
            laid_out.add_column(no_wrap=True)
            for finding in rows:
                detail = plain(f"\n{finding.result}; expected {finding.expected}", "dim")
                standing = f" [{finding.standing}]" if finding.standing else ""
                laid_out.add_row(mark(finding.holds), plain(finding.name + standing) + detail)
            out.print(plain(f"{group}: {phenomenon}" if phenomenon else group, "bold"))
            out.print(laid_out)
            out.print()
        if grid:
            out.print(plain(f"{group}: which meet each criterion, with the estimate", "bold"))
            out.print(_table(grid, levels))
            cells = [cell for row in grid.values() for cell in row.values()]
            for applies, words in (
                (any(c.met is None for c in cells), _UNCLEAR),
                (any(c.holds is False for c in cells), "! is against what was claimed."),
                (any(c.marginal for c in cells), "? marks a cell of which nothing is claimed."),
            ):
                if applies:
                    out.print(words)
            out.print()
    out.print(count_in_words(findings))


def _sorted_out(findings: list[Finding]) -> tuple[list[Finding], Grid, list[str]]:
    """Those that stand alone; the rest by topic, criterion and level; and those levels."""
    grid: Grid = {}
    topics = list(dict.fromkeys(finding.phenomenon for finding in findings))
    for cell in sorted(findings, key=lambda finding: topics.index(finding.phenomenon)):
        if cell.criterion is not None:
            grid.setdefault((cell.phenomenon, cell.criterion), {})[cell.level or ""] = cell
    levels = list(dict.fromkeys(level for cells in grid.values() for level in cells))
    return [finding for finding in findings if finding.criterion is None], grid, levels


def _cell(finding: Finding | None, gap: str) -> str:
    if finding is None:
        return ""
    unjudged = "no value" if finding.measured is None else "unclear"
    verdict = {True: "yes", False: "no", None: unjudged}[None if finding.marginal else finding.met]
    verdict += "?" * finding.marginal + "!" * (finding.holds is False)
    return verdict if finding.measured is None else f"{verdict}{gap}{figure(finding.measured)}"


def _table(grid: Grid, levels: list[str]) -> Table:
    laid_out = table("<")
    for level in levels:
        laid_out.add_column(plain(level.replace("-", "-\n")), justify="right", overflow="fold")
    for topic, rows in groupby(grid.items(), lambda row: row[0][0]):
        if topic:
            laid_out.add_row(plain(topic, "bold"))
        for (_, criterion), cells in rows:
            found = [cells.get(level) for level in levels]
            shown = (plain(_cell(f, "\n"), "green" if f and f.met else "dim") for f in found)
            laid_out.add_row(plain(criterion), *shown)
    return laid_out


def markdown(findings: list[Finding]) -> str:
    lines = []
    for group, members in groupby(findings, lambda finding: finding.group):
        singles, grid, levels = _sorted_out(list(members))
        lines += [f"### {group}", ""]
        rows = [
            (
                f.phenomenon,
                f.name,
                f.standing,
                f.expected,
                f.result,
                {True: "yes", False: "**no**", None: "**cannot be judged**"}[f.holds],
                f.source,
            )
            for f in singles
        ]
        headings = (
            "Topic",
            "Claim",
            "Kind",
            "Expected",
            "Measured (95% interval)",
            "Holds",
            "Source",
        )
        lines += _markdown_table(headings, rows)
        crossed = [
            (*key, _bound(cells), *(_cell(cells.get(level), ", ") for level in levels))
            for key, cells in grid.items()
        ]
        lines += _markdown_table(("Topic", "Criterion", "Met if", *levels), crossed)
    return "\n".join(lines)


def _bound(cells: dict[str, Finding]) -> str:
    return (
        next(iter(cells.values())).expected.removeprefix("not that ").removeprefix("either way: ")
    )


def _markdown_table(headings: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> list[str]:
    head, *body = (f"| {' | '.join(cells)} |" for cells in (headings, *rows))
    return [head, "|---" * len(headings) + "|", *body, ""] if body else []

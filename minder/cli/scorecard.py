"""Lays out findings, for a terminal and as the docs' table."""

from itertools import groupby

from rich.console import Console
from rich.table import Table

from minder.cli.terminal import mark, plain
from minder.studies.findings import Finding


def print_findings(out: Console, findings: list[Finding]) -> None:
    for (group, phenomenon), rows in groupby(findings, lambda f: (f.group, f.phenomenon)):
        laid_out = Table.grid(padding=(0, 2))
        laid_out.add_column(no_wrap=True)
        for finding in rows:
            detail = plain(f"\n{finding.result}; expected {finding.expected}", "dim")
            standing = f" [{finding.standing}]" if finding.standing else ""
            laid_out.add_row(mark(finding.holds), plain(finding.name + standing) + detail)
        out.print(plain(f"{group}: {phenomenon}" if phenomenon else group, "bold"))
        out.print(laid_out)
        out.print()
    out.print(f"{sum(finding.holds for finding in findings)} of {len(findings)} claims hold.")


def markdown(findings: list[Finding]) -> str:
    lines = []
    for group, rows in groupby(findings, lambda finding: finding.group):
        lines += [
            f"### {group}", "",
            "| Topic | Claim | Kind | Expected | Measured (95% interval) | Holds | Source |",
            "|---" * 7 + "|",
        ]  # fmt: skip
        for row in rows:
            verdict = "yes" if row.holds else "**no**"
            cells = (row.phenomenon, row.name, row.standing, row.expected, row.result)
            lines.append(f"| {' | '.join((*cells, verdict, row.source))} |")
        lines.append("")
    return "\n".join(lines)

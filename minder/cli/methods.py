"""The `methods` command."""

from pathlib import Path
from typing import Annotated

import typer

import minder
from minder.cli.options import Json
from minder.cli.terminal import print_json, safe
from minder.spec.errors import InputError


def methods(
    source: Annotated[Path, typer.Argument(help="A trace, or the folder of a study or a fit.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A .md, .csv or .tex file to write."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(help="markdown, csv or latex. By default, as the file's name says."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Tabulate how a result was made: seeds, what differs from the defaults, and versions."""
    if as_json and (output or format):
        raise InputError("--json cannot be combined with --output or --format")
    table = minder.methods(source)
    if as_json:
        print_json([row._asdict() for row in table.rows])
    elif output is None:
        print(*map(safe, table.text(format or "markdown").splitlines()), sep="\n")
    else:
        print(f"Wrote {safe(table.save(output, format))}")

"""The `minder` command. Heavy modules are imported inside the commands that use them."""

import io
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

import minder
from minder.cli.replay import replay
from minder.cli.terminal import Json, complain, page, plain, print_json, progress_bar, safe
from minder.spec.errors import InputError
from minder.spec.settings import parse_setting

app = typer.Typer(
    help="A laboratory for minds with limited attention. Start with: minder run mourning",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Kind = Annotated[str, typer.Argument(help="scenario or architecture.")]
NameOrFile = Annotated[str, typer.Argument(help="A bundled name or a TOML file.")]


@app.command()
def run(
    scenario: NameOrFile,
    architecture: Annotated[
        str, typer.Option("--architecture", "-a", help="A bundled name or a TOML file.")
    ] = "cle",
    seed: Annotated[int, typer.Option(help="The same seed gives the same events.")] = 0,
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="PATH=VALUE", help="Such as architecture.meta.enabled=false."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="By default, a new file in traces/.")
    ] = None,
    detail: Annotated[
        str, typer.Option(help="everything, or measures to write no trace.")
    ] = "everything",
    as_json: Json = False,
) -> None:
    """Run a scenario, print an account of it and leave a trace."""
    from minder.cli import report

    changes = dict(map(parse_setting, settings or []))
    try:
        with progress_bar("Running") as progress:
            result = minder.run(
                scenario, architecture, seed=seed, settings=changes, output=output,
                detail=detail, progress=progress,  # type: ignore[arg-type]
            )  # fmt: skip
    except minder.Interrupted as stop:
        kept = f" The trace so far is {stop.result.path}" if stop.result.path else ""
        complain(f"Interrupted at {report.moment(stop.result.header.end)}.{kept}")
        raise typer.Exit(130) from None
    if as_json:
        print_json(
            report.account_json(result.header, result.account)
            | {
                "expectations": [asdict(verdict) for verdict in result.expectations],
                "holds": result.holds,
                "trace": result.path and str(result.path),
            }
        )
    else:
        with page() as out:
            report.print_account(out, result.header, result.account)
            report.print_verdicts(out, result.expectations)
        if result.path:
            print(f"\nTrace: {safe(result.path)}")
    raise typer.Exit(0 if result.holds else 1)


app.command()(replay)


@app.command("list")
def list_bundled(as_json: Json = False) -> None:
    """List the bundled scenarios, architectures and worlds."""
    from rich.table import Table

    if as_json:
        print_json([entry._asdict() for entry in minder.bundled()])
        return
    table = Table.grid(padding=(0, 2))
    for kind, name, description in minder.bundled():
        table.add_row(plain(kind, "dim"), plain(name, "bold"), plain(description))
    with page() as out:
        out.print(table)


@app.command()
def show(
    name: NameOrFile,
    resolved: Annotated[
        bool, typer.Option("--resolved", help="Fill in every inherited and default value.")
    ] = False,
) -> None:
    """Print a scenario or an architecture, or with `life` that world's defaults."""
    print(safe(minder.show(name, resolved)), end="")


@app.command()
def new(kind: Kind, file: Path) -> None:
    """Write a commented file to start from."""
    print(f"Wrote {safe(minder.new(kind, file))}")


@app.command()
def check(file: NameOrFile) -> None:
    """Check a scenario or an architecture without running it."""
    print(f"{safe(file)}: a valid {type(minder.check(file)).__name__.lower()}")


@app.command()
def schema(kind: Kind) -> None:
    """Print a JSON Schema, for completion in an editor."""
    print_json(minder.schema(kind))


@app.command()
def reference() -> None:
    """Print every key and measure, with its meaning and default."""
    print(minder.reference(), end="")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="minder")
    except InputError as error:
        complain(f"error: {error}")
        sys.exit(2)

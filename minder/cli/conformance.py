"""The `conform` command."""

from typing import Annotated

import typer

from minder.cli.options import Json
from minder.cli.terminal import print_json, safe


def conform(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            help="Bundled or installed worlds, valuations, learners and parts. By default, all."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Check that components keep to their protocol, are deterministic and conserve money."""
    from minder.conformance.checker import conform_all

    results = []
    for result in conform_all(*names or ()):
        results.append(result)
        if not as_json:
            print(safe(result if names or not result else repr(result).partition("\n")[0]))
    if as_json:
        print_json(
            [
                {"name": each.name, "protocol": each.protocol, "holds": each.holds}
                | {"checks": [check._asdict() for check in each.checks]}
                for each in results
            ]
        )
    raise typer.Exit(0 if all(results) else 1)

"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from minder.spec.counted_time import without_counts
from minder.spec.dates import parse_time_or_date
from minder.spec.errors import InputError
from minder.spec.settings import parse_setting

Json = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
Mind = Annotated[
    str | None, typer.Option("--mind", "--agent", help="Of several minds, this one, not the first.")
]
NameOrFile = Annotated[str, typer.Argument(help="A bundled name or a TOML file.")]
TraceFile = Annotated[Path, typer.Argument(help="A Parquet file that `minder run` left.")]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="PATH=VALUE", help="Such as architecture.meta.enabled=false."),
]


def parse_settings(texts: list[str] | None) -> dict[str, Any]:
    return dict(map(parse_setting, texts or []))


def time_option(option: str, text: str | None) -> int | None:
    try:
        if text is None:
            return None
        # "day 3" is a moment, and no length of time.
        return parse_time_or_date(text if option == "--every" else without_counts(text))
    except InputError as error:
        raise InputError(f"{option}: {error}") from None

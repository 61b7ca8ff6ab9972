"""Printing in which users' text stays text: no markup, and no control characters."""

import errno
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from minder.spec.errors import InputError

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def safe(text: object) -> str:
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))


def plain(text: object, style: str = "") -> Text:
    return Text(safe(text), style=style)


def exit_status(holds: bool | None) -> int:
    return {True: 0, False: 1, None: 3}[holds]


def mark(holds: bool | None, tested: bool = True) -> Text:
    if holds is None:
        return plain("cannot be judged" if tested else "untested", "yellow")
    return plain("holds", "green") if holds else plain("FAILS", "bold red")


def bar(out: Console, length: float) -> str:
    return ("#" if out.options.ascii_only else "█") * round(length)


def table(*headings: str) -> Table:
    """Columns are for numbers, unless their heading starts with <."""
    laid_out = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in headings:
        title, words = plain(heading.removeprefix("<")), heading.startswith("<")
        # On a narrow terminal, words wrap and numbers stay whole.
        laid_out.add_column(
            title, justify="left" if words else "right", overflow="fold", no_wrap=not words
        )
    return laid_out


@contextmanager
def page() -> Iterator[Console]:
    """Prints what is laid out on it, less the padding that tables leave at the ends of lines."""
    # A pipe has no width to wrap to.
    console = Console(highlight=False, emoji=False, width=None if sys.stdout.isatty() else 200)
    with console.capture() as laid_out:
        yield console
    print(re.sub(r" +$", "", laid_out.get(), flags=re.MULTILINE), end="")


@contextmanager
def printing() -> Iterator[None]:
    """Ends cleanly if standard output is a pipe that has closed, or a file on a full disk."""
    try:
        try:
            yield
        finally:
            print(end="", flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        # Python would try the rest again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if error.errno == errno.EPIPE:
            # What a shell reports of any program that a closed pipe stops.
            sys.exit(141)
        raise InputError(f"the output cannot be written: {error.strerror}") from None


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def complain(message: object) -> None:
    print(safe(message), file=sys.stderr)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None] | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as shown:
        task = shown.add_task(title, total=1.0)
        yield lambda share: shown.update(task, completed=share)

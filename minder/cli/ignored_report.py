"""Lists what was written, and had no effect or was not tested."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from minder.cli.terminal import mark, plain
from minder.running.idle.report import Ignored
from minder.trace.measures.expectations import Verdict
from minder.trace.storage.schema import Header

_MOST = 20


def print_ignored(out: Console, ignored: Sequence[Ignored]) -> None:
    lines = [(", ".join(keys), why) for why, keys in _by_reason(ignored).items()]
    if not lines:
        return
    out.print()
    out.print(plain("Without effect", "bold yellow"))
    for keys, reason in lines[:_MOST]:
        out.print(plain(keys) + plain(f": {reason}", "dim"))
    if len(lines) > _MOST:
        out.print(f"... and {len(lines) - _MOST:,} more, which --json lists.")


def print_untested(out: Console, verdicts: Sequence[Verdict]) -> None:
    reasons: dict[str, list[str]] = {}
    for verdict in verdicts:
        reasons.setdefault(verdict.finding, []).append(verdict.name)
    _print_untested(out, reasons)


def print_stored(out: Console, header: Header) -> None:
    """Both lists, as a trace keeps them."""
    reasons: dict[str, list[str]] = {}
    for entry in header.untested:
        reasons.setdefault(entry["reason"], []).append(entry["name"])
    _print_untested(out, reasons)
    print_ignored(out, [Ignored(entry["key"], entry["reason"]) for entry in header.ignored])


def _print_untested(out: Console, reasons: dict[str, list[str]]) -> None:
    for reason, names in reasons.items():
        laid_out = Table.grid(padding=(0, 2))
        laid_out.add_column(no_wrap=True)
        for name in names:
            laid_out.add_row(mark(None, tested=False), plain(name))
        out.print()
        out.print(plain("Not tested", "bold") + plain(f" ({reason})", "dim"))
        out.print(laid_out)


def _by_reason(ignored: Sequence[Ignored]) -> dict[str, list[str]]:
    keys: dict[str, list[str]] = {}
    for entry in ignored:
        keys.setdefault(entry.reason, []).append(entry.key)
    return keys

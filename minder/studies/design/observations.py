"""Reads a table of observations from CSV, as spreadsheets save it."""

import csv
import io
import math
import re
from pathlib import Path
from typing import NamedTuple

from minder.spec.errors import InputError
from minder.spec.units import (
    DAY,
    HOUR,
    MINUTE,
    WEEK,
    YEAR,
    Episodes,
    Steps,
    Ticks,
    on_clock,
    parse_offset,
)

MAX_BYTES = 2_000_000
MOST_ROWS = 2000
# With titles, notes and rows that have no value.
_MOST_LINES = 10 * MOST_ROWS

_ROLES = {
    "measure": "measure",
    "from": "start", "start": "start",
    "to": "end", "end": "end", "until": "end",
    "value": "value", "estimate": "value", "mean": "value",
    "error": "error", "stderror": "error", "stderr": "error", "standarderror": "error",
    "se": "error", "sem": "error", "seofmean": "error",
}  # fmt: skip
_UNITS = {
    "ms": 1, "minute": MINUTE, "hour": HOUR, "day": DAY, "week": WEEK, "month": YEAR // 12,
    "year": YEAR, "min": MINUTE, "h": HOUR, "d": DAY, "w": WEEK, "y": YEAR,
    "episode": Episodes(1), "step": Steps(1),
}  # fmt: skip
_MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "-")
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?", re.ASCII)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)


class Observation(NamedTuple):
    line: int
    measure: str | None
    window: tuple[int, int] | None
    value: float
    error: float | None


class Column(NamedTuple):
    place: int
    title: str
    unit: int | None


class Observations:
    def __init__(self, path: Path, unit: int | None) -> None:
        """`unit` is for times written as bare numbers under a title that names none."""
        self.path = path
        self._unit = unit
        self.ignored: list[str] = []
        """The titles of the columns that are not read."""
        self._delimiter, self._columns, rows = self._table(_text(path))
        if not any(cells.get("error") for _, cells in rows):
            rows = [
                (line, {r: c for r, c in cells.items() if r != "error"}) for line, cells in rows
            ]
        self._mark = self._decimal_mark(rows)
        self.skipped = [line for line, cells in rows if cells["value"].casefold() in _MISSING]
        """Lines that have no value."""
        self.rows = [self._read(*row) for row in rows if row[1]["value"].casefold() not in _MISSING]
        if not 0 < len(self.rows) <= MOST_ROWS:
            raise InputError(f"{path}: has {len(self.rows):,} values; give 1 to {MOST_ROWS:,}")

    def keep_within(self, window: list[int] | None) -> None:
        """Rows that have no window of their own stay."""
        if window is not None:
            first, last = window
            self.rows = [
                row
                for row in self.rows
                if row.window is None or (first <= row.window[0] and row.window[1] <= last)
            ]
            if not self.rows:
                raise InputError(f"{self.path}: no row lies within `window`")

    def fault(self, line: int, cause: object, role: str | None = None) -> InputError:
        column = f", column {self._columns[role].title!r}" if role else ""
        return InputError(f"{self.path}: line {line}{column}: {cause}")

    def _table(self, text: str) -> tuple[str, dict[str, Column], list[tuple[int, dict[str, str]]]]:
        """The header is the first row that names a value, and a time or a measure."""
        for delimiter in ",;\t|":
            reader = csv.reader(
                io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
            )
            columns: dict[str, Column] = {}
            rows = []
            try:
                filled = (cells for cells in reader if any(cell.strip() for cell in cells))
                for count, cells in enumerate(filled):
                    if count == _MOST_LINES:
                        cause = f"too many rows; give at most {MOST_ROWS:,} values"
                        raise self.fault(reader.line_num, cause)
                    named = self._header(cells, reader.line_num)
                    if "value" in named and named.keys() & {"measure", "start", "end"}:
                        if columns:
                            raise self.fault(reader.line_num, "a second header; give one table")
                        columns, width = named, len(cells)
                        used = {column.place for column in columns.values()}
                        self.ignored = [
                            c for i, c in enumerate(cells) if c.strip() and i not in used
                        ]
                    elif columns:
                        if any(cell.strip() for cell in cells[width:]):
                            cause = "has more cells than the header; is a decimal comma unquoted?"
                            raise self.fault(reader.line_num, cause)
                        given = dict(enumerate(cells))
                        row = {
                            r: _without_separators(given.get(c.place, ""))
                            for r, c in columns.items()
                        }
                        rows.append((reader.line_num, row))
            except csv.Error as error:
                raise self.fault(reader.line_num, error) from None
            if columns:
                if ("start" in columns) != ("end" in columns):
                    raise InputError(
                        f"{self.path}: needs both a `from` and a `to` column, or neither"
                    )
                return delimiter, columns, rows
        raise InputError(
            f"{self.path}: no header found. It needs a `value` column, and `from` and `to` or "
            "`measure`, saved as CSV in UTF-8"
        )

    def _header(self, cells: list[str], line: int) -> dict[str, Column]:
        found: list[tuple[str, Column]] = []
        for place, title in enumerate(cells):
            word = re.sub(r"[^a-z%]", "", title.casefold())
            word = re.sub(r"^(start|end)time", r"\1", word)
            timed = re.fullmatch(rf"(from|start|to|end|until)(?:in)?({'|'.join(_UNITS)})s?", word)
            if role := _ROLES.get(timed[1] if timed else word):
                found.append(
                    (role, Column(place, title.strip(), _UNITS[timed[2]] if timed else None))
                )
        columns = dict(found)
        for role, column in found if "value" in columns and len(columns) > 1 else ():
            if columns[role] != column:
                cause = f"both {column.title!r} and {columns[role].title!r} could be the {role}"
                raise self.fault(line, f"{cause}; rename one")
        return columns

    def _decimal_mark(self, rows: list[tuple[int, dict[str, str]]]) -> str | None:
        """The mark that the file's plain cases show it to use, if they show one."""
        marks: dict[str, int] = {}
        for line, cells in rows:
            for cell in cells.values():
                signs = re.findall("[.,]", cell) if _NUMBER.fullmatch(cell.casefold()) else []
                if signs and signs.count(signs[-1]) == 1 and not _EITHER_WAY.fullmatch(cell):
                    marks.setdefault(signs[-1], line)
        if len(marks) > 1:
            cause = (
                f"uses a decimal comma, and line {marks['.']} a decimal point; use one throughout"
            )
            raise self.fault(marks[","], cause)
        return next(iter(marks), None)

    def _read(self, line: int, cells: dict[str, str]) -> Observation:
        def given(role: str) -> bool:
            return cells.get(role, "").casefold() not in _MISSING

        value = self._number(line, "value", cells["value"])
        error = self._number(line, "error", cells["error"]) if given("error") else None
        if "error" in cells and (error is None or error <= 0):
            raise self.fault(line, "a standard error must be given, and above zero", "error")
        window = None
        if given("start") or given("end") or not given("measure"):
            if "start" not in cells:
                raise self.fault(line, "is empty", "measure")
            window = (
                self._time(line, "start", cells["start"]),
                self._time(line, "end", cells["end"]),
            )
            if window[1] <= window[0]:
                raise self.fault(line, "the window must end after it starts", "end")
        return Observation(
            line, cells["measure"] if given("measure") else None, window, value, error
        )

    def _time(self, line: int, role: str, cell: str) -> int:
        if not _NUMBER.fullmatch(cell.casefold()):
            try:
                return parse_offset(cell)
            except InputError as error:
                raise self.fault(line, error, role) from None
        number, unit = self._number(line, role, cell), self._columns[role].unit or self._unit
        if unit is None and number:
            cause = (
                f'{cell} has no unit; write "{cell}d", title the column `from_day`, or set fit.unit'
            )
            raise self.fault(line, cause, role)
        time = round(number * (unit or 0))
        return on_clock(time, unit.clock) if isinstance(unit, Ticks) else time

    def _number(self, line: int, role: str, cell: str) -> float:
        mark = self._mark or ("." if self._delimiter == "," and "," not in cell else None)
        if mark is None and _EITHER_WAY.fullmatch(cell):
            cause = (
                f"{cell} could have decimals or thousands; add a decimal place, or drop the mark"
            )
            raise self.fault(line, cause, role)
        mark = mark or ("," if cell.count(".") > 1 else ".")
        group, point = re.escape(",."[mark == ","]), re.escape(mark)
        pattern = rf"[-+]?(\d{{1,3}}({group}\d{{3}})+|\d*)({point}\d*)?(e[-+]?\d+)?"
        if _NUMBER.fullmatch(cell.casefold()) and re.fullmatch(pattern, cell.casefold()):
            number = float(re.sub(group, "", cell).replace(mark, "."))
            if math.isfinite(number) and abs(number) < 1e100:
                return number
        raise self.fault(line, f"{cell[:80]!r} is not a number", role)


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_BYTES // 10**6} MB")
    # Titles and notes may be in any encoding. Every cell that is read is ASCII or checked.
    return data.decode("utf-8-sig", errors="replace")


def _without_separators(cell: str) -> str:
    cell = cell.strip().replace("\N{MINUS SIGN}", "-")
    return re.sub(r"(?<=\d)[ '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}](?=\d{3}\b)", "", cell)

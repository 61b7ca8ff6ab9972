"""Reads a sheet's cells as numbers and as dates. What could be read two ways is refused."""

import math
import re
import warnings
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from minder.sheets.sheet import Sheet, is_blank

if TYPE_CHECKING:
    import numpy as np

_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
_SPACED = re.compile(r"(?<=\d)[ '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}](?=\d{3}\b)")
_OFFSET = r"(?<=\d\d:\d\d)((?::\d\d)?(?:\.\d+)?) ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)$"
_SHORT_YEAR = r"^(\d\d?(?:[./]\d\d?[./]|-[A-Za-z]{3}-))(\d\d)\b"


def _bare(cell: str) -> str:
    return _SPACED.sub("", cell.replace("\N{MINUS SIGN}", "-"))


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(_bare(cell)) is not None


class Numbers:
    """Reads numbers with the one decimal mark that some columns' plain cases show."""

    def __init__(self, sheet: Sheet, titles: Iterable[str]) -> None:
        self._sheet = sheet
        shown: dict[str, int] = {}
        for cells in map(sheet.cells, titles):
            here: dict[str, str] = {}
            for cell in dict.fromkeys(cells):
                marks = re.findall("[.,]", cell) if is_number(cell) else []
                if marks and marks.count(marks[-1]) == 1 and not _EITHER_WAY.fullmatch(_bare(cell)):
                    here.setdefault(marks[-1], cell)
            shown = {mark: cells.index(cell) for mark, cell in here.items()} | shown
        if len(shown) > 1:
            other = f"{sheet.counted_in} {sheet.lines[shown['.']]}"
            cause = f"uses a decimal comma, and {other} a decimal point; use one throughout"
            raise sheet.fault(shown[","], None, cause)
        self._mark = next(iter(shown), None)

    def at(self, row: int, title: str) -> float:
        try:
            return self._read(self._sheet.cells(title)[row])
        except ValueError as error:
            raise self._sheet.fault(row, title, error) from None

    def column(self, title: str, blank: Collection[str] = ()) -> list[float]:
        """NaN for a blank, and for each further text that stands for one."""
        cells = self._sheet.cells(title)
        values: dict[str, float] = {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = math.nan if is_blank(cell) or cell in blank else self._read(cell)
            except ValueError as error:
                raise self._sheet.fault(cells.index(cell), title, error) from None
        return list(map(values.__getitem__, cells))

    def _read(self, written: str) -> float:
        cell = _bare(written).casefold()
        mark = self._mark or ("." if self._sheet.delimiter == "," and "," not in cell else None)
        if mark is None and _EITHER_WAY.fullmatch(cell):
            raise ValueError(
                f"{cell} could have decimals or thousands; add a decimal place, or drop the mark"
            )
        mark = mark or ("," if cell.count(".") > 1 else ".")
        group = "." if mark == "," else ","
        form = rf"[-+]?(\d{{1,3}}([{group}]\d{{3}})+|\d*)([{mark}]\d*)?(e[-+]?\d+)?"
        if _NUMBER.fullmatch(cell) and re.fullmatch(form, cell):
            number = float(cell.replace(group, "").replace(mark, "."))
            if abs(number) < 1e100:
                return number
        raise ValueError(f"{written[:80]!r} is not a number")


def dates(
    sheet: Sheet,
    title: str,
    form: str | None = None,
    remedy: str = "write it as 2024-03-25 14:30",
    blank: Collection[str] = (),
) -> "np.ndarray":
    """A column as datetime64[ms], on the clock that it was written in, with NaT for a blank.

    `form` is as for strptime. Without it a date is ISO, or in a form that suits the whole column
    and leaves no doubt which is the day. `remedy` is offered where there is none.
    """
    import pandas as pd
    from pandas.tseries.api import guess_datetime_format

    codes, unique = pd.factorize(pd.Series(sheet.cells(title), dtype=object))
    texts = pd.Series([None if is_blank(c) or c in blank else c for c in unique], dtype=object)
    if form is None:
        texts = texts.str.replace(_OFFSET, r"\1", regex=True)
        texts = texts.str.replace(_SHORT_YEAR, r"\g<1>20\2", regex=True)
    given = texts.dropna()

    def read(candidate: str) -> Any:
        read = pd.to_datetime(texts, format=candidate, errors="coerce").dt.tz_localize(None)
        return read.astype("datetime64[ms]")

    def fault(place: int, cause: str) -> Exception:
        return sheet.fault(int((codes == place).argmax()), title, f"{unique[place][:80]!r} {cause}")

    readings = [read(form or "ISO8601")]
    if form is None and readings[0].count() < len(given):
        with warnings.catch_warnings(action="ignore"):
            samples = given.iloc[:: len(given) // 20 + 1]
            forms = {guess_datetime_format(t, dayfirst=f) for t in samples for f in (True, False)}
        # Nobody writes the year, then the day, then the month.
        usual = (each for each in forms if each and "%d" in each and not re.match("%Y.?%d", each))
        readings += map(read, sorted(usual))
    best = max(readings, key=lambda reading: reading.count())
    if len(unread := given.index[best[given.index].isna()]):
        cause = f"is not in the form {form!r}" if form else f"is not a date; {remedy}"
        raise fault(unread[0], cause)
    for other in (reading for reading in readings if reading.count() == len(given)):
        if len(differ := given.index[(other != best)[given.index]]):
            raise fault(differ[0], f"could have the day or the month first; {remedy}")
    found: np.ndarray = best.to_numpy()[codes]
    return found

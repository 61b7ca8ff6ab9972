"""Where a trace goes, chosen so that no existing file is harmed on the way."""

from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import BinaryIO

from minder.spec.errors import InputError
from minder.trace.storage.safe_writing import PARQUET, failure, opening, require_writable

SUFFIX = ".parquet"
_TEXT = (".csv", ".json", ".jsonl", ".md", ".py", ".toml", ".tsv", ".txt")


class Destination:
    """Bytes go to a new NAME.partial.parquet, which takes the final name only when whole."""

    def __init__(self, output: str | Path, replace: bool) -> None:
        """If `replace` is false and the name is taken, a numbered one is used instead."""
        self._wanted = path = require_writable(output, SUFFIX) if replace else Path(output)
        self._replace = replace
        self._names = chain([path], (path.with_stem(f"{path.stem}-{n}") for n in count(2)))
        suffix = path.suffix.lower()
        if suffix != SUFFIX and (suffix in _TEXT or opening(path) not in (b"", PARQUET)):
            raise InputError(f"{path}: is not the place for a trace; end the name in {SUFFIX}")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self.partial, self.file = self._open_partial()
        except FileExistsError:
            raise InputError(f"{path}: {path.parent} is a file, not a folder") from None
        except OSError as error:
            raise self.failure(error) from None

    def failure(self, error: OSError) -> InputError:
        return failure(self._wanted, error)

    def _open_partial(self) -> tuple[Path, BinaryIO]:
        while True:
            self._final = next(self._names)
            partial = self._final.with_name(
                f"{self._final.name.removesuffix(SUFFIX)}.partial{SUFFIX}"
            )
            if self._replace or not self._final.exists():
                with suppress(FileExistsError):
                    return partial, partial.open("xb")

    def commit(self) -> Path:
        """Give the closed file its final name."""
        if self._replace:
            return self.partial.replace(self._wanted)
        while True:
            with suppress(FileExistsError):
                # Claiming the name first keeps two runs from both taking it.
                self._final.touch(exist_ok=False)
                return self.partial.replace(self._final)
            self._final = next(self._names)

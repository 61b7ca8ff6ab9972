"""Where a trace goes, chosen so that no existing file is harmed on the way."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import BinaryIO

from minder.spec.errors import InputError

SUFFIX = ".parquet"


class Destination:
    """Bytes go to a new NAME.partial.parquet, which takes the final name only when whole."""

    def __init__(self, path: Path, replace: bool) -> None:
        """If `replace` is false and the name is taken, a numbered one is used instead."""
        self._wanted = path
        self._replace = replace
        try:
            if path.is_dir():
                raise InputError(f"{path}: is a folder; name a file, such as {path}/run{SUFFIX}")
            if path.exists() and not path.is_file():
                raise InputError(f"{path}: is not an ordinary file")
            path.parent.mkdir(parents=True, exist_ok=True)
            self.partial, self.file = self._open_partial()
        except OSError as error:
            raise self.failure(error) from None

    def failure(self, error: OSError) -> InputError:
        return InputError(f"{self._wanted}: cannot be written: {error.strerror or error}")

    def _open_partial(self) -> tuple[Path, BinaryIO]:
        for path in self._names():
            partial = path.with_name(f"{path.name.removesuffix(SUFFIX)}.partial{SUFFIX}")
            if self._replace or not path.exists():
                try:
                    return partial, partial.open("xb")
                except FileExistsError:
                    continue
        raise AssertionError

    def _names(self) -> Iterator[Path]:
        yield self._wanted
        for number in count(2):
            yield self._wanted.with_stem(f"{self._wanted.stem}-{number}")

    def commit(self) -> Path:
        """Give the closed file its final name."""
        for path in self._names():
            try:
                # Claiming the name first keeps two runs from both taking it.
                path.touch(exist_ok=self._replace)
            except FileExistsError:
                continue
            return self.partial.replace(path)
        raise AssertionError

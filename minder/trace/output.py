"""Writes exports, pages and figures so that a failure leaves nothing and harms nothing."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from minder.spec.errors import InputError

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def printable(text: str) -> str:
    """Spells out the control characters that XML, and so SVG and GraphML, cannot hold."""
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], text)


def check_output(output: str | Path, suffixes: tuple[str, ...]) -> Path:
    """Call this before the work, so that a bad name is refused at once."""
    path = Path(output)
    try:
        if path.is_dir() or str(output).endswith(("/", os.sep)):
            raise InputError(
                f"{output}: is a folder; name a file, such as {path / 'out'}{suffixes[0]}"
            )
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: is not an ordinary file")
        if path.exists():
            with path.open("rb") as file:
                if file.read(4) == b"PAR1":
                    raise InputError(f"{path}: holds a trace or a table; choose another name")
        if path.suffix.lower() not in suffixes:
            raise InputError(f"{path}: end the name in {' or '.join(filter(None, suffixes))}")
    except OSError as error:
        raise _failure(path, error) from None
    return path


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """What is written takes the file's place only once it is whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".minder-", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as file:
                yield file
            draft.replace(path)
    except FileExistsError:
        raise InputError(f"{path}: {path.parent} is a file, not a folder") from None
    except OSError as error:
        raise _failure(path, error) from None


def _failure(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be written: {error.strerror or error}")

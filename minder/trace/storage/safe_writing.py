"""Writes exports, pages and figures so that a failure leaves nothing and harms nothing."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from minder.spec.errors import InputError
from minder.trace.storage.termination import unwound_by_sigterm

PARQUET = b"PAR1"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def printable(text: str) -> str:
    """Spells out the control characters that XML, and so SVG and GraphML, cannot hold."""
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], text)


def require_writable(output: str | Path, suffix: str) -> Path:
    """Refuse a name at which no file can be made, or at which one is protected."""
    path = Path(output)
    try:
        if path.is_dir() or str(output).endswith(("/", os.sep)):
            raise InputError(f"{output}: is a folder; name a file, such as {path / 'out'}{suffix}")
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: is not an ordinary file")
        folder = next(parent for parent in path.parents if parent.exists())
        if not folder.is_dir():
            raise InputError(f"{path}: {folder} is a file, not a folder")
        if not os.access(folder, os.W_OK):
            raise InputError(f"{path}: cannot be written: its folder is read-only")
        # To rename another file over it would succeed, and defeat the protection.
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"{path}: cannot be written: it is read-only")
    except OSError as error:
        raise failure(path, error) from None
    return path


def opening(path: Path) -> bytes:
    """The first bytes of whatever is there already: enough to tell Parquet by."""
    try:
        with path.open("rb") as file:
            return file.read(len(PARQUET))
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise failure(path, error) from None


def check_output(output: str | Path, suffixes: tuple[str, ...]) -> Path:
    """Call this before the work, so that a bad name is refused at once."""
    path = require_writable(output, suffixes[0])
    if opening(path) == PARQUET:
        raise InputError(f"{path}: holds a trace or a table; choose another name")
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: end the name in {' or '.join(filter(None, suffixes))}")
    return path


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """What is written takes the file's place only once it is whole."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with unwound_by_sigterm(), TemporaryDirectory(prefix=".minder-", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as file:
                yield file
            draft.replace(path)
    except OSError as error:
        raise failure(path, error) from None


def failure(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be written: {error.strerror or error}")

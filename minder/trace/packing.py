"""Bytes as compressed text, which is what a trace's footer can hold."""

import base64
import zlib

_MAX_BYTES = 500_000_000


def deflated(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


def inflated(text: str | bytes) -> bytes:
    return zlib.decompressobj().decompress(base64.b64decode(text), _MAX_BYTES)

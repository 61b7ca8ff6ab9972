"""Compiled with the engine and imported before it, to learn whether the build will load.

It uses every module of librt that the engine does, so that mypyc checks the version of each.
It imports nothing of Minder's, so that a failure leaves nothing half imported.
"""

from librt.strings import BytesWriter, write_f64_le
from librt.vecs import vec


def packed(number: float) -> bytes:
    write_f64_le(writer := BytesWriter(), vec[float]([number])[0])
    return writer.getvalue()

"""Plain Python for the parts of librt that the engine's source uses, should librt not load."""

import sys
from collections.abc import Callable
from importlib import import_module
from types import ModuleType


class _BytesWriter(bytearray):
    def getvalue(self) -> bytes:
        return bytes(self)

    def truncate(self, size: int) -> None:
        del self[size:]


def _writing(layout: str) -> Callable[[_BytesWriter, float], None]:
    from struct import Struct

    pack = Struct(layout).pack
    return lambda writer, number: writer.extend(pack(number))


def stand_ins() -> dict[str, dict[str, object]]:
    return {
        "librt.strings": {
            "BytesWriter": _BytesWriter,
            "write_f64_le": _writing("<d"),
            "write_i32_le": _writing("<i"),
            "write_i64_le": _writing("<q"),
        },
        "librt.vecs": {"vec": list},
    }


def supply_librt() -> str | None:
    """Stands in for each module that is missing or lacks a name, and says what was wrong."""
    fault = None
    for home, names in stand_ins().items():
        try:
            module = import_module(home)
            for name in names:
                getattr(module, name)
        except (ImportError, AttributeError) as error:
            fault = fault or str(error)
            module = sys.modules[home] = ModuleType(home)
            vars(module).update(names)
    return fault

"""A check that SciPy's MAT reader lacks: it crashes outright on an unknown type of number."""

import struct
import zlib
from pathlib import Path

_COMPRESSED, _COMPLEX_FLAG = 15, 0x800
_NUMERIC_CLASSES = range(6, 16)
_NUMBER_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}


def check_number_types(path: Path) -> None:
    with path.open("rb") as file:
        header = file.read(128)
        if 0 in header[:4]:  # version 4, which has no tags
            return
        tag = struct.Struct("<II" if header[126:] == b"IM" else ">II")
        while len(start := file.read(8)) == 8:
            kind, size = tag.unpack(start)
            end, matrix = file.tell() + size, file.read(min(size, 4096))
            if kind == _COMPRESSED:
                matrix = zlib.decompressobj().decompress(matrix, 4096)[8:]
            flags = tag.unpack_from(matrix, 8)[0]
            if flags & 0xFF in _NUMERIC_CLASSES:
                place = 16
                for _ in ("shape", "name"):
                    kind, size = tag.unpack_from(matrix, place)
                    place += 8 if kind >> 16 else 8 + size + -size % 8  # a small one fits its tag
                number_type = tag.unpack_from(matrix, place)[0] & 0xFFFF
                if number_type not in _NUMBER_TYPES or flags & _COMPLEX_FLAG:
                    raise ValueError("it has a matrix that is not of real numbers")
            file.seek(end)

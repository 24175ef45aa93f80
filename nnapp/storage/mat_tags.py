"""Listing the plain matrices in a binary MAT file.

SciPy stumbles on some valid variables, such as string objects, and crashes outright on an unknown
type of number. So it is only ever handed one matrix, whose tags have been read here.
"""

import struct
import zlib
from collections.abc import Iterator
from typing import IO, NamedTuple

HEADER_BYTES = 128
_COMPRESSED, _COMPLEX_FLAG = 15, 0x800
# The bytes in one number of each numeric class.
_WIDTHS = {6: 8, 7: 4, 8: 1, 9: 1, 10: 2, 11: 2, 12: 4, 13: 4, 14: 8, 15: 8}
_NUMBER_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13}


class Variable(NamedTuple):
    name: str
    shape: tuple[int, ...]
    width: int  # of a number, in bytes
    is_sound: bool
    start: int
    end: int


def real_matrices(file: IO[bytes]) -> Iterator[Variable]:
    order = "<" if file.read(HEADER_BYTES).endswith(b"IM") else ">"
    tag = struct.Struct(f"{order}II")

    def element(content: bytes, place: int) -> tuple[bytes, int]:
        kind, size = tag.unpack_from(content, place)
        if kind >> 16:  # a small one fits inside its tag
            return content[place + 4 : place + 4 + (kind >> 16)], place + 8
        return content[place + 8 : place + 8 + size], place + 8 + size + -size % 8

    while len(opening := file.read(8)) == 8:
        kind, size = tag.unpack(opening)
        start, matrix = file.tell() - 8, file.read(min(size, 4096))
        if kind == _COMPRESSED:
            matrix = zlib.decompressobj().decompress(matrix, 4096)[8:]
        flags = tag.unpack_from(matrix, 8)[0] if matrix else 0
        if flags & 0xFF in _WIDTHS and not flags & _COMPLEX_FLAG:
            lengths, place = element(matrix, 16)
            name, place = element(matrix, place)
            shape = struct.unpack(f"{order}{len(lengths) // 4}I", lengths)
            is_sound = tag.unpack_from(matrix, place)[0] & 0xFFFF in _NUMBER_TYPES
            width = _WIDTHS[flags & 0xFF]
            yield Variable(name.decode("latin-1"), shape, width, is_sound, start, start + 8 + size)
        file.seek(start + 8 + size)

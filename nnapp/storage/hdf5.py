"""The arrays in an HDF5 file. Nothing is read from outside the file itself."""

import re
import struct
from functools import partial
from typing import IO, Any

import numpy as np

from nnapp.errors import UserError
from nnapp.storage.stored import Stored

MOST_ENTRIES = 20_000


def opened(content: IO[bytes]) -> Any:
    import h5py

    return h5py.File(content, "r")


def check_texts(content: bytes) -> None:
    """Texts are kept in heaps, and the HDF5 library never returns from one with a bad length."""
    for heap in re.finditer(b"GCOL\x01", content):
        place = heap.start() + 16
        end = min(heap.start() + struct.unpack_from("<Q", content, place - 8)[0], len(content))
        while place + 16 <= end:
            number, size = struct.unpack_from("<H6xQ", content, place)
            step = 16 + size + -size % 8 if number else size  # number 0 is the free space
            if not 0 < step <= end - place:
                raise ValueError("its texts cannot be read")
            place += step


def arrays_in(file: Any) -> dict[str, Stored]:
    arrays = {}
    for name, entry in _entries(file).items():
        if getattr(entry, "shape", None) is None:
            continue
        if entry.is_virtual or entry.external:
            raise UserError(f"keeps {name[:40]!r} in another file, which is not followed")
        if entry.dtype.kind in "buifS":
            arrays[name] = Stored(entry.shape, entry.dtype, partial(np.asarray, entry))
    return arrays


def groups_in(file: Any) -> list[str]:
    return [name for name, entry in _entries(file).items() if not hasattr(entry, "shape")]


def _entries(file: Any) -> dict[str, Any]:
    """`visititems` goes by the file's own structure, and passes over links to other files."""
    entries: dict[str, Any] = {}

    def note(name: str, entry: Any) -> None:
        entries[name] = entry
        if len(entries) > MOST_ENTRIES:
            raise UserError(f"has more than {MOST_ENTRIES:,} entries, which is the limit")

    file.visititems(note)
    return entries

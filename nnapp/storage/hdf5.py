"""The arrays in an HDF5 file. Nothing is read from outside the file itself."""

from functools import partial
from typing import IO, Any

import numpy as np

from nnapp.errors import UserError
from nnapp.storage.stored import Stored

MOST_ENTRIES = 20_000


def opened(content: IO[bytes]) -> Any:
    import h5py

    return h5py.File(content, "r")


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

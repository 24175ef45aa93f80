"""The arrays in an .npz, .npy, MAT or HDF5 file, or in a folder of such files, or of text.

Their shapes are known before their numbers are read, so that limits hold before memory is taken.
"""

import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from nnapp.errors import UserError
from nnapp.storage import hdf5, limits, matlab
from nnapp.storage.files import check_unpacked, read_text, reading
from nnapp.storage.stored import Stored

HDF5_SUFFIXES = (".h5", ".hdf5", ".hdf", ".he5")
ARRAY_SUFFIXES = (".npz", ".npy", ".mat", *HDF5_SUFFIXES)
TEXT_SUFFIXES = (".txt", ".csv", ".tsv", ".dat")
MOST_FILES = 200  # of arrays in a folder


@contextmanager
def named_arrays(*paths: Path) -> Iterator[dict[str, Stored]]:
    """From one file or folder, or from several files. A file with one array gives it its name."""
    is_one = len(paths) == 1 and not paths[0].is_dir()
    with ExitStack() as stack:
        arrays = {}
        for path in array_files(paths[0]) if paths[0].is_dir() else paths:
            with reading(path, "a file of arrays", limits.FILE_BYTES):
                some = _arrays_in(path, stack)
            if len(some) == 1 and not is_one:
                arrays[path.stem] = some.popitem()[1]
            arrays |= {name if is_one else f"{path.stem}/{name}": a for name, a in some.items()}
        yield arrays


def array_files(folder: Path) -> list[Path]:
    """Text counts only where there is nothing else, and only if it begins with a number."""
    files = [path for path in sorted(folder.iterdir()) if path.is_file() and path.name[0] != "."]
    binary = [path for path in files if path.suffix.lower() in ARRAY_SUFFIXES]
    texts = (path for path in files if path.suffix.lower() in TEXT_SUFFIXES)
    chosen = binary or [*filter(_begins_with_number, texts)]
    if len(chosen) > MOST_FILES:
        raise UserError(f"holds more than {MOST_FILES} files of arrays, which is the limit")
    return chosen


def read_all(arrays: Mapping[str, Stored], limit: int) -> dict[str, Any]:
    check_unpacked(sum(abs(a.size) * a.dtype.itemsize for a in arrays.values()), limit)
    return {name: array.read() for name, array in arrays.items()}


def numbers_from(content: bytes, kind: str) -> Any:
    """`kind` is NumPy's name for a type, or bf16, which is the upper half of a float32."""
    if kind == "bf16":
        return (np.frombuffer(content, "<u2").astype(np.uint32) << 16).view(np.float32)
    return np.frombuffer(content, f"<{kind}")


def _arrays_in(path: Path, stack: ExitStack) -> dict[str, Stored]:
    suffix = path.suffix.lower()
    if suffix == ".npy":
        return {path.stem: _npy(lambda: path.open("rb"))}
    if suffix == ".npz":
        archive = stack.enter_context(zipfile.ZipFile(path))
        check_unpacked(sum(m.file_size for m in archive.infolist()), limits.UNPACKED_BYTES)
        names = (name for name in archive.namelist() if name.endswith(".npy"))
        return {name[:-4]: _npy(partial(archive.open, name)) for name in names}
    if suffix == ".mat":
        return matlab.arrays_in(path)
    if suffix in HDF5_SUFFIXES:
        file = stack.enter_context(path.open("rb"))
        return hdf5.arrays_in(stack.enter_context(hdf5.opened(file)))
    check_unpacked(path.stat().st_size, limits.NETWORK_FILE_BYTES)
    lines = read_text(path).translate(str.maketrans(",;[]", "    ")).splitlines()
    numbers = np.loadtxt(lines, np.float32)
    return {path.stem: Stored(numbers.shape, numbers.dtype, lambda: numbers)}


def _npy(opener: Callable[[], IO[bytes]]) -> Stored:
    with opener() as file:
        if npy.read_magic(file) == (1, 0):
            shape, _, dtype = npy.read_array_header_1_0(file)
        else:
            shape, _, dtype = npy.read_array_header_2_0(file)

    def read() -> Any:
        if dtype.hasobject:
            raise UserError(
                "has an array of Python objects, which is a pickle and so is never loaded. Save "
                'each array by itself as numbers: np.savez("plain.npz", *weights, *biases).'
            )
        with opener() as file:
            return npy.read_array(file)

    return Stored(shape, dtype, read)


def _begins_with_number(path: Path) -> bool:
    with path.open("rb") as file:
        lines = (line for line in file.read(2000).splitlines() if not line.startswith(b"#"))
        return next(lines, b"").lstrip(b"\xef\xbb\xbf \t[+-.")[:1].isdigit()

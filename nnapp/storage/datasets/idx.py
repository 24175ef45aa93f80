"""IDX, the format of the original MNIST files, gzipped or not."""

import gzip
import re
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.progress import Report
from nnapp.storage import limits
from nnapp.storage.datasets.pixel_sets import PixelSet, as_digits, check_rows
from nnapp.storage.files import check_unpacked, reading
from nnapp.training.examples import Examples

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def is_idx(path: Path) -> bool:
    return bool(re.search(r"idx\d|ubyte|\.idx", path.name.lower())) and path.is_file()


def idx_files(folder: Path) -> list[Path]:
    """Those in a folder or, as unpacking and torchvision leave them, in the folders just inside."""
    for pattern in ("[!.]*", "[!.]*/*ubyte*", "*/raw/*ubyte*"):
        if found := sorted(filter(is_idx, folder.glob(pattern))):
            return found
    return []


def read_idx(path: Path, report: Report) -> PixelSet:
    """A folder, or either file of a pair whose names differ by "images" and "labels"."""
    files = {_role(file): file for file in idx_files(path if path.is_dir() else path.parent)}
    if not path.is_dir():
        files[_role(path)] = path
        if (_role(path)[0], "labels") not in files:
            images = _array(path, report)
            return PixelSet(as_digits(images, np.zeros(len(images))), labelled=False)
    parts = sorted({part for part, _ in files}) if path.is_dir() else [_role(path)[0]]
    tests = [part for part in parts if re.search("test|t10k", part)]
    others = [part for part in parts if part not in tests]
    if len(tests) > 1 or len(others) > 1:
        raise UserError(f"holds several IDX sets ({', '.join(parts)}): name one images file")

    def digits(part: str) -> Examples:
        for kind in ("images", "labels"):
            if (part, kind) not in files:
                raise UserError(f"needs an IDX {kind} file to go with it, and there is none")
        return as_digits(*(_array(files[part, kind], report) for kind in ("images", "labels")))

    first, *rest = map(digits, others + tests)
    return PixelSet(first, rest[0] if rest else None)


def _role(path: Path) -> tuple[str, str]:
    """Which part of a set a file belongs to, and whether it holds images or labels."""
    name = path.name.lower()
    part = re.sub(r"images?|labels?|idx\d?|ubyte|\.gz$|[-_. ]", "", name)
    return part, "labels" if "label" in name or "idx1" in name else "images"


def _array(path: Path, report: Report) -> Any:
    with reading(path, "an IDX file", limits.FILE_BYTES), path.open("rb") as raw:
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        zeros, kind, dimensions = int.from_bytes(file.read(2)), *file.read(2)
        if zeros or kind not in _TYPES or not 1 <= dimensions <= 4:
            raise UserError("does not begin as an IDX file does")
        shape = np.frombuffer(file.read(4 * dimensions), ">u4", dimensions).tolist()
        size = prod(shape) * np.dtype(_TYPES[kind]).itemsize
        check_rows(shape[0], 1)
        check_unpacked(size, limits.UNPACKED_BYTES)
        content = bytearray()  # grows as it is read, in case the header promises more than there is
        while len(content) <= size and (piece := file.read(2**22)):
            content += piece
            report(min(len(content) / (size or 1), 1))
        if len(content) != size:
            raise UserError("is cut short" if len(content) < size else "is longer than it says")
        return np.frombuffer(content, _TYPES[kind]).reshape(shape)

"""IDX, the format of the original MNIST files, gzipped or not."""

import gzip
import re
from collections.abc import Sequence
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.progress import Report
from nnapp.storage import limits
from nnapp.storage.datasets.parts import part_named
from nnapp.storage.datasets.pixel_sets import (
    PixelSet,
    as_rows,
    check_rows,
    labelled_set,
    unlabelled_set,
)
from nnapp.storage.files import check_unpacked, reading
from nnapp.storage.kinds import is_idx

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def read_idx_pair(path: Path, report: Report) -> PixelSet:
    """Either file of a pair whose names differ by "images" and "labels"."""
    beside = [file for file in sorted(path.parent.iterdir()) if is_idx(file) and file.is_file()]
    files = [file for file in [*beside, path] if _role(file)[0] == _role(path)[0]]
    if all(_role(file)[1] == "images" for file in files):
        return unlabelled_set(as_rows(_array(path, report)))
    return read_idx_set(files, report)


def read_idx_set(paths: Sequence[Path], report: Report) -> PixelSet:
    """A pair of files for each part. Of a packed and an unpacked copy, the later is read."""
    files = {_role(file): file for file in paths}
    names = {name: part_named(file.name) or "train" for (name, _), file in files.items()}
    if len(set(names.values())) < len(names):
        raise UserError(f"holds several IDX sets ({', '.join(names)}): name one images file")

    def arrays(name: str) -> tuple[Any, Any]:
        for kind in ("images", "labels"):
            if (name, kind) not in files:
                raise UserError(f"needs an IDX {kind} file to go with it, and there is none")
        return _array(files[name, "images"], report), _array(files[name, "labels"], report)

    return labelled_set({part: arrays(name) for name, part in names.items()})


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

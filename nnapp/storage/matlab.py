"""The named matrices in a MAT file, binary or in Octave's text form."""

import re
import warnings
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.storage import limits
from nnapp.storage.files import check_unpacked, read_text
from nnapp.storage.mat_tags import check_number_types

_NAME_LINE = r"(?m)^[#%] name: *"
_NUMERIC = re.compile(r"double|single|u?int\d+")


def variable_names(path: Path) -> list[str]:
    """In lower case, and without reading the numbers."""
    if not _is_text(path):
        return [name.lower() for name in _listed(path)]
    return [name.lower() for name in re.findall(_NAME_LINE + r"(\w+)", read_text(path))]


def matrices(path: Path, limit: int = limits.UNPACKED_BYTES) -> dict[str, Any]:
    """Each numeric variable, by its name in lower case."""
    if _is_text(path):
        return _octave_text(path)
    from scipy.io import loadmat

    names = _listed(path, limit)
    check_number_types(path)
    with warnings.catch_warnings(action="ignore"):
        found = loadmat(str(path), variable_names=names, appendmat=False)
    return {name.lower(): found[name] for name in names}


def _is_text(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(64).lstrip(b"\xef\xbb\xbf \r\n").startswith((b"#", b"%"))


def _listed(path: Path, limit: int = limits.UNPACKED_BYTES) -> list[str]:
    from scipy.io import whosmat

    try:
        with warnings.catch_warnings(action="ignore"):
            listed = whosmat(str(path), appendmat=False)
    except NotImplementedError as error:
        raise UserError("is a version 7.3 MAT file: save it again with save -v7") from error
    numeric = [(name, shape, kind) for name, shape, kind in listed if _NUMERIC.fullmatch(kind)]
    widths = {"uint8": 1, "int8": 1, "single": 4}
    size = sum(prod(shape) * widths.get(kind, 8) for _, shape, kind in numeric)
    check_unpacked(size, limit)
    return [name for name, _, _ in numeric]


def _octave_text(path: Path) -> dict[str, Any]:
    found = {}
    for block in re.split(_NAME_LINE, read_text(path))[1:]:
        name, *lines = block.splitlines()
        facts = dict(re.findall(r"^[#%] (\w+): *(.*?)\s*$", block, re.MULTILINE))
        rows = [line for line in lines if line.strip() and line[0] not in "#%"]
        if not facts.get("type", "").endswith("matrix") or not rows:
            continue
        if "ndims" in facts:  # the shape, then one number a line, column by column
            shape = tuple(map(int, rows[0].split()))
            matrix = np.loadtxt(rows[1:]).reshape(shape, order="F")
        else:
            shape, matrix = (int(facts["rows"]), int(facts["columns"])), np.loadtxt(rows, ndmin=2)
        if matrix.shape != shape:
            raise UserError(f"is cut short: {name.strip()} should be {shape[0]} by {shape[1]}")
        found[name.strip().lower()] = matrix
    return found

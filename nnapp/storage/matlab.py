"""The named matrices in a MAT file, binary or in Octave's text form. Other variables are not read."""

import io
import re
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.storage.mat_tags import HEADER_BYTES, Variable, real_matrices
from nnapp.storage.stored import Stored

_PLAIN_MATRIX = re.compile(r"(global )?(float |bool |u?int\d+ )?matrix")


def arrays_in(path: Path) -> dict[str, Stored]:
    """The real matrices, by their names in lower case."""
    form = _form(path)
    if form == "text":
        return {
            name: Stored(
                _text_shape(facts, body), np.dtype(float), partial(_text_matrix, name, facts, body)
            )
            for name, facts, body in _text_blocks(path)
        }
    if form == "version 4":
        return {name: Stored(a.shape, a.dtype, a.copy) for name, a in _version_4(path).items()}
    with path.open("rb") as file:
        return {
            v.name.lower(): Stored(v.shape, np.dtype(f"u{v.width}"), partial(_matrix, path, v))
            for v in real_matrices(file)
        }


def _matrix(path: Path, variable: Variable) -> Any:
    if not variable.is_sound or variable.end > path.stat().st_size:
        raise ValueError(f"the numbers of {variable.name} cannot be read")
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES)
        file.seek(variable.start)
        content = header + file.read(variable.end - variable.start)
    return _loaded(io.BytesIO(content))[variable.name.lower()]


def _form(path: Path) -> str:
    with path.open("rb") as file:
        header = file.read(HEADER_BYTES)
    if header.lstrip(b"\xef\xbb\xbf \r\n").startswith((b"#", b"%")):
        return "text"
    if 0 in header[:4]:
        return "version 4"
    if header.endswith((b"\0\2IM", b"\2\0MI")):
        raise UserError("is a version 7.3 MAT file: save it again with save -v7")
    if not header.endswith((b"IM", b"MI")):
        raise ValueError("it does not begin as a MAT file does")
    return "binary"


def _version_4(path: Path) -> dict[str, Any]:
    """It has no tags and no compression, so it is no larger in memory than on disk."""
    return _loaded(io.BytesIO(path.read_bytes()))


def _loaded(content: io.BytesIO) -> dict[str, Any]:
    from scipy.io import loadmat

    with warnings.catch_warnings(action="ignore"):
        found = loadmat(content)
    return {
        name.lower(): value
        for name, value in found.items()
        if isinstance(value, np.ndarray) and value.dtype.kind in "buif"
    }


def _text_blocks(path: Path) -> Iterator[tuple[str, dict[str, str], str]]:
    """Each plain matrix's name, what its comment lines say of it, and the rest of its text."""
    # An unrelated string may be in any encoding.
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    for block in re.split(r"(?m)^[#%] name: *", text)[1:]:
        name, _, body = block.partition("\n")
        facts = dict(re.findall(r"(?m)^[#%] (\w+): *(.*?)\s*$", body[:200]))
        if _PLAIN_MATRIX.fullmatch(facts.get("type", "")):
            yield name.strip().lower(), facts, body


def _text_shape(facts: dict[str, str], body: str) -> tuple[int, ...]:
    if "ndims" in facts:  # the shape, then one number a line, column by column
        lines = (line for line in body[:500].splitlines() if line.strip() and line[0] not in "#%")
        return tuple(map(int, next(lines, "0").split()))
    return int(facts["rows"]), int(facts["columns"])


def _text_matrix(name: str, facts: dict[str, str], body: str) -> Any:
    rows = [line for line in body.splitlines() if line.strip() and line[0] not in "#%"]
    if not rows:
        raise UserError(f"has no numbers in {name}")
    shape = _text_shape(facts, body)
    if "ndims" in facts:
        return np.loadtxt(rows[1:]).reshape(shape, order="F")
    matrix = np.loadtxt(rows, ndmin=2)
    if matrix.shape != shape:
        raise UserError(f"is cut short: {name} should be {shape[0]} by {shape[1]}")
    return matrix

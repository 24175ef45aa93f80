"""Drawings files: JSON lines, with one drawing on each."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from nnapp.errors import UserError
from nnapp.handwriting.sketch import MOST_STROKES
from nnapp.network.arrays import Floats
from nnapp.network.network import DIGITS
from nnapp.progress import Report, silent
from nnapp.storage import limits
from nnapp.storage.files import check_version, read_text, reading
from nnapp.training.classes import NONE

VERSION = 1
_SPACE = re.compile(r"[\s,]*")


@dataclass(frozen=True, eq=False)
class Drawing:
    strokes: Sequence[Floats]  # each of shape (points, 2)
    label: str | None = None  # the right reading; None is "not a digit", or none of the classes
    labelled: bool = True
    id: str = ""  # only the user's own drawings have one
    line: int = 0  # in the file that it came from

    @cached_property
    def fingerprint(self) -> int:
        """The same before and after it is stored, and whatever its label."""
        return crc32((np.concatenate([np.empty((0, 2)), *self.strokes]).round(2) + 0.0).tobytes())


def read_drawings(path: Path, report: Report = silent) -> list[Drawing]:
    with reading(path, "a drawings file", limits.DRAWINGS_FILE_BYTES):
        drawings = parse_drawings(read_text(path), report)
        if not drawings:
            raise UserError("holds no drawings")
        return drawings


def parse_drawings(text: str, report: Report = silent) -> list[Drawing]:
    drawings = []
    for line, record in _records(text):
        report(0)
        try:
            drawings.append(_drawing(record, line))
        except UserError as error:
            raise UserError(f"line {line} {error}") from error
    return drawings


def strokes_text(strokes: Sequence[Floats]) -> str:
    return json.dumps([stroke.round(2).tolist() for stroke in strokes])


def drawing_line(drawing: Drawing, strokes: str) -> str:
    """`strokes` is the drawing's `strokes_text`, which is slow to make and so worth keeping."""
    label = drawing.label
    record: dict[str, Any] = {"version": VERSION, "id": drawing.id}
    if drawing.labelled:
        record["label"] = int(label) if label in DIGITS else label
    return f'{json.dumps(record)[:-1]}, "strokes": {strokes}}}\n'


def _records(text: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value with its line. An editor may have indented them, or made them one list."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    while (start := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise UserError(f"line {error.lineno} is not valid JSON: {error.msg}") from error
        for record in value if isinstance(value, list) else [value]:
            yield line, record
        line += text.count("\n", start, position)


def _drawing(record: Any, line: int) -> Drawing:
    fields = {k.strip().lower(): v for k, v in record.items()} if isinstance(record, dict) else {}
    check_version(fields.get("version") if isinstance(fields.get("version"), int) else 1, VERSION)
    strokes = fields.get("strokes")
    if not isinstance(strokes, list) or not all(isinstance(stroke, list) for stroke in strokes):
        raise UserError('has no "strokes" list')
    label, name = _label(fields.get("label")), str(fields.get("id", ""))
    return Drawing(checked_strokes(strokes), label, "label" in fields, name, line)


def checked_strokes(given: Any) -> list[Floats]:
    strokes = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(stroke, Sized) for stroke in strokes):
        raise UserError("is not a list of strokes")
    if len(strokes) > MOST_STROKES:
        raise UserError(f"has more than {MOST_STROKES:,} strokes")
    if sum(map(len, strokes)) > limits.POINTS_IN_A_DRAWING:
        raise UserError(f"has more than {limits.POINTS_IN_A_DRAWING:,} points")
    return [_points(stroke) for stroke in strokes if len(stroke)]


def _points(stroke: Any) -> Floats:
    try:
        points = np.array(stroke, float)
    except (TypeError, ValueError, OverflowError):
        points = np.empty(0)
    # A third number is allowed for time or pressure. Rows of xs and ys are another format.
    if points.ndim != 2 or points.shape[1] not in (2, 3) or not (np.abs(points) < 1e15).all():
        raise UserError("has a stroke that is not a list of [x, y] numbers")
    return points[:, :2]


def _label(value: Any) -> str | None:
    if value is None:
        return None
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    if isinstance(value, bool | list | dict) or not text:
        raise UserError(f"has the label {text[:20]!r}, which is no number, name or null")
    return None if text.lower() == NONE else text

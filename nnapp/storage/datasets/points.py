"""A table of points for the playground: two numbers and a label in each row."""

import re
from collections import Counter
from pathlib import Path

import numpy as np

from nnapp.errors import UserError
from nnapp.network.arrays import Floats
from nnapp.storage import limits
from nnapp.storage.datasets.table_layout import (
    INDEX_NAME,
    LABEL_NAME,
    are_consecutive,
    cells_of,
    is_blank,
    is_number,
)
from nnapp.storage.files import reading
from nnapp.training.classes import class_key, some_of

_Row = tuple[int, list[str]]  # a line's number, and its cells
_KIND_NAME = re.compile(r"colou?r|kind|type|group|species|output")


def read_points(path: Path) -> tuple[Floats, Floats, tuple[str, str]]:
    """The places, a 0 or 1 for each, and the labels that those two stand for."""
    with reading(path, "a table of points", limits.POINTS_FILE_BYTES):
        # Titles may be in any encoding. The numbers are the same in all of them.
        text = path.read_text("utf-8-sig", "replace")
        if "\0" in text:
            raise UserError("is not UTF-8 text: save it as CSV UTF-8")
        lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if not is_blank(line)]
        names, rows = _table(lines[: 2 * limits.POINTS])
        if len(rows) > limits.POINTS:
            raise UserError(f"has {len(lines):,} rows, and the limit is {limits.POINTS:,}")
        x, y, label = _columns(names, rows)
        for line, cells in rows:
            if not cells[label]:
                raise UserError(f"line {line} has no label")
        places = np.array([[_number(row, x), _number(row, y)] for row in rows])
        labels = [class_key(cells[label]) for _, cells in rows]
        kinds = sorted(
            set(labels),
            key=lambda k: (k == "blue", float(k.replace(",", ".")) if is_number(k) else 0, k),
        )
        if len(kinds) != 2:
            raise UserError(f"needs two kinds of label, and has {some_of([k[:20] for k in kinds])}")
        return (
            places,
            np.array([k == kinds[1] for k in labels], float),
            (kinds[0][:40], kinds[1][:40]),
        )


def _table(lines: list[tuple[int, str]]) -> tuple[list[str], list[_Row]]:
    """The header's names, and the rows below it. The separator is the one that finds most rows."""
    splits = [
        [(n, cells_of(line, mark)) for n, line in lines] for mark in (";", "\t", "|", ",", None)
    ]
    split = max(splits, key=lambda rows: sum(_is_point(cells) for _, cells in rows))
    points = [number for number, (_, cells) in enumerate(split) if _is_point(cells)]
    if not points:
        raise UserError("has no points: each row needs x, y and a label")
    width = Counter(len(split[n][1]) for n in points).most_common(1)[0][0]
    first = next(n for n in points if len(split[n][1]) == width)
    while first and _is_faulty_point(split[first - 1][1]):
        first -= 1  # it is no title, and must not be passed over
    last_cells = [cells[-1] for _, cells in split[first:]]
    if [*filter(None, split[first][1])] == ["0", "1", "2"] and last_cells.count("2") == 1:
        first += 1  # a header that only numbers the columns
    above = split[first - 1][1] if first else []
    rows = [row for row in split[first:] if row[1] != above]
    for number, cells in rows:
        if any(cells[width:]) or len(cells) < max(
            n for n, c in enumerate(split[points[0]][1], 1) if c
        ):
            raise UserError(f"line {number} does not have the same columns as the rest")
    names = (
        [""] * (width - len(above)) + above if width - 1 <= len(above) <= width else [""] * width
    )
    return [name.lower() for name in names], [
        (n, [*cells, *[""] * width][:width]) for n, cells in rows
    ]


def _is_point(cells: list[str]) -> bool:
    return sum(map(bool, cells)) >= 3 and sum(map(is_number, cells)) >= 2


def _is_faulty_point(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 1 and any(map(is_number, cells))


def _columns(names: list[str], rows: list[_Row]) -> tuple[int, int, int]:
    columns = {n: [cells[n] for _, cells in rows] for n in range(len(names))}
    used = [n for n, cells in columns.items() if any(cells)]
    if len(used) == 4 and (
        INDEX_NAME.fullmatch(names[used[0]] or "?") or are_consecutive(columns[used[0]])
    ):
        del used[0]
    if len(used) > 3 and {"x", "y"} <= {*names}:
        used = [n for n in used if names[n] in ("x", "y") or _names_a_label(names[n])]
    if len(used) != 3:
        raise UserError(f"has {len(names)} columns: keep three, or name them x, y and label")
    named = [n for n in used if _names_a_label(names[n])]
    if len(named) > 1 or "x" in names:  # beside an x, y is a place
        named = [n for n in named if names[n] != "y"]
    worded = [n for n in used if sum(map(is_number, columns[n])) < len(rows) / 2]
    two_valued = [n for n in used if len(set(columns[n])) == 2]
    label = (named or worded or two_valued or used)[-1]
    x, y = sorted((n for n in used if n != label), key=lambda n: names[n] == "y")
    return x, y, label


def _names_a_label(name: str) -> bool:
    return bool(LABEL_NAME.fullmatch(name) or _KIND_NAME.fullmatch(name))


def _number(row: _Row, column: int) -> float:
    line, cell = row[0], row[1][column].replace("−", "-")
    if not is_number(cell) or abs(value := float(cell.replace(",", "."))) > 1e100:
        found = repr(cell[:20]) if cell else "nothing"
        raise UserError(f"line {line} has {found} in column {column + 1}, where a number belongs")
    return value

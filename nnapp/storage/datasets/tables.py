"""Data sets in CSV and its relatives, read a few thousand rows at a time."""

import gzip
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.network.arrays import Floats
from nnapp.progress import Report
from nnapp.storage.datasets.pixel_sets import (
    PixelSet,
    as_pixels,
    check_rows,
    labelled_set,
    pixel_range,
    unlabelled_set,
)
from nnapp.storage.datasets.table_layout import (
    ONE_HOT_COLUMNS,
    Layout,
    cells_of,
    is_blank,
    is_number,
    layout_of,
)
from nnapp.training.classes import LabelError, classify
from nnapp.training.examples import Examples

LONGEST_LINE = 130_000
ROWS_AT_ONCE = 200  # NumPy holds the interpreter lock while it parses, so the window has to wait
Chunk = list[tuple[int, str]]  # some lines, each with its number


def read_table(path: Path, report: Report) -> PixelSet:
    size = path.stat().st_size
    # Titles and headers may be in any encoding. The numbers are the same in all of them.
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
        lines = iter(partial(file.readline, LONGEST_LINE), "")
        opening = list(islice(lines, 60)) or [""]
        layout = layout_of(opening)
        longest = max(map(len, opening[layout.first_line :]))
        check_rows(int(size / longest / 1.5), len(layout.columns))  # an early, cautious estimate
        table, read = _Table(), 0
        for chunk in _chunks(chain(opening, lines), layout):
            table.add(chunk, layout)
            check_rows(len(table.lines), len(layout.columns))
            read += sum(len(line) for _, line in chunk)
            report(min(read / size, 1))
    return _with_one_hot_labels(table) if layout.label == "one-hot" else _assembled(table, layout)


def _chunks(lines: Iterator[str], layout: Layout) -> Iterator[Chunk]:
    rows = (
        (number, line)
        for number, line in islice(enumerate(lines, 1), layout.first_line, None)
        if not is_blank(line) and line != layout.header
    )
    return iter(lambda: list(islice(rows, ROWS_AT_ONCE)), [])


class _Table:
    """The rows so far. Either end column may be the label, so those two are kept as text."""

    def __init__(self) -> None:
        self.lines: list[int] = []
        self.ends: tuple[list[str], list[str]] = ([], [])
        self.inner: list[Any] = []  # the other columns, in blocks of rows
        self._kinds: list[type] = [np.uint8, np.float32]  # the first is far quicker
        self._width = 0

    def add(self, chunk: Chunk, layout: Layout) -> None:
        texts = [_with_decimal_points(line.replace("'", ""), layout.separator) for _, line in chunk]
        self._width = self._width or mode(_width(text, layout) for text in texts)
        values = self._parsed(texts, layout)
        if (
            values is None
            or len(values) != len(chunk)
            or not np.isfinite(values).all()
            or any(_width(text, layout) != self._width for text in texts)
        ):
            raise UserError(_fault(chunk, layout))
        self.lines += [number for number, _ in chunk]
        inner = values[:, 1:-1]  # their scale is not known yet, but 16 bits will hold them
        self.inner.append(inner if inner.dtype == np.uint8 else inner.clip(-6e4, 6e4).astype("f2"))

    def _parsed(self, texts: list[str], layout: Layout) -> Any:
        def keep(cells: list[str], text: str) -> int:
            cells.append(sys.intern(text.strip()))
            return 0

        first, *_, last = layout.columns
        converters: dict[int | str, Any] = {
            first: partial(keep, self.ends[0]),
            last: partial(keep, self.ends[1]),
        }
        while self._kinds:
            try:
                return np.loadtxt(texts, self._kinds[0], None, layout.separator, converters,
                                  usecols=layout.columns, quotechar='"', ndmin=2)  # fmt: skip
            except ValueError:
                del self._kinds[0], self.ends[0][len(self.lines) :], self.ends[1][len(self.lines) :]
        return None


def _with_decimal_points(line: str, separator: str | None) -> str:
    if separator != ",":
        return line.replace(",", ".")
    return re.sub(r'"(-?\d*),(\d[\deE+-]*)"', r"\1.\2", line) if '"' in line else line


def _width(line: str, layout: Layout) -> int:
    """How many cells a row has, up to its last filled one."""
    if layout.separator is None:
        return len(line.split())
    if '"' in line:
        line = re.sub(r'"[^"]+"', "0", line)
    return line.rstrip(layout.separator + ' "\r\n').count(layout.separator) + 1


def _fault(chunk: Chunk, layout: Layout) -> str:
    needed = max(layout.columns) + 1
    rows = [(number, cells_of(line, layout.separator)) for number, line in chunk]
    for number, cells in rows:
        if len(cells) < needed:
            return f"line {number} has {len(cells)} values, and {needed} are needed"
        for column in layout.columns:
            may_be_label = column in (layout.columns[0], layout.columns[-1]) and cells[column]
            if not (may_be_label or is_number(cells[column])):
                return _no_number(number, cells[column], column)
    number = next((number for number, cells in rows if any(cells[needed:])), chunk[0][0])
    return f"line {number} does not have the same columns as the rest"


def _no_number(line: int, cell: str, column: int) -> str:
    found = repr(cell[:20]) if cell else "nothing"
    return f"line {line} has {found} in column {column + 1}, where a number belongs"


def _assembled(table: _Table, layout: Layout) -> PixelSet:
    """Join the blocks, now that the scale of the pixels and the place of the label are known."""
    ends = np.column_stack([_numbers(cells) for cells in table.ends])
    place = _label_place(ends, table.inner) if layout.label == "either" else layout.label
    before, after = int(place != "first"), int(place != "last")
    edges = [0] * before + [-1] * after
    for row, edge in np.argwhere(np.isnan(ends[:, edges]))[:1]:
        end = edges[edge]
        raise UserError(_no_number(table.lines[row], table.ends[end][row], layout.columns[end]))
    scale = pixel_range([*table.inner, ends[:, edges]])
    pixels = np.empty((len(ends), before + table.inner[0].shape[1] + after), np.uint8)
    pixels[:, edges] = as_pixels(ends[:, edges], scale)
    stop = len(ends)
    while table.inner:
        inner = table.inner.pop()
        pixels[stop - len(inner) : stop, before : pixels.shape[1] - after] = as_pixels(inner, scale)
        stop -= len(inner)
    doubtful = layout.doubtful_name(place)
    try:
        if place != "none":
            classes, labels = classify(table.ends[place == "last"])
            return PixelSet({"train": Examples(pixels, labels, classes)}, doubtful_column=doubtful)
    except UserError as error:
        if not doubtful:
            line = f"line {table.lines[error.row]} has " if isinstance(error, LabelError) else ""
            raise UserError(f"{line}{error}") from error
    return replace(unlabelled_set(pixels), doubtful_column=doubtful)


def _with_one_hot_labels(table: _Table) -> PixelSet:
    first, last = (_numbers(cells).astype("f2") for cells in table.ends)
    values, count = np.column_stack([first, np.concatenate(table.inner), last]), ONE_HOT_COLUMNS
    faults = []
    for pixels, labels in (
        (values[:, :-count], values[:, -count:]),
        (values[:, count:], values[:, :count]),
    ):
        is_one_hot = np.isin(labels, (0, 1)).all(axis=1) & (labels.sum(axis=1) == 1)
        if is_one_hot.all():
            return labelled_set({"train": (pixels, labels)})
        if is_one_hot.mean() > 0.5:
            faults += [f"line {table.lines[is_one_hot.argmin()]} does not mark exactly one label"]
    raise UserError(
        next(
            iter(faults),
            (
                f"has {values.shape[1]} columns, which is not a square image (784 pixels for 28x28) "
                "with or without a label"
            ),
        )
    )


def _numbers(cells: list[str]) -> Floats:
    """With NaN for anything else."""
    values = {cell: float(cell) if is_number(cell) else np.nan for cell in set(cells)}
    return np.array([values[cell] for cell in cells])


def _label_place(ends: Floats, inner: list[Any]) -> str:
    """A corner pixel is nearly always the same as the one beside it. A label is not."""
    beside = np.concatenate([block[:, [0, -1]] for block in inner])
    first, last = (~np.isclose(ends, beside, 2e-3, 1e-4)).mean(axis=0)
    if first >= 2 * last or last > 2 * first:
        return "first" if first >= last else "last"
    fits: Any = np.isnan(ends).mean(axis=0) > 0.5
    fits = fits if fits.any() else np.isin(ends, range(10)).all(axis=0)
    if fits[0] == fits[1]:
        raise UserError("could have its label first or last: add a header that names it 'label'")
    return "first" if fits[0] else "last"

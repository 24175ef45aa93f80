"""Data sets in CSV and its relatives, read a few thousand rows at a time."""

import gzip
import re
from collections.abc import Iterator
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
    as_labels,
    as_pixels,
    check_rows,
    pixel_range,
)
from nnapp.storage.datasets.table_layout import Layout, cells_of, is_blank, is_number, layout_of
from nnapp.training.examples import Examples

LONGEST_LINE = 130_000
ROWS_AT_ONCE = 200  # NumPy holds the interpreter lock while it parses, so the window has to wait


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
        parts: list[Any] = []
        ends, count, read = [], 0, 0
        for values, length in _chunks(chain(opening, lines), layout):
            count += len(values)
            check_rows(count, values.shape[1])
            ends.append(values[:, [0, 1, -2, -1]].astype(float))
            inner = values[:, 1:-1]  # their scale is not known yet, but 16 bits will hold them
            parts.append(inner if inner.dtype == np.uint8 else inner.clip(-6e4, 6e4).astype("f2"))
            read += length
            report(min(read / size, 1))
    return _assembled(parts, np.concatenate(ends), layout)


def _chunks(lines: Iterator[str], layout: Layout) -> Iterator[tuple[Any, int]]:
    """Some rows' numbers, and how many characters they took."""
    rows = (
        (number, line)
        for number, line in islice(enumerate(lines, 1), layout.first_line, None)
        if not is_blank(line) and line != layout.header
    )
    whole_numbers, width = True, 0
    while chunk := list(islice(rows, ROWS_AT_ONCE)):
        texts = [_with_decimal_points(line.replace("'", ""), layout.separator) for _, line in chunk]
        width = width or mode(_width(text, layout) for text in texts)
        parse = partial(np.loadtxt, texts, delimiter=layout.separator, usecols=layout.columns,
                        quotechar='"', comments=None, ndmin=2)  # fmt: skip
        try:
            values = parse(dtype=np.uint8) if whole_numbers else None
        except ValueError:
            values, whole_numbers = None, False
        try:
            values = parse(dtype=np.float32) if values is None else values
        except ValueError as error:
            raise UserError(_fault(chunk, layout)) from error
        if len(values) != len(chunk) or any(_width(text, layout) != width for text in texts):
            raise UserError(_fault(chunk, layout))
        yield values, sum(map(len, texts))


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


def _fault(chunk: list[tuple[int, str]], layout: Layout) -> str:
    needed = max(layout.columns) + 1
    rows = [(number, cells_of(line, layout.separator)) for number, line in chunk]
    for number, cells in rows:
        if len(cells) < needed:
            return f"line {number} has {len(cells)} values, and {needed} are needed"
        for column in layout.columns:
            if not is_number(cells[column]):
                found = repr(cells[column][:20]) if cells[column] else "nothing"
                return f"line {number} has {found} in column {column + 1}, where a number belongs"
    number = next((number for number, cells in rows if any(cells[needed:])), chunk[0][0])
    return f"line {number} does not have the same columns as the rest"


def _assembled(parts: list[Any], ends: Floats, layout: Layout) -> PixelSet:
    """Join the chunks, now that the scale of the pixels and the place of the label are known."""
    place = _label_place(ends) if layout.label == "either" else layout.label
    before, after = int(place != "first"), int(place != "last")
    edges = ends[:, [0] * before + [-1] * after]
    scale = pixel_range([*parts, edges])
    pixels = np.empty((len(ends), before + parts[0].shape[1] + after), np.uint8)
    pixels[:, [0] * before + [-1] * after] = as_pixels(edges, scale)
    stop = len(ends)
    while parts:
        inner = parts.pop()
        pixels[stop - len(inner) : stop, before : pixels.shape[1] - after] = as_pixels(inner, scale)
        stop -= len(inner)
    labels, doubtful = ends[:, 0 if place == "first" else -1], layout.doubtful_name(place)
    labelled = place != "none" and not (doubtful and not np.isin(labels, range(11)).all())
    examples = Examples(pixels, as_labels(labels if labelled else np.zeros(len(labels))))
    return PixelSet({"train": examples}, labelled, doubtful_column=doubtful)


def _label_place(ends: Floats) -> str:
    """A corner pixel is nearly always the same as the one beside it. A label is not."""
    first, last = (ends[:, 0] != ends[:, 1]).mean(), (ends[:, -1] != ends[:, -2]).mean()
    if first >= 2 * last or last > 2 * first:
        return "first" if first >= last else "last"
    fits = [bool(np.isin(ends[:, column], range(10)).all()) for column in (0, -1)]
    if fits[0] == fits[1]:
        raise UserError("could have its label first or last: add a header that names it 'label'")
    return "first" if fits[0] else "last"

"""Working out, from its first lines, how a table of pixels is laid out."""

import csv
import re
from dataclasses import dataclass
from itertools import pairwise

from nnapp.errors import UserError
from nnapp.storage.datasets.pixel_sets import is_square

_LABEL_NAME = re.compile(r"(true |class |digit )?(labels?|class|digit|target|y|number|category)")
_INDEX_NAME = re.compile(r"|#|(image ?|row ?)?(id|index)|row|no\.?|unnamed.*")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)


@dataclass(frozen=True)
class Layout:
    separator: str | None  # None is any run of spaces
    first_line: int  # of data, counting from 0
    header: str | None
    columns: list[int]  # the ones to read: pixels in order, with any label first or last
    label: str  # "first", "none", or "either" when only the values can tell first from last


def cells_of(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return [cell.strip('"') for cell in line.split()]
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip().strip("'") for cell in row]


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_blank(line: str) -> bool:
    """Comments count as blank. A spreadsheet's #N/A or #REF! at the start of a row does not."""
    is_comment = line.startswith("#") and not re.match(r"#[A-Z/0]+[!?]?[,;\t|]", line)
    return is_comment or not line.strip(' \t\r\n,;|"\x1a')


def layout_of(lines: list[str]) -> Layout:
    if "\0" in lines[0] + "".join(lines[1:2]):
        raise UserError("is not UTF-8 text: save it as CSV UTF-8")
    for number, line in enumerate(lines):
        # With decimal commas there are commas as well as the true separator, so they come last.
        separator = next((s for s in ";\t|" if line.count(s) >= 15), None)
        if separator is None and line.count(",") >= 15:
            spaced = line.split()
            separator = None if len(spaced) > 15 and all(map(is_number, spaced)) else ","
        cells = cells_of(line, separator)
        numbers = [cell for cell in cells if is_number(cell)]
        if len(numbers) < max(16, _filled(line, separator) / 2) or _is_numbering(numbers):
            continue
        named = (t for t in lines[:number][::-1] if _filled(t, separator) > len(numbers) / 2)
        header = next(named, None)
        names = cells_of(header.lstrip("# "), separator) if header else []
        firsts = [cells_of(text, separator)[0] for text in lines[number:] if not is_blank(text)]
        if is_square(len(numbers) - 2) and not names and _are_consecutive(firsts):
            names = ["row"]
        return Layout(separator, number, header, *_columns(cells, [n.lower() for n in names]))
    raise UserError("has no rows of pixels: each row needs a number for every pixel")


def _filled(line: str, separator: str | None) -> int:
    return sum(map(bool, cells_of(line, separator)))


def _is_numbering(numbers: list[str]) -> bool:
    """A header may simply number the columns."""
    return _are_consecutive(numbers[-15:-1])


def _are_consecutive(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and all(int(b) == int(a) + 1 for a, b in pairwise(cells))


def _columns(cells: list[str], names: list[str]) -> tuple[list[int], str]:
    if len(names) == len(cells) - 1:  # R writes no name above its row names
        names = ["", *names]
    named = dict(enumerate(re.sub(r"[\s_]+", " ", name) for name in names))
    filled = [n for n, cell in enumerate(cells) if cell or named.get(n)]
    span = range(filled[0], filled[-1] + 1)
    used = [n for n in span if n not in named or not _INDEX_NAME.fullmatch(named[n])]
    labels = [n for n in used if _LABEL_NAME.fullmatch(named.get(n, ""))]
    if len(labels) > 1:
        raise UserError(f"has two label columns, {named[labels[0]]!r} and {named[labels[1]]!r}")

    # Names such as pixel12 or 3x14 say which columns are pixels, and in what order.
    places = {n: [int(d) for d in re.findall(r"\d+", named.get(n, ""))] for n in used}
    pixels = sorted((n for n in used if places[n]), key=places.__getitem__)
    if is_square(len(pixels)):
        others = labels or [
            n for n in used if not places[n] and is_number("".join(cells[n : n + 1]))
        ]
        if len(others) > 1:
            raise UserError("has several columns beside its pixels: name the right one 'label'")
        return others + pixels, "first" if others else "none"
    rest = [n for n in used if n not in labels]
    if is_square(len(rest)):
        return labels + rest, "first" if labels else "none"
    if not labels and is_square(len(rest) - 1):
        return rest, "either"
    raise UserError(
        f"has {len(used)} columns, which is not a square image (784 pixels for 28x28) "
        "with or without a label"
    )

"""Working out, from its first lines, how a table of pixels is laid out."""

import csv
import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import multimode

from nnapp.errors import UserError
from nnapp.storage.datasets.pixel_sets import is_square

ONE_HOT_COLUMNS = 10
LABEL_NAME = re.compile(r"(true |class |digit )?(labels?|class|digit|target|y|number|category)")
_OTHER_LABEL_NAME = re.compile(r"letter|shape|symbol|char(acter)?|(class|label) ?name")
INDEX_NAME = re.compile(r"|#|(image ?|row ?)?(id|index)|row|no\.?|unnamed.*")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)


@dataclass(frozen=True)
class Layout:
    separator: str | None  # None is any run of spaces
    first_line: int  # of data, counting from 0
    header: str | None
    columns: list[int]  # the ones to read: pixels in order, with any label first or last
    label: str  # "first", "none", "one-hot", or "either" when only the values tell first from last
    names: list[str]  # of those columns, where the header gives them

    def doubtful_name(self, place: str) -> str:
        """The name of the column at that end, if it is neither a label's nor like the pixels'."""
        if place == "none":
            return ""
        name, beside = self.names[:2] if place == "first" else self.names[:-3:-1]
        like_a_pixel = re.sub(r"\d+", "", name) == re.sub(r"\d+", "", beside)
        is_label = LABEL_NAME.fullmatch(name) or _OTHER_LABEL_NAME.fullmatch(name)
        return "" if like_a_pixel or is_label else name


def cells_of(line: str, separator: str | None) -> list[str]:
    if separator is None:
        return [cell.strip('"') for cell in line.split()]
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip().strip("'") for cell in row]


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_blank(line: str) -> bool:
    """Comments count as blank. A spreadsheet's #N/A or #REF! at the start of a row does not."""
    is_comment = line.startswith("#") and not re.match(r"#[A-Z/0]*[!?]?[,;\t|]", line)
    return is_comment or not line.strip(' \t\r\n,;|"\x1a')


def layout_of(lines: list[str]) -> Layout:
    if "\0" in lines[0] + "".join(lines[1:2]):
        raise UserError("is not UTF-8 text: save it as CSV UTF-8")
    separators = {n: _separator(line) for n, line in enumerate(lines) if not is_blank(line)}
    rows = [n for n, separator in separators.items() if _is_row(lines[n], separator)]
    if not rows:
        raise UserError("has no rows of pixels: each row needs a number for every pixel")
    # The layout comes from a row of the usual length, so that an odd first row is the one blamed.
    widths = {n: len(cells_of(lines[n], separators[n])) for n in rows}
    usual = max(multimode(widths.values()), key=lambda w: is_square(w) or is_square(w - 1))
    typical = next(n for n in rows if widths[n] == usual)
    separator, first = separators[typical], rows[0]
    cells = cells_of(lines[typical], separator)
    numbers = sum(map(is_number, cells))
    above = [n for n in range(first) if _filled(lines[n], separator) > numbers / 2]
    header = lines[above[-1]] if above else None
    under_header = range(above[-1] + 1 if above else 0, first)
    first = next((n for n in under_header if _is_cut_short(lines[n], separator)), first)

    names = cells_of(header.lstrip("# "), separator) if header else []
    firsts = [cells_of(text, separator)[0] for text in lines[first:] if not is_blank(text)]
    if is_square(sum(map(bool, cells)) - 2) and not names and are_consecutive(firsts):
        names = ["row"]
    if len(names) == len(cells) - 1:  # R writes no name above its row names
        names = ["", *names]
    named = dict(enumerate(re.sub(r"[\s_]+", " ", name.lower()) for name in names))
    columns, label = _columns(cells, named)
    return Layout(separator, first, header, columns, label, [named.get(n, "") for n in columns])


def _separator(line: str) -> str | None:
    # With decimal commas there are commas as well as the true separator, so they come last.
    separator = next((s for s in ";\t|" if line.count(s) >= 15), None)
    if separator is None and line.count(",") >= 15:
        spaced = line.split()
        return None if len(spaced) > 15 and all(map(is_number, spaced)) else ","
    return separator


def _is_row(line: str, separator: str | None) -> bool:
    cells = [*filter(None, cells_of(line, separator))]
    numbers = [*filter(is_number, cells)]
    return len(numbers) >= max(16, len(cells) / 2) and not _is_numbering(numbers)


def _is_cut_short(line: str, separator: str | None) -> bool:
    """Whether it is the beginning of a row, and no title. A lone year may well be a title."""
    cells = [*filter(None, cells_of(line, separator))]
    return bool(cells) and all(map(is_number, cells)) and (len(cells) > 1 or len(cells[0]) == 1)


def _filled(line: str, separator: str | None) -> int:
    return sum(map(bool, cells_of(line, separator)))


def _is_numbering(numbers: list[str]) -> bool:
    """A header may simply number the columns."""
    return are_consecutive(numbers[-15:-1])


def are_consecutive(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and all(int(b) == int(a) + 1 for a, b in pairwise(cells))


def _columns(cells: list[str], named: dict[int, str]) -> tuple[list[int], str]:
    filled = [n for n, cell in enumerate(cells) if cell or named.get(n)]
    span = range(filled[0], filled[-1] + 1)
    used = [n for n in span if n not in named or not INDEX_NAME.fullmatch(named[n])]
    labels = [n for n in used if LABEL_NAME.fullmatch(named.get(n, ""))]
    labels = labels or [n for n in used if _OTHER_LABEL_NAME.fullmatch(named.get(n, ""))]
    if len(labels) > 1:
        raise UserError(f"has two label columns, {named[labels[0]]!r} and {named[labels[1]]!r}")

    # Names such as pixel12 or 3x14 say which columns are pixels, and in what order.
    places = {n: [int(d) for d in re.findall(r"\d+", named.get(n, ""))] for n in used}
    pixels = sorted((n for n in used if places[n]), key=places.__getitem__)
    if is_square(len(pixels)):
        beside = [n for n in used if not places[n]]
        numeric = [n for n in beside if is_number("".join(cells[n : n + 1]))]
        others = labels or numeric or beside * (len(beside) == 1)
        if len(others) > 1:
            raise UserError("has several columns beside its pixels: name the right one 'label'")
        return others + pixels, "first" if others else "none"
    rest = [n for n in used if n not in labels]
    if is_square(len(rest)):
        return labels + rest, "first" if labels else "none"
    if not labels and is_square(len(rest) - 1):
        return rest, "either"
    if not labels and is_square(len(rest) - ONE_HOT_COLUMNS):
        return rest, "one-hot"
    raise UserError(
        f"has {len(used)} columns, which is not a square image (784 pixels for 28x28) "
        "with or without a label"
    )

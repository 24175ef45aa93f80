"""Finding the writing in a picture. A blot is one connected patch of ink."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PIL import Image
from scipy import ndimage

from nnapp.errors import UserError
from nnapp.handwriting.grouping import characters
from nnapp.handwriting.ink import Box, Mark
from nnapp.handwriting.paper import FAINTEST, contrast_of, peak
from nnapp.handwriting.reading import Writing
from nnapp.handwriting.ruling import without_ruling
from nnapp.handwriting.thinning import centre_lines, line_width
from nnapp.learning.arrays import Floats, Integers, Mask

SMALLEST = 112  # a smaller picture is enlarged to this, so that its lines have some width
MOST_BLOTS = 10_000


@dataclass(frozen=True, eq=False)
class _Blot:
    number: int
    area: tuple[slice, slice]
    ink: Mask
    box: Box
    width: float  # of its lines

    @property
    def is_line(self) -> bool:
        return self.box.size > max(3.5 * self.width, 7)


def writing_in(picture: Image.Image) -> Writing:
    """Split an RGB picture into characters, placed in the picture's own pixels."""
    page = Box(0, 0, *picture.size)
    zoom = -(-SMALLEST // max(picture.size))
    if zoom > 1:
        picture = picture.resize(
            (picture.width * zoom, picture.height * zoom), Image.Resampling.BICUBIC
        )
    contrast = without_ruling(contrast_of(picture))
    numbers, blots = _blots(contrast)
    clutter = _clutter(blots, contrast.shape)
    if clutter:  # look again, as a dark desk may have outshone faint writing
        hidden = np.isin(np.arange(numbers.max() + 1), [blot.number for blot in clutter])[numbers]
        contrast = contrast * ~ndimage.maximum_filter(hidden, 5)
        numbers, blots = _blots(contrast)
        blots = sorted(set(blots) - set(_clutter(blots, contrast.shape)), key=lambda b: b.number)
    if not any(blot.box.size > 5 * zoom for blot in blots):
        return Writing(page=page)
    groups = characters([_outline(blot) for blot in blots])
    marks = [_mark(contrast, numbers, [blots[n] for n in group]) for group in groups]
    marks = [Mark(mark.points / zoom, mark.pen_width / zoom) for mark in _parted(marks)]
    return Writing.of_marks(marks, page)


def _blots(contrast: Floats) -> tuple[Integers, list[_Blot]]:
    """Faint ink counts only where it is joined to ink that is beyond doubt."""
    strongest = peak(contrast) if contrast.max() >= FAINTEST else 1.0
    numbers, count = ndimage.label(contrast > max(0.27 * strongest, FAINTEST / 2), np.ones((3, 3)))
    sure = np.bincount(numbers[contrast > max(0.42 * strongest, FAINTEST)], minlength=count + 1) > 2
    if sure.sum() > MOST_BLOTS:
        raise UserError(f"has over {MOST_BLOTS:,} separate marks, so it is not a page of digits")
    blots = []
    for number, area in enumerate(ndimage.find_objects(numbers), 1):
        if sure[number]:
            rows, columns = area
            ink = numbers[area] == number
            box = Box(columns.start, rows.start, columns.stop, rows.stop)
            blots.append(_Blot(number, (rows, columns), ink, box, line_width(np.pad(ink, 1))))
    return numbers, blots


def _clutter(blots: list[_Blot], shape: tuple[int, ...]) -> list[_Blot]:
    """The desk, the edge of the sheet, and frames around the writing."""
    height, width = shape

    def at_edge(box: Box) -> bool:
        return min(box.left, box.top, width - box.right, height - box.bottom) <= 1

    inner = [blot for blot in blots if blot.is_line and not at_edge(blot.box)]
    inner = sorted(inner, key=lambda blot: -blot.box.height)[: max(1, (len(inner) + 1) // 2)]
    if not inner:
        return []
    size = float(np.median([blot.box.size for blot in inner]))
    pen = float(np.median([blot.width for blot in inner]))
    middle = Box(width / 4, height / 4, 3 * width / 4, 3 * height / 4)

    def is_clutter(blot: _Blot) -> bool:
        box = blot.box
        if len(inner) >= 3 and box.height > 3.5 * size:
            return True
        if _enters(blot, middle):
            return len(inner) >= 2 and at_edge(box) and blot.width > 4 * pen
        if at_edge(box):
            sliver = min(box.width, box.height) < 0.03 * min(shape)
            return sliver or box.size > 1.8 * size or blot.width > 2.2 * pen or not blot.is_line
        return box.size > 3 * size and size > 0.03 * max(shape)

    return [blot for blot in blots if is_clutter(blot)]


def _enters(blot: _Blot, zone: Box) -> bool:
    left, top, right, bottom = (np.array(zone) - blot.box[:2] * 2).clip(0).astype(int)
    return bool(blot.ink[top:bottom, left:right].any())


def _outline(blot: _Blot) -> Mark:
    y, x = np.nonzero(blot.ink)
    return Mark(np.stack([x + blot.box.left, y + blot.box.top]).T.astype(float))


def _mark(contrast: Floats, numbers: Integers, blots: list[_Blot]) -> Mark:
    box = Box.around(np.array([blot.box for blot in blots]).reshape(-1, 2))
    area = np.s_[int(box.top) : int(box.bottom), int(box.left) : int(box.right)]
    patch = contrast[area] * np.isin(numbers[area], [blot.number for blot in blots])
    # Each mark is judged by its own darkness, and a line by the darkness of its own middle, so
    # that the light parts of a pencil stroke are kept and the blur beside a dark one is not.
    nearby = ndimage.maximum_filter(patch, 2 * round(max(blot.width for blot in blots)) + 1)
    return centre_lines(patch / np.maximum(nearby, 0.5 * peak(patch)), (box.left, box.top))


def _parted(marks: list[Mark]) -> list[Mark]:
    """Cut digits that touch. They show as a mark far wider than the others of its height."""
    if len(marks) < 3:
        return marks
    usual = float(np.median([max(m.box.width / (m.box.height or 1), 0.6) for m in marks]))
    height = float(np.median([mark.box.height for mark in marks]))
    parts = []
    for mark in marks:
        box, x = mark.box, mark.points[:, 0]
        digits = box.width / (usual * max(box.height, height) or 1)
        if digits < 1.75 or box.height < 0.7 * height:
            parts.append(mark)
            continue
        count = round(digits)
        counts, edges = np.histogram(x, 12 * count)
        cuts = [edges[n - 3 + counts[n - 3 : n + 3].argmin()] for n in range(12, 12 * count, 12)]
        for start, stop in pairwise([-np.inf, *(np.array(cuts) + np.diff(edges)[0] / 2), np.inf]):
            if (inside := (start <= x) & (x < stop)).any():
                parts.append(Mark(mark.points[inside], mark.pen_width))
    return parts

"""Finding the writing in a picture."""

from itertools import pairwise

import numpy as np
from PIL import Image
from scipy import ndimage

from nnapp.handwriting.grouping import characters
from nnapp.handwriting.ink import Box, Mark
from nnapp.handwriting.picture.blots import Blot, blots_in
from nnapp.handwriting.picture.clutter import clutter_among
from nnapp.handwriting.picture.paper import contrast_of, peak
from nnapp.handwriting.picture.ruling import without_ruling
from nnapp.handwriting.picture.thinning import centre_lines
from nnapp.handwriting.reading import Writing
from nnapp.network.arrays import Floats, Integers
from nnapp.progress import Report, reported, silent

SMALLEST = 112  # a smaller picture is enlarged to this, so that its lines have some width
MOST_DOTS = 6  # more are dirt


def writing_in(picture: Image.Image, report: Report = silent) -> Writing:
    """Split an RGB picture into characters, placed in the picture's own pixels."""
    page = Box(0, 0, *picture.size)
    zoom = -(-SMALLEST // max(picture.size))
    if zoom > 1:
        size = (picture.width * zoom, picture.height * zoom)
        picture = picture.resize(size, Image.Resampling.BICUBIC)
    contrast = without_ruling(contrast_of(picture))
    report(0)
    numbers, blots = blots_in(contrast)
    if _is_grainy(blots):  # pencil, chalk, or a scan in pure black and white
        contrast = ndimage.gaussian_filter(contrast, 0.8 * zoom + 0.2)
        numbers, blots = blots_in(contrast)
    if clutter := clutter_among(blots, page.right * zoom, page.bottom * zoom):
        # Look again: clutter may have outshone faint writing, or be a shadow with writing in it.
        contrast = contrast - _level_of(clutter, contrast)
        numbers, blots = blots_in(contrast.clip(0, out=contrast))
        clutter = clutter_among(blots, page.right * zoom, page.bottom * zoom)
        blots = sorted(set(blots) - set(clutter), key=lambda blot: blot.number)
    if not any(blot.box.size > 5 * zoom for blot in blots):
        return Writing(page=page)
    groups = characters([_outline(blot) for blot in blots], report)
    marks = [_mark(contrast, numbers, [blots[n] for n in g]) for g in reported(groups, report)]
    dots = [_mark(contrast, numbers, [blot]) for blot in _dots(blots, groups)]
    marks, dots = (
        [Mark(mark.points / zoom, mark.pen_width / zoom) for mark in some]
        for some in (_parted(marks), dots)
    )
    return Writing.of_marks(marks, page, marks + dots)


def _dots(blots: list[Blot], groups: list[list[int]]) -> list[Blot]:
    """The few blots that are no part of a digit, but may well be part of a symbol such as ÷."""
    used = {number for group in groups for number in group}
    pen = min((blots[number].width for number in used), default=0)
    dots = [blot for n, blot in enumerate(blots) if n not in used and blot.box.size >= pen]
    return dots if len(dots) <= MOST_DOTS else []


def _level_of(clutter: list[Blot], contrast: Floats) -> Floats:
    """A little more than each blot's usual contrast, wherever that blot is."""
    level = np.zeros_like(contrast)
    for blot in clutter:
        level[blot.area][blot.ink] = 1.2 * np.quantile(contrast[blot.area][blot.ink], 0.8)
    spread: Floats = ndimage.maximum_filter(level, 5)
    return spread


def _is_grainy(blots: list[Blot]) -> bool:
    sizes = np.array([blot.box.size for blot in blots])
    large = np.count_nonzero(sizes > np.sort(sizes)[-3:].mean() / 2) if blots else 0
    return bool(np.count_nonzero(sizes < 12) > 2 * large + 2)


def _outline(blot: Blot) -> Mark:
    y, x = np.nonzero(blot.ink)
    return Mark(np.stack([x + blot.box.left, y + blot.box.top]).T.astype(float))


def _mark(contrast: Floats, numbers: Integers, blots: list[Blot]) -> Mark:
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

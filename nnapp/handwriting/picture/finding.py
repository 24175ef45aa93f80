"""Finding the writing in a picture."""

import numpy as np
from PIL import Image
from scipy import ndimage

from nnapp.handwriting.ink import Mark
from nnapp.handwriting.picture.blots import Blot, blots_in
from nnapp.handwriting.picture.clutter import clutter_among
from nnapp.handwriting.picture.paper import contrast_of, peak
from nnapp.handwriting.picture.ruling import without_ruling
from nnapp.handwriting.picture.thinning import centre_lines
from nnapp.network.arrays import Floats
from nnapp.progress import Report, reported, silent

SMALLEST, LOWEST = (
    112,
    80,
)  # a shorter or lower picture is enlarged, so that its lines have some width
SPECK = 0.3  # of the square of the pen's width; a smaller blot is dirt


def ink_in(picture: Image.Image, report: Report = silent) -> list[Mark]:
    """A mark for each blot of writing in an RGB picture, placed in the picture's own pixels."""
    longer, shorter = max(picture.size), min(picture.size)
    zoom = max(-(-SMALLEST // longer), min(-(-LOWEST // shorter), 1000 // longer))
    if zoom > 1:
        picture = picture.resize(
            (picture.width * zoom, picture.height * zoom), Image.Resampling.BICUBIC
        )
    contrast = without_ruling(contrast_of(picture))
    report(0)
    marks = marks_in(contrast, zoom, report)
    marks = [mark for mark in marks if not _is_paper_edge(mark, picture.size)] or marks
    return [Mark(mark.points / zoom, mark.pen_width / zoom) for mark in marks]


def _is_paper_edge(mark: Mark, size: tuple[int, int]) -> bool:
    """Where a sliver of table shows beside the sheet, it hugs the border and runs into a corner."""
    gaps = np.minimum(mark.points, np.subtract(size, mark.points)) / min(size)  # across, and down
    return bool(gaps.min(axis=1).max() < 0.05 and gaps.max(axis=1).min() < 0.05)


def marks_in(contrast: Floats, zoom: int = 1, report: Report = silent) -> list[Mark]:
    height, width = contrast.shape
    blots = blots_in(contrast)
    if _is_grainy(blots):  # pencil, chalk, or a scan in pure black and white
        contrast = ndimage.gaussian_filter(contrast, 0.8 * zoom + 0.2)
        blots = blots_in(contrast)
    if clutter := clutter_among(blots, width, height):
        # Look again: clutter may have outshone faint writing, or be a shadow with writing in it.
        contrast = contrast - _level_of(clutter, contrast)
        blots = blots_in(contrast.clip(0, out=contrast))
        blots = sorted(
            set(blots) - set(clutter_among(blots, width, height)), key=lambda blot: blot.number
        )
    if not any(blot.box.size > 5 * zoom for blot in blots):
        return []
    largest = sorted(blots, key=lambda blot: -blot.box.height)[: 1 + len(blots) // 3]
    pen, tall = np.median([(blot.width, blot.box.height) for blot in largest], axis=0)
    blots = [blot for blot in blots if blot.ink.sum() >= SPECK * pen**2]
    return [_mark(contrast, blot, tall) for blot in reported(blots, report)]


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


def _mark(contrast: Floats, blot: Blot, usual_height: float) -> Mark:
    patch = contrast[blot.area] * blot.ink
    # Each mark is judged by its own darkness, and a line by the darkness of its own middle, so
    # that the light parts of a pencil stroke are kept and the blur beside a dark one is not.
    nearby = ndimage.maximum_filter(patch, 2 * round(blot.width) + 1)
    size = max(blot.box.height, blot.box.width / 8, 0.7 * min(usual_height, 4 * blot.box.size))
    return centre_lines(patch / np.maximum(nearby, 0.5 * peak(patch)), blot.box[:2], size)

"""Rubbing out the printed lines of ruled and squared paper."""

import numpy as np
from scipy import ndimage

from nnapp.handwriting.picture.paper import FAINTEST, peak
from nnapp.network.arrays import Floats, Integers

SLOPES = np.linspace(-0.25, 0.25, 201)
CLOSE_CROP = 150  # pixels high
TOLERANCE = 2  # pixels by which a printed line may stray from straight


def without_ruling(contrast: Floats) -> Floats:
    contrast = _without_level_lines(contrast)
    if len(contrast) >= CLOSE_CROP:  # or else a 1 may well run from the top to the bottom
        contrast = _without_level_lines(contrast.T).T
    return _without_underline(contrast)


def _without_underline(contrast: Floats) -> Floats:
    """A line that runs under nearly all of one row of writing, and may touch it or be broken."""
    rows, columns = (
        np.flatnonzero(contrast.max(axis=axis) > 0.3 * contrast.max()) for axis in (1, 0)
    )
    if not len(rows) or np.ptp(columns) < 1.5 * np.ptp(rows) or np.ptp(rows) < 20:
        return contrast
    inked = contrast[rows[0] : rows[-1], columns[0] : columns[-1] + 1] > 0.3 * contrast.max()
    rim = len(inked) // 8
    sides = (inked[:rim].any(axis=0), inked[:, :rim].any(axis=1), inked[:, -rim:].any(axis=1))
    if all(side.mean() > 0.85 for side in sides):
        return contrast  # it is the bottom of a box, which is known later by being whole
    area = np.s_[rows[0] + int(0.65 * np.ptp(rows)) : rows[-1] + 4, columns[0] : columns[-1] + 1]
    patch, thickness = contrast[area], 2 * (np.ptp(rows) // 50) + 3
    height, width = patch.shape

    def shear(slope: float, step: int = 1) -> Integers:
        across = np.arange(0, width, step) - width / 2
        return np.asarray(
            (np.arange(height)[:, None] + np.round(slope * across).astype(int)) % height
        )

    def line_levels(values: Floats, slope: float) -> Floats:
        step = 1 + width // 100
        return np.asarray(
            np.quantile(np.take_along_axis(values[:, ::step], shear(slope, step), 0), 0.08, axis=1)
        )

    thick = ndimage.maximum_filter1d(patch, thickness, axis=0)
    slope = max(SLOPES[80:121:2], key=lambda s: float(line_levels(thick, s).sum()))
    levels = line_levels(thick, slope)
    on_line = levels > max(0.1 * peak(contrast), float(levels.max()) / 2)
    if not 0 < on_line.sum() < 0.22 * np.ptp(rows) + thickness:
        return contrast
    level = np.take_along_axis(patch, shear(slope), 0)
    darkness = np.median(level[on_line].max(axis=0))
    rest = level * ((level > 1.5 * darkness) | ~on_line[:, None])
    # A digit that crosses the line stays whole.
    mended = ndimage.grey_closing(rest, (int(on_line.sum()) + 2, 1))
    result = contrast.copy()
    np.put_along_axis(result[area], shear(slope), np.minimum(level, mended), 0)
    return result


def _without_level_lines(contrast: Floats) -> Floats:
    height, width = contrast.shape
    step = 1 + width // 150
    columns = np.arange(0, width, step)
    marked = contrast[:, columns] > FAINTEST / 2
    if min(height, width) < 40 or not marked.any():
        return contrast
    slope, lines = _straightest(marked, columns)
    if not len(lines):
        return contrast

    # Shear the picture until the lines are level, and keep what runs on for a long way.
    rows = (np.arange(height)[:, None] + np.round(slope * np.arange(width)).astype(int)) % height
    level = np.take_along_axis((contrast * 255).astype(np.uint8), rows, 0)
    thick = ndimage.maximum_filter1d(level, 2 * TOLERANCE + 1, axis=0)
    bridged = ndimage.maximum_filter1d(thick, 5, axis=1)
    ruling = ndimage.grey_opening(bridged, (1, int(0.4 * width) | 1), mode="constant")
    darkness = float(np.median(ruling.max(axis=1)[lines % height])) / 255
    is_faint = FAINTEST / 2 < darkness < 0.6 * peak(contrast)
    if not is_faint and (len(lines) < 3 or min(height, width) < 150):
        return contrast  # as likely the bars of a digit that fills the picture
    rest = level * (level > 1.35 * ruling)
    # Where a digit crosses a line as dark as itself, the ink on either side shows that it did.
    gap = 2 * int(np.count_nonzero(ruling.max(axis=1) > darkness * 128) / len(lines) / 2) + 3
    mended = ndimage.grey_closing(ndimage.maximum_filter1d(rest, 3, axis=1), (gap, 1))
    result = np.empty_like(contrast)
    np.put_along_axis(result, rows, np.minimum(level, mended) * np.float32(1 / 255), 0)
    return result


def _straightest(marked: np.ndarray, columns: Integers) -> tuple[float, Integers]:
    """The slope at which the marks line up best, and the rows where thin lines then start."""
    height = len(marked)
    y, x = np.nonzero(marked)
    some = slice(None, None, 1 + len(y) // 8000)

    def starts(slope: float, chosen: slice) -> Integers:
        return np.asarray((y[chosen] - np.round(slope * columns[x[chosen]])) % height, int)

    slope = max(SLOPES, key=lambda s: np.square(np.bincount(starts(s, some))).sum())
    sheared = np.zeros_like(marked)
    sheared[starts(slope, slice(None)), x] = True
    sheared = ndimage.maximum_filter1d(sheared, 2 * TOLERANCE + 1, axis=0)
    # A line is unbroken over most of the picture. A row of digits has gaps.
    unbroken = ndimage.minimum_filter1d(sheared, max(len(columns) // 5, 1), axis=1, mode="nearest")
    covered = sheared.mean(axis=1)
    bands, _ = ndimage.label(covered > 0.55)
    is_line = (unbroken.mean(axis=1) > 0.5) & (covered > (0.9 if columns[-1] < 400 else 0.6))
    thin = 2 * TOLERANCE + 4 + 0.015 * max(height, columns[-1])
    found = [
        b for (b,) in ndimage.find_objects(bands) if len(bands[b]) <= thin and is_line[b].any()
    ]
    return float(slope), np.array([(band.start + band.stop) // 2 for band in found], int)

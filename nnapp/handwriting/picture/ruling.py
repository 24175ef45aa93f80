"""Rubbing out the printed lines of ruled and squared paper."""

import numpy as np
from scipy import ndimage

from nnapp.handwriting.picture.paper import FAINTEST, peak
from nnapp.network.arrays import Floats, Integers

SLOPES = np.linspace(-0.25, 0.25, 201)
TOLERANCE = 2  # pixels by which a printed line may stray from straight


def without_ruling(contrast: Floats) -> Floats:
    return _without_level_lines(_without_level_lines(contrast).T).T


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

"""Finding a sheet of paper that lies wholly within the picture, on something darker."""

import numpy as np
from scipy import ndimage

from nnapp.network.arrays import Mask, Pixels


def sheet_in(grey: Pixels) -> Mask | None:
    """Where the sheet is in a small copy of the picture, if there is one."""
    plain = ndimage.grey_closing(grey, 5)
    dark, bright = np.quantile(plain, [0.2, 0.995])
    if bright - dark < 40:
        return None
    regions, _ = ndimage.label(ndimage.binary_opening(plain > (dark + bright) / 2, iterations=3))
    areas = np.bincount(regions.ravel())[1:]
    if not len(areas) or areas.max() < grey.size / 100:
        return None
    bare = regions == areas.argmax() + 1
    sheet: Mask = ndimage.binary_fill_holes(bare)
    at_edge = sheet[[1, -2]].mean() + sheet[:, [1, -2]].mean()
    # Fat white writing can be as solid as a sheet, but is either no rectangle or a thin one.
    if at_edge > 0.5 or bare.sum() < 0.9 * sheet.sum() or not _is_oblong(sheet):
        return None
    inside: Mask = ndimage.binary_erosion(sheet, iterations=2)
    # With nothing written on it, it may only be the hole in a fat 8.
    return inside if inside.any() and np.ptp(grey[inside]) > 12 else None


def _is_oblong(region: Mask) -> bool:
    """Whether a region nearly fills the smallest rectangle around it, at any angle."""
    y, x = np.nonzero(region & ~ndimage.binary_erosion(region))
    angles = np.radians(np.arange(0, 90, 3))[:, None]
    lengths = np.ptp(x * np.cos(angles) + y * np.sin(angles), axis=1) + 1
    widths = np.ptp(y * np.cos(angles) - x * np.sin(angles), axis=1) + 1
    best = (lengths * widths).argmin()
    short, long = sorted((lengths[best], widths[best]))
    return bool(region.sum() > 0.83 * short * long and long < 3.5 * short)

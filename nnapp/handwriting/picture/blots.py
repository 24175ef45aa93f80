"""Blots: the connected patches of ink in a picture."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from nnapp.errors import UserError
from nnapp.handwriting.ink import Box
from nnapp.handwriting.picture.paper import FAINTEST, peak
from nnapp.handwriting.picture.thinning import line_width
from nnapp.network.arrays import Floats, Mask

MOST_BLOTS = 10_000


@dataclass(frozen=True, eq=False)
class Blot:
    number: int
    area: tuple[slice, slice]
    ink: Mask
    box: Box
    width: float  # of its lines

    @property
    def is_line(self) -> bool:
        return self.box.size > max(3.5 * self.width, 7)


def blots_in(contrast: Floats) -> list[Blot]:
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
            blots.append(Blot(number, (rows, columns), ink, box, line_width(np.pad(ink, 1))))
    return blots

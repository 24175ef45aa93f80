"""Finding the middle of the lines in a patch of a picture, so that any pen can be re-inked."""

from functools import cache

import numpy as np
from PIL import Image

from nnapp.handwriting.ink import Mark
from nnapp.network.arrays import Floats, Integers, Mask

WORKING_SIZE = 72


def centre_lines(patch: Floats, corner: tuple[float, float] = (0, 0), height: float = 0) -> Mark:
    """`patch` is ink from 0 to 1 with its top left at `corner` (x, y) of the picture.

    It is worked on at a scale that suits digits of that `height`, or else its own size.
    """
    rows, columns = len(patch), len(patch.T)
    scale = WORKING_SIZE / (height or max(rows, columns))
    size = (max(round(columns * scale), 1), max(round(rows * scale), 1))
    source = Image.fromarray(patch.astype(np.float32, copy=False))
    if scale >= 1:
        levels = np.asarray(source.resize(size, Image.Resampling.BICUBIC))
        ink = levels >= min(0.5, float(levels.max()))
    else:  # a hairline covers only a little of each larger pixel, and must not be lost
        solid = Image.fromarray((patch >= min(0.5, float(patch.max()))).astype(np.float32))
        cover = np.asarray(solid.resize(size, Image.Resampling.BOX))
        ink = cover >= min(0.5, 0.6 * scale, float(cover.max()))
    ink = np.pad(ink, 1)
    width = line_width(ink)
    # Peeling stops just short of a bare line, so a filled-in loop or a short flag keeps its shape.
    y, x = np.nonzero(_peeled(ink, round(0.4 * width)))
    points = (np.stack([x, y]).T - 0.5) * np.divide((columns, rows), size) + corner
    return Mark(points, width / scale)


def line_width(ink: Mask) -> float:
    """A long line's area is its width times half of its outline."""
    steps = np.count_nonzero(ink[1:] != ink[:-1]) + np.count_nonzero(ink[:, 1:] != ink[:, :-1])
    outline = (steps or 1) * np.pi / 4  # a staircase is longer than the slope it follows
    return float(2 * np.count_nonzero(ink) / outline)


def _peeled(ink: Mask, rounds: int) -> Mask:
    """Guo and Hall's thinning: strip edge pixels that neither end a line nor hold it together."""
    ink, stride = ink.copy(), ink.shape[1]
    cells = ink.reshape(-1)
    # Clockwise from the pixel above.
    around: Integers = np.array([-1, -1, 0, 1, 1, 1, 0, -1]) * stride + [0, 1, 1, 1, 0, -1, -1, -1]
    alive = np.flatnonzero(cells)
    for turn in range(2 * rounds):
        neighbours = np.packbits(cells[alive[:, None] + around].ravel(), bitorder="little")
        spare = _spare(turn % 2)[neighbours]
        cells[alive[spare]] = False
        alive = alive[~spare]
    return ink


@cache
def _spare(turn: int) -> Mask:
    """For each of the 256 patterns of neighbours, whether the pixel in the middle can go."""
    bits = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0, bitorder="little") > 0
    sides, corners = bits[0::2], bits[1::2]
    next_sides = np.roll(sides, -1, axis=0)
    runs = (~sides & (corners | next_sides)).sum(axis=0)
    pairs = np.minimum((sides | corners).sum(axis=0), (corners | next_sides).sum(axis=0))
    # The two turns peel from opposite sides, which keeps the line in the middle.
    a, b, c, d = np.roll(bits, 4 * turn, axis=0)[[0, 1, 3, 2]]
    spare: Mask = (runs == 1) & (pairs >= 2) & (pairs <= 3) & ~((a | b | ~c) & d)
    return spare

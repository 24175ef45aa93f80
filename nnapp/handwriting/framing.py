"""Presenting a mark the way MNIST presents its digits."""

from dataclasses import dataclass
from math import hypot

import numpy as np

from nnapp.handwriting.ink import Box, Mark
from nnapp.network.arrays import Floats, Integers, Pixels

SIDE = 28
FIT = 20  # the digit's longer side, in pixels
LINE_WIDTH = 2.4
MASS_CENTRE = 14.5  # the middle of pixel 14
FINE = 4  # ink is laid on a grid this much finer, and then averaged


@dataclass(frozen=True)
class Steps:
    """Which steps to take. They are only ever left out to show why they matter."""

    scale: bool = True
    line_width: bool = True
    centre: bool = True


ALL_STEPS = Steps()


def framed(
    mark: Mark, page: Box | None = None, steps: Steps = ALL_STEPS, line_width: float = LINE_WIDTH
) -> Floats:
    """The 28x28 image of a mark, from 0 (paper) to 1 (ink). `page` is what it was written on."""
    box = mark.box
    page = page or box
    page_scale = SIDE / (page.size or 1)
    scale = (FIT - line_width) / box.size if steps.scale and box.size else page_scale
    if not steps.line_width and mark.pen_width:
        line_width = min(mark.pen_width * scale, SIDE / 2)

    radius = round(max(line_width * FINE, 1), 1) / 2
    margin = int(radius)
    x, y = ((mark.points.T - [[box.left], [box.top]]) * (scale * FINE) + margin + 0.5).astype(int)
    path = np.zeros((y.max() + margin + 1, x.max() + margin + 1), np.uint8)
    path[y, x] = 1
    ink = _inked(path, radius)

    if steps.centre:
        corner = [MASS_CENTRE * FINE - _middle(ink.sum(axis=axis)) for axis in (1, 0)]
    else:  # where it lies on the page, nudged in if it would fall off the edge
        place = (np.subtract(box.centre, page.centre)[::-1] * page_scale + SIDE / 2) * FINE
        room = np.maximum(SIDE * FINE - np.array(ink.shape), 0)
        corner = list(np.clip(place - np.array(ink.shape) / 2, 0, room))
    rows, columns = (_pooling(round(c), n) for c, n in zip(corner, ink.shape, strict=True))
    image: Floats = rows @ ink.astype(np.float32) @ columns.T
    return image


def centred(images: Floats) -> Floats:
    """Square images of any size, each with its centre of mass in the middle of a 28x28 frame."""
    places = np.arange(images.shape[1])
    total = np.maximum(images.sum(axis=(1, 2)), 1e-9)
    moves = []
    for axis in (2, 1):
        shift = np.rint(MASS_CENTRE - 0.5 - images.sum(axis=axis) @ places / total)
        moves.append((places + shift[:, None, None] == np.arange(SIDE)[:, None]).astype(np.float32))
    moved: Floats = moves[0] @ images @ moves[1].transpose(0, 2, 1)
    return moved


def stages(mark: Mark, page: Box, steps: Steps) -> list[Floats]:
    """The mark as it lies on the page, and then as each further step finds it."""
    taken = (steps.scale, steps.line_width, steps.centre)
    return [framed(mark, page, Steps(*taken[:n], *[False] * (3 - n))) for n in range(3)]


def _inked(path: Pixels, radius: float) -> Pixels:
    """Press a round pen tip on every cell of the path, one row of the tip at a time."""
    ink, widened, reach = np.zeros_like(path), path.copy(), 0
    for row in range(int(radius), -1, -1):
        while hypot(reach + 1, row) <= radius:
            reach += 1
            widened[:, reach:] |= path[:, :-reach]
            widened[:, :-reach] |= path[:, reach:]
        ink[row:] |= widened[: len(ink) - row]
        ink[: len(ink) - row] |= widened[row:]
    return ink


def _middle(mass: Integers) -> float:
    return float(mass @ (np.arange(len(mass)) + 0.5) / mass.sum())


def _pooling(start: int, cells: int) -> Floats:
    """A matrix that averages fine cells into pixels, when the first cell is placed at `start`."""
    pixel = (start + np.arange(cells)) // FINE
    pooling: Floats = (pixel == np.arange(SIDE)[:, None]) * np.float32(1 / FINE)
    return pooling

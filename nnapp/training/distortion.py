"""Fresh variations on the training digits: turned, slanted, stretched, moved and gently bent."""

from dataclasses import replace
from functools import cache, partial
from math import isqrt

import numpy as np

from nnapp.network.arrays import Floats, Pixels
from nnapp.network.kernels.cores import even_slices, in_parallel
from nnapp.training.examples import PER_LEVEL, Examples

# Working out a warp costs far more than applying it, so this many digits share each one.
SHARING = 16
WARPS_A_TASK = 16

# Standard deviations at strength 1. Lengths are in half-widths of the image.
TURN, SLANT, STRETCH, SHIFT, BEND = 0.12, 0.12, 0.08, 0.045, 0.07
BEND_GRID = 5


def distort(pixels: Pixels, strength: float, rng: np.random.Generator, out: Floats) -> None:
    """Write a warped copy of each row of `pixels` to `out`, scaled to 0..1."""
    from scipy.sparse import csr_array  # slow to import, and most runs never distort

    count, area = pixels.shape
    side, warps = isqrt(area), -(-count // SHARING)
    moves = _random_moves(warps, strength, rng)
    if count % SHARING:
        pixels = np.resize(pixels, (warps * SHARING, area))
    # Digit i gets warp i % warps, so that neighbours in a batch get different ones.
    grouped = pixels.reshape(SHARING, warps, area)
    warped = out.reshape(grouped.shape) if count == len(pixels) else np.empty(grouped.shape, "f4")

    def apply(some: slice) -> None:
        sources = grouped[:, some].reshape(SHARING, -1).T.astype(np.float32, order="C")
        size = len(sources)
        shares, columns = _interpolation(moves[some], side)
        starts = np.arange(0, 4 * size + 1, 4, dtype=np.int32)
        result = csr_array((shares, columns, starts), (size, size)) @ sources
        warped[:, some] = result.T.reshape(SHARING, -1, area)

    in_parallel([partial(apply, some) for some in even_slices(warps, -(-warps // WARPS_A_TASK))])
    if count < len(pixels):
        out[:] = warped.reshape(-1, area)[:count]


def distorted(digits: Examples, strength: float, rng: np.random.Generator) -> Examples:
    images = np.empty(digits.pixels.shape, np.float32)
    distort(digits.pixels, strength, rng, images)
    return replace(digits, pixels=Examples.of_images(images).pixels)


def _random_moves(warps: int, strength: float, rng: np.random.Generator) -> Floats:
    """For each warp and each of x and y, how much of each of `_patterns` to add."""
    moves = rng.standard_normal((warps, 2, 3 + BEND_GRID**2), np.float32)
    turn, slant = TURN * moves[:, 1, 0], SLANT * moves[:, 0, 1]
    moves[:, 0, 0] *= 1.5 * STRETCH  # hands differ more in width than in height
    moves[:, 1, 1] *= STRETCH
    moves[:, 0, 1], moves[:, 1, 0] = slant - turn, turn
    moves[:, :, 2] *= SHIFT
    moves[:, :, 3:] *= BEND
    return moves * np.float32(strength)


@cache
def _patterns(side: int) -> Floats:
    """The ways a pixel can move, one a row: with x, with y, all alike, and with each bump."""
    line = np.linspace(-1, 1, side)
    y, x = np.meshgrid(line, line, indexing="ij")
    centres = np.linspace(-0.7, 0.7, BEND_GRID)
    bumps = np.array(
        [np.exp(-((x - cx) ** 2 + (y - cy) ** 2) / 0.14) for cx in centres for cy in centres]
    )
    patterns = np.concatenate([[x, y, np.ones_like(x)], bumps]).reshape(-1, side * side)
    return np.asarray(patterns * (side - 1) / 2, np.float32)


def _interpolation(moves: Floats, side: int) -> tuple[Floats, np.typing.NDArray[np.int32]]:
    """For each new pixel, the shares and numbers of the four old pixels around its source."""
    grid = np.indices((side, side), np.float32).reshape(2, -1)[::-1]
    source = (grid + moves @ _patterns(side)).clip(0, side - 1.001)
    corner = np.floor(source)
    right, down = (source - corner).transpose(1, 0, 2)
    left, down, up = 1 - right, down * PER_LEVEL, (1 - down) * PER_LEVEL
    first = (corner[:, 1] * side + corner[:, 0]).astype(np.int32)
    first += side * side * np.arange(len(moves), dtype=np.int32)[:, None]
    shares = np.stack([left * up, right * up, left * down, right * down], axis=-1)
    columns = np.stack([first, first + 1, first + side, first + side + 1], axis=-1)
    return shares.ravel(), columns.ravel()

"""What the splitter is shown of a run of pieces: its shape, its place in the line, its neighbours."""

from functools import cache

import numpy as np

from nnapp.handwriting.cutting import Piece
from nnapp.network.arrays import Floats, Integers, Pixels

SIDE = 31  # all the views are packed into one square
SHAPE = 20  # the run, enlarged to fill a frame
ROWS, OWN_COLUMNS, COLUMNS = 14, 14, 22  # the run and its neighbours, at the scale of the line
FINE, CELLS = 2, 14  # ink is laid on a finer grid, with so many cells to the line's height
LEVELS = 7  # each measurement is written as a row of pixels that fills up


def views_of(pieces: list[Piece], runs: Integers) -> Pixels:
    """A row of SIDE * SIDE pixels for each run."""
    ink = np.concatenate([piece.points for piece in pieces]).astype(np.float32)
    edges = np.cumsum([0] + [len(piece.points) for piece in pieces])
    first, lengths = edges[runs[:, 0]], edges[runs[:, 1]] - edges[runs[:, 0]]
    starts, run = lengths.cumsum() - lengths, np.repeat(np.arange(len(runs)), lengths)
    index = np.arange(len(run)) + (first - starts)[run]
    x, y = ink[:, 0][index], ink[:, 1][index]
    left, top = np.minimum.reduceat(x, starts), np.minimum.reduceat(y, starts)
    right, bottom = np.maximum.reduceat(x, starts), np.maximum.reduceat(y, starts)
    across, down = (left + right) / 2, (top + bottom) / 2

    zoom = ((SHAPE - 2) * FINE / np.maximum(np.maximum(right - left, bottom - top), 0.3))[run]
    shape = np.zeros((len(runs), SHAPE * FINE, SHAPE * FINE), np.float32)
    shape[
        run,
        ((y - down[run]) * zoom + SHAPE).astype(int),
        ((x - across[run]) * zoom + SHAPE).astype(int),
    ] = 1

    origin, wide = ink[:, 0].min(), COLUMNS * FINE
    rows = (ink[:, 1] * CELLS + ROWS).clip(0, ROWS * FINE - 1).astype(int)
    columns, offsets = (
        ((ink[:, 0] - origin) * CELLS).astype(int) + wide // 2,
        ((across - origin) * CELLS).astype(int),
    )
    line = np.zeros((ROWS * FINE, columns.max() + wide), np.float32)
    line[rows, columns] = 1
    own = np.zeros((len(runs), ROWS * FINE, wide), np.float32)
    own[run, rows[index], (columns[index] - offsets[run]).clip(0, wide - 1)] = 1
    others = (line[:, offsets[:, None] + np.arange(wide)].swapaxes(0, 1) - own).clip(0)
    margin = (COLUMNS - OWN_COLUMNS) // 2

    sizes = np.stack(
        [np.sqrt((right - left) / 2), np.sqrt((bottom - top) / 2), top / 2 + 0.5, bottom / 2 + 0.5],
        axis=1,
    )
    filled = np.concatenate([sizes, _facts(pieces, runs)], axis=1)[..., None] * LEVELS - np.arange(
        LEVELS
    )
    parts = (
        _softened(shape),
        _softened(own)[..., margin:-margin],
        _softened(others),
        filled,
        np.full(len(runs), bool(pieces[0].mark.strokes)),
    )
    packed = np.concatenate(
        [part.reshape(len(runs), -1) for part in parts], axis=1, dtype=np.float32
    )
    return np.asarray(packed.clip(0, 1) * 255, np.uint8)


def _facts(pieces: list[Piece], runs: Integers) -> Floats:
    """Whether it begins or ends at a cut, how many marks it has, and how much lies outside it."""
    facts = []
    for start, stop in runs.tolist():
        own = pieces[start:stop]
        firsts = {piece.mark: piece for piece in reversed(own)}.values()
        lasts = {piece.mark: piece for piece in own}.values()
        facts.append((
            any(piece.number for piece in firsts), any(piece.number + 1 < piece.count for piece in lasts),
            len(firsts) / LEVELS, (len(pieces) - len(own)) / LEVELS,
        ))  # fmt: skip
    return np.array(facts, np.float32)


def _softened(grids: Floats) -> Floats:
    count, rows, columns = grids.shape
    narrowed = (grids.reshape(-1, columns) @ _blur(columns).T).reshape(count, rows, -1)
    return np.asarray(_blur(rows) @ narrowed)


@cache
def _blur(cells: int) -> Floats:
    distances = np.arange(cells) + 0.5 - FINE * (np.arange(cells // FINE)[:, None] + 0.5)
    return np.asarray(0.62 * (1 - np.abs(distances) / 2.4).clip(0), np.float32)

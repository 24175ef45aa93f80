"""Cutting a line's ink generously into pieces. Any few neighbours may make one character."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nnapp.handwriting.ink import Mark, combined
from nnapp.handwriting.lines import Line
from nnapp.network.arrays import Floats, Integers, Mask

# Lengths are in heights of the line.
NARROW, FLAT = 0.62, 0.38  # a mark that is narrower or flatter than this is never cut
SLICE, LEAST_CUT = 1 / 14, 3  # ink is counted in slices, and cuts are more than so many apart
RIM = 0.7  # slices beyond a cut that a piece keeps, since digits that touch share ink
WIDEST_RUN = 2.1
MOST_IN_A_RUN = 8
CROWD = 9  # more marks than this for each height of a line's length are a scribble
MOST_POINTS = 300  # of a piece, that are looked at
SLANTS = np.linspace(-0.3, 0.8, 12)


@dataclass(frozen=True, eq=False)
class Piece:
    mark: Mark
    part: Mask | None  # which of the mark's points, if not all
    points: Floats  # levelled
    place: float
    number: int = 0  # among the pieces of its mark
    count: int = 1


def pieces_of(line: Line) -> list[Piece]:
    """From left to right."""
    marks, length = line.marks, float(np.ptp(line.course[0])) / line.height
    if len(marks) > CROWD * (length + 1):
        whole = combined(marks)
        return [Piece(whole, None, _thinned(line.levelled(whole.points)), 0)]
    levelled = [line.levelled(mark.points) for mark in marks]
    slant = _slant(np.concatenate(levelled))
    pieces = [
        p
        for mark, points in zip(marks, levelled, strict=True)
        for p in _cut(mark, points, slant, line)
    ]
    return sorted(pieces, key=lambda piece: piece.place)


def runs_among(pieces: list[Piece]) -> Integers:
    """The start and stop of each run of pieces that is narrow enough to be a character."""
    spans = [(float(piece.points[:, 0].min()), float(piece.points[:, 0].max())) for piece in pieces]
    runs = []
    for start, (left, right) in enumerate(spans):
        runs.append((start, start + 1))
        for stop in range(start + 2, min(start + MOST_IN_A_RUN, len(pieces)) + 1):
            left, right = min(left, spans[stop - 1][0]), max(right, spans[stop - 1][1])
            if right - left > WIDEST_RUN:
                break
            runs.append((start, stop))
    if len(pieces) > MOST_IN_A_RUN and np.ptp(spans) <= WIDEST_RUN:
        runs.append((0, len(pieces)))  # it may all be one broken character
    return np.array(runs)


def joined(pieces: list[Piece]) -> Mark:
    """A mark whose every piece is here comes back as it was."""
    marks = []
    for mark in dict.fromkeys(piece.mark for piece in pieces):
        own = [piece for piece in pieces if piece.mark is mark]
        parts = [piece.part for piece in own if piece.part is not None]
        is_whole = len(own) == own[0].count
        marks.append(mark if is_whole else Mark(mark.points[np.any(parts, axis=0)], mark.pen_width))
    return combined(marks)


def _slant(points: Floats) -> float:
    """The lean at which the ink stacks up most sharply."""
    x, y = points[:: 1 + len(points) // 600].T
    slices = ((x + SLANTS[:, None] * y) / (2 * SLICE)).astype(int)
    slices -= slices.min()
    width = int(slices.max()) + 1
    counts = np.bincount(
        (slices + width * np.arange(len(SLANTS))[:, None]).ravel(), minlength=width * len(SLANTS)
    )
    return float(SLANTS[(counts.reshape(-1, width) ** 2).sum(axis=1).argmax()])


def _cut(mark: Mark, points: Floats, slant: float, line: Line) -> list[Piece]:
    along = points[:, 0] + 0.8 * slant * points[:, 1]
    left, right = float(along.min()), float(along.max())
    is_flat = mark.box.height < FLAT * line.height
    if is_flat or right - left < NARROW:
        # A 5's cap may run on over the next digit, so a flat mark is placed by its beginning.
        place = min(left + 0.25, (left + right) / 2) if is_flat else float(along.mean())
        return [Piece(mark, None, _thinned(points), place)]
    slices = (along - left) / SLICE
    edges = [-np.inf, *_cuts(slices.astype(int), points[:, 1]), np.inf]
    parts = [
        (low, high) for low, high in pairwise(edges) if ((low <= slices) & (slices < high)).any()
    ]
    pieces = []
    for number, (low, high) in enumerate(parts):
        inside = (low <= slices) & (slices < high)
        with_rim = (low - RIM <= slices) & (slices < high + RIM)
        pieces.append(
            Piece(
                mark,
                with_rim,
                _thinned(points[inside]),
                float(along[inside].mean()),
                number,
                len(parts),
            )
        )
    return pieces


def _cuts(slices: Integers, y: Floats) -> list[float]:
    """Where the ink's outline is pinched, as between two 0s that touch, and then where it is thin."""
    counts = np.bincount(slices)
    top, bottom = np.full(len(counts), y.max()), np.full(len(counts), y.min())
    np.minimum.at(top, slices, y)
    np.maximum.at(bottom, slices, y)
    free, cuts = np.ones(len(counts), bool), []
    free[:LEAST_CUT] = free[-LEAST_CUT:] = False
    for profile in ((bottom - top).clip(0), counts):
        smooth = np.convolve(profile, (1, 3, 1), "same")
        for least in np.argsort(smooth, kind="stable").tolist():
            if free[least] and smooth[least] <= min(smooth[least - 1], smooth[least + 1]):
                cuts.append(least + 0.5)
                free[max(least - LEAST_CUT, 0) : least + LEAST_CUT + 1] = False
    return sorted(cuts)


def _thinned(points: Floats) -> Floats:
    return points[:: 1 + len(points) // MOST_POINTS]

"""Sorting ink into lines of writing, which may slope and wander."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from nnapp.handwriting.ink import Mark
from nnapp.network.arrays import Floats, Integers

MOST_STACKED = 300  # marks; only a page has more, and there each digit is one blot
# How far from a line's middle other ink may be and still belong to it, in heights of the line.
TALL_REACH, SMALL_REACH, END_REACH = 1.05, 1.45, 2.5


@dataclass(eq=False)
class Line:
    height: float  # of its usual digit
    course: Floats  # the x and then the y of some points along its middle
    marks: list[Mark] = field(default_factory=list)

    def levelled(self, points: Floats) -> Floats:
        """In heights of the line: along it, and down from its middle."""
        x, y = points.T
        along, down = x - self.course[0, 0], y - np.interp(x, *self.course)
        return np.stack([along / self.height, down / self.height], axis=1)


def lines_of(marks: Sequence[Mark]) -> list[Line]:
    """From the top. A small mark that is far from every line is stray, and is left out."""
    if not marks:
        return []
    own = np.array([mark.box for mark in marks])
    stack = _stacks(own)
    boxes = (
        np.array([_around(own[stack == n]) for n in range(stack.max() + 1)])
        if stack.max() + 1 < len(own)
        else own
    )
    heights, centres = boxes[:, 3] - boxes[:, 1], (boxes[:, :2] + boxes[:, 2:]) / 2
    usual = max(_usual(heights), float((boxes[:, 2] - boxes[:, 0]).max()) / 20) or 1.0
    tall = np.flatnonzero(heights >= min(0.42 * usual, heights.max()))
    lines: list[Line] = []
    line_of = np.full(len(boxes), -1)
    for chain in sorted(
        _chains(centres[tall], heights[tall]), key=lambda c: -heights[tall[c]].sum()
    ):
        members = tall[chain]
        line_of[members] = _nearest(lines, centres[members], TALL_REACH)
        if (line_of[members] < 0).any():
            line_of[members] = len(lines)
            lines.append(_line_through(boxes[members], usual))
    small = np.flatnonzero(line_of < 0)
    line_of[small] = _nearest(lines, centres[small], SMALL_REACH)
    for mark, number in zip(marks, line_of[stack].tolist(), strict=True):
        if number >= 0:
            lines[number].marks.append(mark)
    slope = _slope(centres[tall, 0], centres[tall, 1], heights[tall]) if len(lines) > 1 else 0
    return sorted(lines, key=lambda line: float((line.course[1] - slope * line.course[0]).mean()))


def _usual(heights: Floats) -> float:
    """The median, with tall marks counting for more, so that specks cannot outvote digits."""
    ordered = np.sort(heights)
    weights = (ordered**2).cumsum()
    return float(ordered[np.searchsorted(weights, weights[-1] / 2)])


def _around(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _stacks(boxes: Floats) -> Integers:
    """A number for each mark, shared by those that stand on one another, as an 8's rings may."""
    numbers: Integers = np.arange(len(boxes))
    if not 1 < len(boxes) <= MOST_STACKED:
        return numbers
    left, top, right, bottom = boxes.T
    usual, widths = _usual(bottom - top), right - left
    shared = np.minimum.outer(right, right) - np.maximum.outer(left, left)
    apart = np.maximum.outer(top, top) - np.minimum.outer(bottom, bottom)
    are_many, sizes = (
        np.count_nonzero(bottom - top > usual / 2) > 3,
        np.maximum(widths, bottom - top),
    )
    joined = (shared >= np.minimum.outer(widths, widths) / 3) & (
        apart <= (0.15 if are_many else 0.3) * usual
    )
    joined &= np.minimum.outer(sizes, sizes) > 0.3 * usual  # a dot or a comma stands by itself
    if are_many:  # then none is much taller than the rest
        joined &= np.maximum.outer(bottom, bottom) - np.minimum.outer(top, top) < 1.5 * usual
    np.fill_diagonal(joined, True)
    while ((lowest := np.where(joined, numbers, len(boxes)).min(axis=1)) != numbers).any():
        numbers = lowest
    return np.unique(numbers, return_inverse=True)[1]


def _chains(centres: Floats, heights: Floats) -> list[list[int]]:
    """From left to right, each mark joins the chain that is running at its level."""
    if len(centres) == 1:
        return [[0]]
    x, y = centres.T
    heights = np.maximum(heights, 0.7 * np.median(heights) or 1)
    level = y - _slope(x, y, heights) * x
    chains: list[list[int]] = []
    ends = np.empty((len(x), 2))  # the level and height at which each is running
    for number in np.argsort(x).tolist():
        own = (level[number], heights[number])
        levels, sizes = ends[: len(chains)].T
        off = np.abs(levels - own[0]) / np.maximum(sizes, own[1])
        if chains and off.min() < 0.68:
            chains[nearest := int(off.argmin())].append(number)
            ends[nearest] = (ends[nearest] + own) / 2
        else:
            ends[len(chains)] = own
            chains.append([number])
    return chains


def _slope(x: Floats, y: Floats, heights: Floats) -> float:
    """The usual slope from a mark to its nearest neighbour on the right."""
    some = slice(None, None, 1 + len(x) // 300)
    across, down, size = x - x[some, None], y - y[some, None], heights[some, None]
    is_beside = (across > 0.2 * size) & (np.abs(down) < np.minimum(0.6 * across, 0.7 * size))
    nearest = np.where(is_beside, across + 2 * np.abs(down), np.inf).argmin(axis=1)
    rows = np.flatnonzero(is_beside.any(axis=1))
    slopes = down[rows, nearest[rows]] / across[rows, nearest[rows]]
    return float(np.median(slopes)) if len(slopes) >= 3 else 0.0


def _line_through(boxes: Floats, usual: float) -> Line:
    heights, (x, y) = boxes[:, 3] - boxes[:, 1], ((boxes[:, :2] + boxes[:, 2:]) / 2).T
    height = max(float(np.quantile(heights[heights >= 0.42 * _usual(heights)], 0.45)), 0.4 * usual)
    places = np.linspace(boxes[:, 0].min(), boxes[:, 2].max() + height / 100, min(len(x) + 1, 50))
    near = ((places[:, None] - x) / height) ** 2 / 6
    weights = np.exp(near.min(axis=1, keepdims=True) - near) * (
        np.minimum(heights / height, height / (heights + 1e-9)) ** 3 + 1e-9
    )
    return Line(height, np.stack([places, weights @ y / weights.sum(axis=1)]))


def _nearest(lines: list[Line], points: Floats, reach: float) -> Integers:
    """For each point, the number of the line that it is on, or -1."""
    numbers, least = np.full(len(points), -1), np.full(len(points), reach)
    for number, line in enumerate(lines if len(points) else []):
        along, down = line.levelled(points).T
        length = (line.course[0, -1] - line.course[0, 0]) / line.height
        is_nearer = (np.abs(down) < least) & (along > -END_REACH) & (along < length + END_REACH)
        numbers[is_nearer], least[is_nearer] = number, np.abs(down[is_nearer])
    return numbers

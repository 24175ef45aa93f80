"""Putting characters in reading order: lines, which may slope, and the spaces between numbers."""

from collections.abc import Sequence

import numpy as np

from nnapp.handwriting.ink import Box


def reading_order(boxes: Sequence[Box]) -> list[tuple[int, str]]:
    """Each box's number, in order, with what comes before it: nothing, a space or a new line."""
    order: list[tuple[int, str]] = []
    for line in _lines(boxes):
        separators = ["\n" if order else "", *_spaces([boxes[number] for number in line])]
        order += list(zip(line, separators, strict=True))
    return order


def _lines(boxes: Sequence[Box]) -> list[list[int]]:
    if len(boxes) < 2:
        return [[0]] if boxes else []
    x, y = np.array([box.centre for box in boxes]).T
    heights = np.array([box.height for box in boxes])
    heights = np.maximum(heights, 0.7 * np.median(heights))
    level = y - _slope(x, y, heights) * x
    lines: list[list[int]] = []
    ends = np.empty((len(boxes), 2))  # the level and height at which each line is running
    for number in np.argsort(x).tolist():
        own = (level[number], heights[number])
        levels, sizes = ends[: len(lines)].T
        off = np.abs(levels - own[0]) / np.maximum(sizes, own[1])
        if lines and off.min() < 0.68:
            line = int(off.argmin())
            lines[line].append(number)
            ends[line] = (ends[line] + own) / 2
        else:
            ends[len(lines)] = own
            lines.append([number])
    return sorted(lines, key=lambda line: float(level[line].mean()))


def _slope(x: np.ndarray, y: np.ndarray, heights: np.ndarray) -> float:
    """The usual slope from a character to its nearest neighbour on the right."""
    slopes = []
    for number in range(0, len(x), 1 + len(x) // 300):
        across, down = x - x[number], y - y[number]
        beside = np.flatnonzero((across > 0.2 * heights[number]) & (np.abs(down) < 0.6 * across))
        if len(beside):
            nearest = beside[np.argmin(across[beside] + 2 * np.abs(down[beside]))]
            if abs(down[nearest]) < 0.7 * heights[number]:
                slopes.append(down[nearest] / across[nearest])
    return float(np.median(slopes)) if len(slopes) >= 2 else 0.0


def _spaces(line: list[Box]) -> list[str]:
    """A gap is a space if it is very wide, or wide and far more than the line's other gaps."""
    height = float(np.median([box.height for box in line])) or max(box.size for box in line) or 1
    # A 1 is narrow, and is given the room of a wider digit.
    reaches = np.array([max(box.width / height, 0.45) / 2 for box in line])
    gaps = np.diff([box.centre[0] for box in line]) / height - reaches[1:] - reaches[:-1]
    usual = float(np.quantile(gaps, 0.4, method="lower")) if len(gaps) else 0.0
    return [" " if gap > min(1.6, max(0.7, 2 * usual + 0.35)) else "" for gap in gaps]

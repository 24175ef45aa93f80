"""Deciding which pieces of ink (strokes, or blots in a picture) make one character.

Only shape and position count. Every distance is measured in heights of the characters concerned,
so the size of the writing does not matter.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nnapp.handwriting.ink import Box, Mark
from nnapp.network.arrays import Floats
from nnapp.progress import Report, reported, silent

SPECK = 0.13  # ink smaller than this share of a character is stray, unless it is very near one
CROWD = 8  # more pieces than this in one place are a scribble
MOST_FOR_CROWDS = 2000  # only a picture has more pieces, and its blots cannot lie on each other


@dataclass
class _Group:
    members: list[int]
    box: Box
    sketch: Floats
    first_height: float  # of the piece that it grew from

    def absorb(self, other: "_Group") -> None:
        self.members += other.members
        self.box = self.box.joined(other.box)
        self.sketch = np.concatenate([self.sketch, other.sketch])
        if len(self.sketch) > 512:
            self.sketch = self.sketch[::2]


def characters(pieces: Sequence[Mark], report: Report = silent) -> list[list[int]]:
    """For each character, the numbers of its pieces. Stray dots belong to none."""
    if not pieces:
        return []
    usual = _usual_size([piece.box.size for piece in pieces])
    groups = [
        _Group([number], piece.box, piece.sketch, piece.box.height)
        for number, piece in enumerate(pieces)
        if piece.box.size >= 0.05 * usual and not piece.is_dot
    ]
    groups = _with_scribbles_joined(groups)
    # On a page of many characters, none is much taller than the rest.
    tallest = 1.6 * usual if sum(g.box.size > usual / 2 for g in groups) > 3 else np.inf
    # Close pieces join first, so that a loose one is judged against a whole character.
    for sure in (True, False, False):
        groups = _merged(groups, sure, tallest, report)
    if not groups:
        return [[0]]  # nothing but dots
    usual = _usual_size([group.box.size for group in groups])
    return [sorted(group.members) for group in groups if group.box.size >= 2 * SPECK * usual]


def _usual_size(sizes: list[float]) -> float:
    """The median, with large pieces counting for more, so that specks cannot outvote digits."""
    ordered = np.sort(sizes)
    weight = ordered**2
    return float(ordered[np.searchsorted(weight.cumsum(), weight.sum() / 2)])


def _with_scribbles_joined(groups: list[_Group]) -> list[_Group]:
    """Where many pieces lie on top of each other, there is no sense in comparing them by pairs."""
    if not CROWD < len(groups) <= MOST_FOR_CROWDS:
        return groups
    left, top, right, bottom = np.array([group.box for group in groups]).T
    touching = (left[:, None] <= right) & (top[:, None] <= bottom)
    touching &= touching.T
    crowded = touching.sum(axis=1) > CROWD
    joined = [group for group, taken in zip(groups, crowded, strict=True) if not taken]
    while crowded.any():
        heap = touching[crowded.argmax()] & crowded
        while (grown := touching[heap].any(axis=0) & crowded).sum() > heap.sum():
            heap = grown
        first, *others = (groups[number] for number in np.flatnonzero(heap))
        for other in others:
            first.absorb(other)
        joined.append(first)
        crowded &= ~heap
    return joined


def _merged(groups: list[_Group], sure: bool, tallest: float, report: Report) -> list[_Group]:
    """Tallest first, each group joins the one that it fits best, or else stands alone."""
    standing: list[_Group] = []
    boxes = np.empty((len(groups), 4))
    for group in reported(sorted(groups, key=lambda g: (-g.box.height, g.box)), report):
        left, top, right, bottom = boxes[: len(standing)].T
        box = group.box
        gap = np.maximum(np.maximum(left - box.right, box.left - right),
                         np.maximum(top - box.bottom, box.top - bottom))  # fmt: skip
        near = np.flatnonzero(gap <= 0.5 * np.maximum(bottom - top, box.size))
        near = near[np.argsort(gap[near])[:4]]
        fits = [(_misfit(standing[n], group, sure, tallest), n) for n in near]
        misfit, number = min(fits, default=(np.inf, 0))
        if misfit <= 1:
            standing[number].absorb(group)
        else:
            number = len(standing)
            standing.append(group)
        boxes[number] = standing[number].box
    return standing


def _misfit(tall: _Group, other: _Group, sure: bool, tallest: float) -> float:
    """The distance between two groups, as a share of the most at which they would be one."""
    whole = tall.box.joined(other.box)
    if (
        len(tall.members) > CROWD
        and whole.size < 1.1 * tall.box.size
        and whole.width < 1.1 * tall.box.width
    ):
        return 0.0
    if whole.height > max(tallest, 1.4 * tall.first_height):
        return np.inf
    height = max(whole.height, 0.5 * whole.width)
    reach = _reach(tall, other, whole, height)
    if sure:
        reach = min(reach, 0.06)
    if not reach:
        return np.inf
    (ax, ay), (bx, by) = tall.sketch.T, other.sketch.T
    nearest = np.sqrt(((ax[:, None] - bx) ** 2 + (ay[:, None] - by) ** 2).min())
    return float(nearest / height / reach)


def _reach(tall: _Group, other: _Group, whole: Box, height: float) -> float:
    """How far apart, in heights, two groups so placed may be and still be one character."""
    a, b = tall.box, other.box
    across = (min(a.right, b.right) - max(a.left, b.left)) / height  # below 0, a gap
    down = (min(a.bottom, b.bottom) - max(a.top, b.top)) / height
    shared = (across + 0.05) / (min(a.width, b.width) / height + 0.05)  # of the narrower one
    wide = whole.width / height

    if b.size < SPECK * 2 * height:  # a tick or a crumb
        return 0.25 if shared > 0.5 and b.size > SPECK * height else 0.15
    if b.height < 0.38 * height and b.width > 1.2 * b.height:  # a bar: a cap, a foot or a cross
        if shared > 0.3:
            return 0.33
        is_cap = b.centre[1] < whole.top + 0.3 * height and b.centre[0] > a.centre[0]
        return 0.35 if is_cap else 0.11
    if down < 0.15:  # one above the other: the halves of an 8, or two lines of writing
        return 0.13 if shared > 0.3 or wide < 0.9 else 0.04

    left, right = sorted((tall, other), key=lambda group: group.box.centre[0])
    hangs = (right.box.bottom - left.box.bottom) / height  # how far the left ends above the right
    if _is_stem(right) and hangs > 0.2 and left.box.top < right.box.top + 0.3 * height:
        if wide < 1.25 and not _is_stem(left):  # the arm of a 4, or the loop of a 9
            return 0.26 if hangs > 0.27 else 0.1
        if left.box.height < 0.65 * height and wide < 0.9:  # the flag of a 1
            return 0.13
    low_start = right.box.top > left.box.top + 0.22 * height
    if _is_stem(right) and low_start and hangs > 0.08 and wide < 1 and not _is_stem(left):
        return 0.22  # a 4 whose stem begins halfway down
    if _is_stem(left) and _is_stem(right) and _lean(right) - _lean(left) > 0.4:
        return 0.2  # they meet at the top, like a 1 with a long flag
    if b.height < 0.55 * height:
        return 0.3 if shared > 0.6 else 0.12 if wide < 1.3 else 0.05
    # Side by side and both tall: two digits, unless they are well and truly tangled.
    if shared > 0.65:
        return 0.07 if _is_stem(tall) and _is_stem(other) else 0.13
    if _is_stem(left) and not _is_stem(right) and wide < 1.05:
        return 0.1  # the upright of a K, an R or an H, which would otherwise be read as a 1
    if _is_stem(tall) or _is_stem(other):
        return 0.05 if wide < 1.05 else 0.03 if shared > 0.4 else 0.0
    return 0.05 if wide < 0.9 or (shared > 0.4 and wide < 1.25) else 0.0


def _lean(group: _Group) -> float:
    """How far the best straight line through the ink goes right for each step down."""
    x, y = (group.sketch - group.sketch.mean(axis=0)).T
    return float(x @ y / (y @ y or 1))


def _is_stem(group: _Group) -> bool:
    """Whether the ink keeps close to one straight line, upright or leaning."""
    (x, y), lean = group.sketch.T, _lean(group)
    return bool(abs(lean) < 1.1 and np.std(x - lean * y) < 0.065 * group.box.height)

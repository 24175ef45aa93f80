"""Ink as points. Coordinates are in the writer's own units, with y growing downward."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from nnapp.network.arrays import Floats

POINTS_ACROSS = 100  # how finely a stroke is followed, over its own size
MOST_POINTS = 30_000


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Floats) -> "Box":
        x, y = points.T
        return cls(float(x.min()), float(y.min()), float(x.max()), float(y.max()))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def size(self) -> float:
        return max(self.right - self.left, self.bottom - self.top)

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def joined(self, other: "Box") -> "Box":
        return Box(min(self.left, other.left), min(self.top, other.top),
                   max(self.right, other.right), max(self.bottom, other.bottom))  # fmt: skip


@dataclass(frozen=True, eq=False)
class Mark:
    """Some ink, as close-set points along the middle of its lines."""

    points: Floats  # shape (count, 2)
    pen_width: float = 0.0  # 0 if unknown
    strokes: tuple[Floats, ...] = ()  # as drawn; none for a picture, or for part of a stroke

    @cached_property
    def box(self) -> Box:
        return Box.around(self.points)

    @property
    def is_dot(self) -> bool:
        return self.box.size <= 0.7 * self.pen_width


def traced(stroke: Floats, pen_width: float = 0.0) -> Mark:
    """Follow a stroke in even steps, which leaves no trace of how fast it was drawn."""
    x, y = stroke.T
    along = np.concatenate([[0.0], np.hypot(np.diff(x), np.diff(y)).cumsum()])
    box = Box.around(stroke)
    size = max(box.height, box.width / 3)  # a wide stroke may be several digits
    count = min(int(along[-1] / size * POINTS_ACROSS), MOST_POINTS) if size else 0
    steps = np.linspace(0, along[-1], count + 1)
    points = np.stack([np.interp(steps, along, x), np.interp(steps, along, y)]).T
    return Mark(points, pen_width, (stroke,))


def combined(marks: Sequence[Mark]) -> Mark:
    if len(marks) == 1:
        return marks[0]
    points = np.concatenate([mark.points.T for mark in marks], axis=1).T
    are_whole = all(mark.strokes for mark in marks)
    return Mark(points, marks[0].pen_width, tuple(s for m in marks for s in m.strokes if are_whole))


def strokes_along(mark: Mark) -> tuple[Floats, ...]:
    """Its own strokes or, for ink from a picture, ones that go over the same lines."""
    if mark.strokes:
        return mark.strokes
    cell = (mark.box.size or 1) / 32
    unvisited = {(round(x / cell), round(y / cell)): (x, y) for x, y in mark.points.tolist()}
    strokes = []
    while unvisited:
        trail = [unvisited.popitem()]
        stroke = [trail[0][1]]
        while trail:  # on to a new neighbour if there is one, and otherwise back the way it came
            (x, y), _ = trail[-1]
            near = (p for p in product((x, x - 1, x + 1), (y, y - 1, y + 1)) if p in unvisited)
            if step := next(near, None):
                trail.append((step, unvisited.pop(step)))
            else:
                trail.pop()
            stroke += [point for _, point in trail[-1:]]
        strokes.append(np.array(stroke))
    return tuple(strokes)

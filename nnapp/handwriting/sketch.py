"""The strokes on the canvas. A change gives a new sketch, so an old one can be brought back."""

from dataclasses import dataclass

import numpy as np

from nnapp.handwriting.ink import Mark, traced

PAGE = 1000.0  # the canvas's shorter side, in the sketch's own units
PEN_WIDTH = 30.0
MOST_STROKES = 2_000

Point = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Sketch:
    pieces: tuple[Mark, ...] = ()  # one for each stroke

    def with_stroke_at(self, point: Point) -> "Sketch":
        return Sketch((*self.pieces[1 - MOST_STROKES :], traced(np.array([point]), PEN_WIDTH)))

    def extended_to(self, point: Point) -> "Sketch":
        *earlier, last = self.pieces
        return Sketch((*earlier, traced(np.vstack([last.strokes[0], point]), PEN_WIDTH)))

    def erased_along(self, start: Point, end: Point) -> "Sketch":
        """Without the strokes that the eraser passes over."""
        way = np.subtract(end, start)

        def is_missed(piece: Mark) -> bool:
            offsets = piece.points - start
            along = (offsets @ way / (way @ way or 1)).clip(0, 1)
            return bool(np.hypot(*(offsets - along[:, None] * way).T).min() > 1.5 * PEN_WIDTH)

        return Sketch(tuple(filter(is_missed, self.pieces)))

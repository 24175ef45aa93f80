"""The strokes on the canvas, with undo."""

import numpy as np

from nnapp.handwriting.ink import Mark, traced

PAGE = 1000.0  # the canvas's shorter side, in the sketch's own units
PEN_WIDTH = 24.0
MOST_STROKES = 2_000


class Sketch:
    def __init__(self) -> None:
        self.pieces: tuple[Mark, ...] = ()  # one for each stroke
        self._undone: list[tuple[Mark, ...]] = []
        self._done: list[tuple[Mark, ...]] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def begin(self, x: float, y: float) -> None:
        kept = self.pieces[1 - MOST_STROKES :]
        self._become((*kept, traced(np.array([[x, y]]), PEN_WIDTH)))

    def extend(self, x: float, y: float) -> None:
        *earlier, last = self.pieces
        self.pieces = (*earlier, traced(np.vstack([last.strokes[0], [x, y]]), PEN_WIDTH))

    def erase_along(self, start: tuple[float, float], end: tuple[float, float]) -> bool:
        """Remove the strokes that the eraser passes over, and say whether there were any."""
        way = np.subtract(end, start)

        def is_missed(piece: Mark) -> bool:
            offsets = piece.points - start
            along = (offsets @ way / (way @ way or 1)).clip(0, 1)
            return bool(np.hypot(*(offsets - along[:, None] * way).T).min() > 1.5 * PEN_WIDTH)

        kept = tuple(filter(is_missed, self.pieces))
        erased = len(kept) < len(self.pieces)
        if erased:
            self._become(kept)
        return erased

    def clear(self) -> None:
        if self.pieces:
            self._become(())

    def undo(self) -> None:
        if self._done:
            self._undone.append(self.pieces)
            self.pieces = self._done.pop()

    def redo(self) -> None:
        if self._undone:
            self._done.append(self.pieces)
            self.pieces = self._undone.pop()

    def _become(self, pieces: tuple[Mark, ...]) -> None:
        self._done = [*self._done[-500:], self.pieces]
        self.pieces, self._undone = pieces, []

"""The strokes on the canvas, with undo."""

import numpy as np

from nnapp.handwriting.ink import Mark, traced
from nnapp.storage import limits

PAGE = 1000.0  # the canvas's shorter side, in the sketch's own units
PEN_WIDTH = 24.0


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
        kept = self.pieces[1 - limits.STROKES_IN_A_DRAWING :]
        self._become((*kept, traced(np.array([[x, y]]), PEN_WIDTH)))

    def extend(self, x: float, y: float) -> None:
        *earlier, last = self.pieces
        self.pieces = (*earlier, traced(np.vstack([last.strokes[0], [x, y]]), PEN_WIDTH))

    def erase_at(self, x: float, y: float) -> bool:
        """Remove the topmost stroke under the point, if there is one."""
        for piece in reversed(self.pieces):
            if np.hypot(*(piece.points - (x, y)).T).min() < 1.5 * PEN_WIDTH:
                self._become(tuple(other for other in self.pieces if other is not piece))
                return True
        return False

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

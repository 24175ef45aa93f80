"""Where each neuron of a network goes in a picture of all of them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil, sqrt

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from nnapp.explain.tracing import INPUT
from nnapp.network.arrays import Integers
from nnapp.network.network import Network
from nnapp.network.shapes import Shape

MOST_CIRCLES = 32  # a larger layer is drawn as a block of tiles


@dataclass(frozen=True)
class Grid:
    area: QRectF
    columns: int
    count: int
    cells: Integers | None = None  # of each neuron, where a layer's maps are laid side by side

    @property
    def rows(self) -> int:
        return ceil((self.count if self.cells is None else self.cells.max() + 1) / self.columns)

    @cached_property
    def pitch(self) -> float:
        return self.area.width() / self.columns

    @cached_property
    def _row_pitch(self) -> float:
        return self.area.height() / self.rows

    @cached_property
    def _corner(self) -> tuple[float, float]:
        return self.area.left(), self.area.top()

    def centre(self, number: int) -> QPointF:
        cell = number if self.cells is None else int(self.cells[number])
        (row, column), (left, top) = divmod(cell, self.columns), self._corner
        return QPointF(left + (column + 0.5) * self.pitch, top + (row + 0.5) * self._row_pitch)

    def number_at(self, point: QPointF) -> int | None:
        if not self.area.adjusted(-6, 0, 6, 0).contains(point):
            return None
        column = min(max(int((point.x() - self.area.left()) / self.pitch), 0), self.columns - 1)
        row = int((point.y() - self.area.top()) / self.area.height() * self.rows)
        if self.cells is None:
            return min(row * self.columns + column, self.count - 1)
        rows, columns = np.divmod(self.cells, self.columns)
        return int(np.hypot(rows - row, columns - column).argmin())


def laid_out(network: Network, room: QRectF, line: int) -> dict[int, Grid]:
    """Blocks get the width that they need, and the gaps share the rest."""
    counts = network.sizes[1:]
    blocks = sum(count > MOST_CIRCLES for count in counts)
    side = min(room.width() * (0.2 if blocks > 1 else 0.3), room.height() * 0.6)
    shapes = [(side, side, network.side)]
    mosaics = {}
    for layer, count in enumerate(counts):
        shape, widest = (
            network.shapes[layer + 1],
            room.width() * min(0.2, 0.5 / (blocks or 1)),
        )
        if shape.rows > 1 and count > MOST_CIRCLES:
            columns, mosaics[layer] = mosaic(shape, ceil(sqrt(shape.maps * widest / room.height())))
            rows = int(mosaics[layer].max()) // columns + 1
            pitch = min(widest / columns, room.height() / rows)
            shapes.append((pitch * columns, pitch * rows, columns))
        elif count <= MOST_CIRCLES:
            diameter = min(room.height() / count, 2.4 * line, room.width() / len(counts) / 2)
            shapes.append((diameter, min(room.height(), 1.7 * diameter * count), 1))
        else:
            widest = room.width() * min(0.2, 0.36 / blocks)
            columns = ceil(sqrt(count * widest / room.height()))
            rows = ceil(count / columns)
            pitch = min(widest / columns, room.height() / rows, 1.6 * line)
            shapes.append((pitch * columns, pitch * rows, columns))
    gap = (room.width() - sum(shape[0] for shape in shapes)) / len(counts)
    grids, left = {}, room.left()
    for layer, (width, height, columns) in enumerate(shapes, INPUT):
        area = QRectF(left, room.center().y() - height / 2, width, height)
        grids[layer] = Grid(
            area, columns, counts[layer] if layer >= 0 else columns**2, mosaics.get(layer)
        )
        left += width + gap
    return grids


@lru_cache(maxsize=64)
def mosaic(shape: Shape, across: int) -> tuple[int, Integers]:
    """Maps laid side by side with a gap: the width in cells, and the cell of each neuron."""
    width = across * (shape.columns + 1) - 1
    maps, rows, columns = np.indices(shape).reshape(3, -1)
    top, left = maps // across * (shape.rows + 1), maps % across * (shape.columns + 1)
    return width, (top + rows) * width + left + columns

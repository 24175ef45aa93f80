"""How a layer's neurons are laid out."""

from typing import NamedTuple


class Shape(NamedTuple):
    """Neurons are counted along each row of each map. A dense layer's maps are single neurons."""

    maps: int
    rows: int = 1
    columns: int = 1

    @property
    def size(self) -> int:
        return self.maps * self.rows * self.columns

    def scanned(self, maps: int, window: int, stride: int, padding: int = 0) -> "Shape":
        """One neuron for each place where a square window fits."""
        rows, columns = ((n + 2 * padding - window) // stride + 1 for n in self[1:])
        return Shape(maps, max(rows, 0), max(columns, 0))

    def __str__(self) -> str:
        return str(self.maps) if self.size == self.maps else "×".join(map(str, self))

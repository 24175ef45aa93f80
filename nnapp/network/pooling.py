"""A layer that shrinks each map, by keeping the largest or the mean of each small window.

It has no weights. The largest in a window is the largest of its columns' largest, and so with the
mean, so the work is done down the rows and then along the columns.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import DTypeLike

from nnapp.network.activations import ACTIVATIONS
from nnapp.network.arrays import Floats
from nnapp.network.kernels.memory import aligned
from nnapp.network.passes import LayerPass
from nnapp.network.shapes import Shape


class Largest:
    def apply(self, candidates: list[Floats], a: Floats) -> None:
        np.maximum(candidates[0], candidates[1], out=a)
        for candidate in candidates[2:]:
            np.maximum(a, candidate, out=a)

    def share_out(self, candidates: list[Floats], a: Floats, error: Floats) -> list[Floats]:
        """All of the error goes to the winner, or in a tie to the first."""
        shares = []
        for candidate in candidates[:-1]:
            shares.append(error * (candidate == a))
            error = error - shares[-1]
        return [*shares, error]


class Mean:
    def apply(self, candidates: list[Floats], a: Floats) -> None:
        np.divide(sum(candidates[1:], candidates[0]), len(candidates), a)

    def share_out(self, candidates: list[Floats], a: Floats, error: Floats) -> list[Floats]:
        return [error / len(candidates)] * len(candidates)


POOLINGS: dict[str, Largest | Mean] = {"max": Largest(), "average": Mean()}


@dataclass(frozen=True, eq=False)
class Pooling:
    kind: str = "max"
    size: int = 2
    stride: int = 2
    activation: ClassVar[str] = "identity"

    def shape_after(self, before: Shape) -> Shape:
        return before.scanned(before.maps, self.size, self.stride)

    def new_pass(self, before: Shape, examples: int, dtype: DTypeLike) -> "PoolingPass":
        return PoolingPass(self, before, examples, dtype)


class PoolingPass(LayerPass):
    def __init__(self, layer: Pooling, before: Shape, examples: int, dtype: DTypeLike) -> None:
        after = layer.shape_after(before)
        super().__init__(before.size, after.size, examples, dtype)
        self.f, self.z = ACTIVATIONS[layer.activation], self.a
        self._layer, self._pool, self._before = layer, POOLINGS[layer.kind], (*before, examples)
        self._maps = self.a.reshape(*after, examples)
        halfway = (before.maps, after.rows, before.columns, examples)
        self._rows_pooled, self._rows_error = aligned(halfway, dtype), aligned(halfway, dtype)

    def forward(self, a_prev: Floats) -> Floats:
        self.a_prev = a_prev
        self._pool.apply(self._windows(a_prev[1:].reshape(self._before), 1), self._rows_pooled)
        self._pool.apply(self._windows(self._rows_pooled, 2), self._maps)
        return self.one_and_a

    def input_error(self) -> Floats:
        maps, to = self.a_prev[1:].reshape(self._before), self.dC_da_prev.reshape(self._before)
        delta = self.delta.reshape(self._maps.shape)
        self._carry_back(self._rows_pooled, self._maps, delta, self._rows_error, 2)
        self._carry_back(maps, self._rows_pooled, self._rows_error, to, 1)
        return self.dC_da_prev

    def _carry_back(self, maps: Floats, a: Floats, error: Floats, to: Floats, axis: int) -> None:
        shares = self._pool.share_out(self._windows(maps, axis), a, error)
        to.fill(0)
        for place, share in zip(self._windows(to, axis), shares, strict=True):
            place += share

    def _windows(self, maps: Floats, axis: int) -> list[Floats]:
        """Along one axis: the first cell of every window, then the second, and so on."""
        size, stride, skipped = self._layer.size, self._layer.stride, (slice(None),) * axis
        span = maps.shape[axis] - size + 1
        return [maps[*skipped, start : start + span : stride] for start in range(size)]

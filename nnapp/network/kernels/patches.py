"""The patches that a convolution sees, unrolled with little copying.

Each row of the image is unrolled once, into a slab. The patches for one row of the output are then
`size` slabs that lie side by side in memory, so they make a matrix with no more copying.
"""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from nnapp.network.arrays import Floats
from nnapp.network.kernels.memory import aligned
from nnapp.network.shapes import Shape


class Patches:
    def __init__(self, shape: Shape, size: int, stride: int, padding: int, like: Floats) -> None:
        """`like` is any array with a column for each example."""
        examples, dtype = like.shape[1], like.dtype
        _, rows, columns = shape.scanned(1, size, stride, padding)
        padded = (shape.maps, shape.rows + 2 * padding, shape.columns + 2 * padding, examples)
        self._size, self._stride, self._rows = size, stride, rows
        self._inside = np.s_[:, padding : padding + shape.rows, padding : padding + shape.columns]
        self._image, self._image_error = aligned(padded, dtype), aligned(padded, dtype)

        # A slab has a row for each map and each column of the filter.
        slabs = ((rows - 1) * stride + size, shape.maps, size, columns, examples)
        by_map, by_row, by_column, by_example = self._image.strides
        steps = (by_row, by_map, by_column, by_column * stride, by_example)
        self._unrolled = as_strided(self._image, slabs, steps)
        self._unrolled_error = as_strided(self._image_error, slabs, steps)
        self._slabs, self._slab_errors = aligned(slabs, dtype), aligned(slabs, dtype)

        width, flat = columns * examples, self._slabs.strides
        self._matrices = as_strided(
            self._slabs,
            (rows, size * shape.maps * size, width),
            (flat[0] * stride, flat[2], flat[4]),
        )
        self._share = aligned((rows, shape.maps * size, width), dtype)
        self._ones = np.ones(rows * width, dtype)

    def pad_with(self, blank: float) -> None:
        self._image.fill(blank)

    def cut_from(self, a: Floats) -> None:
        inside = self._image[self._inside]
        inside[...] = a.reshape(inside.shape)
        self._slabs[...] = self._unrolled

    def multiply(self, weights: Floats, z: Floats) -> None:
        """z = weights @ patches"""
        np.matmul(weights, self._matrices, self._by_row(z))

    def total(self, delta: Floats) -> Floats:
        """delta.sum(axis=1)"""
        return np.asarray(delta @ self._ones)

    def weighted_total(self, delta: Floats) -> Floats:
        """delta @ patches.T"""
        totals: Floats = (self._matrices @ self._by_row(delta).swapaxes(1, 2)).sum(axis=0)
        return totals.T

    def paste(self, weights: Floats, delta: Floats, error: Floats) -> None:
        """Add each column of weights.T @ delta to the place in `error` that its patch was cut from."""
        slabs = self._slab_errors.reshape(len(self._slabs), *self._share.shape[1:])
        slabs.fill(0)
        by_row, each = self._by_row(delta), slabs.shape[1]
        for row in range(self._size):
            np.matmul(weights[:, row * each : (row + 1) * each].T, by_row, self._share)
            reached = slabs[row :: self._stride][: self._rows]
            reached += self._share
        self._image_error.fill(0)
        for column in range(self._size):
            reached = self._unrolled_error[:, :, column]
            reached += self._slab_errors[:, :, column]
        inside = self._image_error[self._inside]
        error.reshape(inside.shape)[...] = inside

    def _by_row(self, values: Floats) -> Floats:
        return values.reshape(len(values), self._rows, -1).swapaxes(0, 1)

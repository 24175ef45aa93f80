"""Labelled digit images, and the three sets that a run keeps apart."""

from dataclasses import dataclass
from functools import cache
from math import isqrt

import numpy as np

from nnapp.errors import UserError
from nnapp.network.arrays import Floats, Integers, Pixels

NOT_A_DIGIT = -1  # a label whose ten targets are all 0
DOUBT = 0.25  # the refusal threshold of a network that has been shown non-digits
PER_LEVEL = np.float32(1 / 255)


@dataclass(frozen=True, eq=False)
class Examples:
    pixels: Pixels  # shape (count, side * side), row by row
    labels: Integers

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | Integers) -> "Examples":
        return Examples(self.pixels[rows], self.labels[rows])

    def __add__(self, other: "Examples") -> "Examples":
        return Examples(
            np.concatenate([self.pixels, other.at_side(self.side).pixels]),
            np.concatenate([self.labels, other.labels]),
        )

    @property
    def side(self) -> int:
        return isqrt(self.pixels.shape[1])

    def image(self, row: int) -> Floats:
        return np.reshape(self.pixels[row] * PER_LEVEL, (self.side, self.side))

    def at_side(self, side: int) -> "Examples":
        if side == self.side:
            return self
        pixels = np.empty((len(self), side * side), np.uint8)
        for start in range(0, len(self), 500):
            rows = slice(start, start + 500)
            pixels[rows] = resized(self.pixels[rows].astype(np.float32), side) + 0.5
        return Examples(pixels, self.labels)


@dataclass(frozen=True, eq=False)
class DataSet:
    train: Examples  # learnt from
    validation: Examples  # decides the best epoch, and when to stop
    test: Examples  # only ever reported
    note: str = ""  # how the parts were chosen, if the source did not say


def split(digits: Examples, test: Examples | None, seed: int) -> DataSet:
    """Set a seeded tenth aside for validation, and another for testing if there is no test part."""
    part = max(1, min(len(digits) // 10, 10_000))
    if len(digits) < 3:
        raise UserError(f"{len(digits)} labelled digits are too few to train, validate and test")
    order = np.random.default_rng(seed).permutation(len(digits))
    validation, rest = digits[order[:part]], order[part:]
    taken = f"{part:,} for validation"
    if test is None:
        test, rest = digits[rest[:part]], rest[part:]
        taken += f" and {part:,} for testing"
    note = f"Of {len(digits):,} digits, seed {seed} set aside {taken}."
    return DataSet(digits[rest], validation, test, note)


def one_hot(labels: Integers) -> Floats:
    """Targets of shape (10, examples), or (batches, 10, examples) for a row of labels a batch."""
    targets: Floats = (labels[..., None, :] == np.arange(10)[:, None]).astype(np.float32)
    return targets


def resized(images: Floats, side: int) -> Floats:
    """Flat square images, one a row, with the whole frame scaled to `side`."""
    old = isqrt(images.shape[1])
    if old == side:
        return images
    shares = _shares(old, side)
    narrowed = (images.reshape(-1, old) @ shares.T).reshape(-1, old, side)
    return np.reshape(shares @ narrowed, (len(images), side * side))


@cache
def _shares(old: int, new: int) -> Floats:
    """How much of each new pixel's width is covered by each old pixel."""
    edges, pixels = np.linspace(0, old, new + 1)[:, None], np.arange(old)
    covered = np.minimum(edges[1:], pixels + 1) - np.maximum(edges[:-1], pixels)
    shares: Floats = (covered.clip(0) * new / old).astype(np.float32)
    return shares

"""Labelled images."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from math import isqrt
from zlib import crc32

import numpy as np
from numpy.typing import ArrayLike

from nnapp.network.arrays import Fingerprints, Floats, Integers, Pixels
from nnapp.network.network import DIGITS, REFUSED
from nnapp.training.classes import NONE, class_number

DOUBT = 0.25  # the refusal threshold of a network that has been shown things of no class
PER_LEVEL = np.float32(1 / 255)


@dataclass(frozen=True, eq=False)
class Examples:
    pixels: Pixels  # shape (count, side * side), row by row
    labels: Integers  # the number of each one's class, or REFUSED, whose targets are all 0
    classes: tuple[str, ...] = DIGITS
    known_as: Fingerprints | None = None  # if they are not to be known by their pixels

    @classmethod
    def of_images(cls, images: Floats, labels: ArrayLike = 0) -> "Examples":
        """From images whose ink runs from 0 to 1."""
        pixels = np.rint(images.reshape(len(images), -1).clip(0, 1) * 255).astype(np.uint8)
        return cls(pixels, np.full(len(images), labels, np.int8))

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | Integers) -> "Examples":
        known_as = None if self.known_as is None else self.known_as[rows]
        return Examples(self.pixels[rows], self.labels[rows], self.classes, known_as)

    def __add__(self, other: "Examples") -> "Examples":
        renamed = self.known_as is not None or other.known_as is not None
        return Examples(
            np.concatenate([self.pixels, other.at_side(self.side).pixels]),
            np.concatenate([self.labels, other.in_classes(self.classes).labels]),
            self.classes,
            np.concatenate([self.fingerprints, other.fingerprints]) if renamed else None,
        )

    @cached_property
    def fingerprints(self) -> Fingerprints:
        if self.known_as is not None:
            return self.known_as
        return np.fromiter(map(crc32, np.ascontiguousarray(self.pixels)), np.uint32, len(self))

    def sample(self, count: int) -> "Examples":
        """Always the same ones. Every nth would miss whole classes in a set that cycles them."""
        if len(self) <= count:
            return self
        return self[np.random.default_rng(0).choice(len(self), count, replace=False)]

    def without(self, fingerprints: Fingerprints) -> "Examples":
        if not len(fingerprints):
            return self
        return self[np.flatnonzero(~np.isin(self.fingerprints, fingerprints))]

    def in_classes(self, classes: tuple[str, ...]) -> "Examples":
        """With the labels numbered as `classes` are, which must include every one that is used."""
        if classes == self.classes:
            return self
        numbers = np.full(len(self.classes) + 1, REFUSED, np.int8)  # the last is REFUSED's own
        for label in np.unique(self.labels[self.labels != REFUSED]):
            numbers[label] = class_number(self.classes[label], classes)
        return replace(self, labels=numbers[self.labels], classes=classes)

    def name(self, row: int) -> str:
        return NONE if self.labels[row] == REFUSED else self.classes[self.labels[row]]

    @property
    def images(self) -> Pixels:
        return self.pixels.reshape(len(self), self.side, self.side)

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
        return replace(self, pixels=pixels)


def one_hot(labels: Integers, classes: int) -> Floats:
    """Targets of shape (classes, examples), or one such for each row of labels."""
    targets: Floats = (labels[..., None, :] == np.arange(classes)[:, None]).astype(np.float32)
    return targets


def resized(images: Floats, side: int) -> Floats:
    """Flat square images, one a row, with the whole frame scaled to `side`."""
    old = isqrt(images.shape[1])
    if old == side:
        return images
    shares = _shares(old, side)
    narrowed = (images.reshape(-1, old) @ shares.T).reshape(-1, old, side)
    return np.reshape(shares @ narrowed, (len(images), side * side))


def scaled(images: Floats, side: int) -> Floats:
    """Square images at another size. Unlike `resized`, this enlarges them without steps."""
    old = images.shape[1]
    if side <= old:
        return resized(images.reshape(len(images), -1), side).reshape(-1, side, side)
    sources = ((np.arange(side) + 0.5) * old / side - 0.5).clip(0, old - 1)
    shares = (1 - np.abs(sources[:, None] - np.arange(old))).clip(0).astype(np.float32)
    enlarged: Floats = shares @ images @ shares.T
    return enlarged


@cache
def _shares(old: int, new: int) -> Floats:
    """How much of each new pixel's width is covered by each old pixel."""
    edges, pixels = np.linspace(0, old, new + 1)[:, None], np.arange(old)
    covered = np.minimum(edges[1:], pixels + 1) - np.maximum(edges[:-1], pixels)
    shares: Floats = (covered.clip(0) * new / old).astype(np.float32)
    return shares

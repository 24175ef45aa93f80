"""What every data set of ready pixels comes down to, and the checks that they share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import isqrt, prod
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.network.arrays import Pixels
from nnapp.storage import limits
from nnapp.storage.datasets.parts import Part
from nnapp.storage.files import check_unpacked
from nnapp.training.classes import MOST_CLASSES, LabelError, classify
from nnapp.training.examples import Examples

OVERSHOOT = 0.25  # of their range, by which resampled images may pass below paper
UNIT_SCALE_TOP = 1.5


@dataclass(frozen=True)
class PixelSet:
    parts: dict[Part, Examples]  # a set that names no parts is all "train"
    labelled: bool = True
    notes: tuple[str, ...] = ()  # on what was left out or changed
    corrected: bool = False  # whether it has been brought to MNIST's conventions
    doubtful_column: str = ""  # the labels' column, if its name does not say that it holds labels

    @property
    def main(self) -> Examples:
        return self.parts.get("train") or next(iter(self.parts.values()))

    def changed(self, change: Callable[[Examples], Examples]) -> "PixelSet":
        return replace(self, parts={part: change(some) for part, some in self.parts.items()})


def is_square(count: int) -> bool:
    return isqrt(count) ** 2 == count and 4 <= isqrt(count) <= limits.IMAGE_SIDE


def check_shape(shape: tuple[int, ...]) -> None:
    """`shape` is the number of images, then the shape of one."""
    image = [length for length in shape[1:] if length != 1]
    if not is_square(prod(image)) or len(image) > 2 or len(set(image)) != 1:
        raise UserError(
            f"has images of shape {' x '.join(map(str, shape[1:])) or 1}, and they must be grey "
            f"squares from 4 to {limits.IMAGE_SIDE} pixels wide"
        )
    check_rows(shape[0], prod(image))
    if not shape[0]:
        raise UserError("holds no images")


def check_rows(rows: int, pixels_each: int) -> None:
    if rows > limits.ROWS:
        raise UserError(f"has more than {limits.ROWS:,} rows, which is the limit")
    check_unpacked(rows * pixels_each, limits.UNPACKED_BYTES)


def pixel_range(blocks: Sequence[Any]) -> tuple[float, float]:
    """The values that stand for 0 and for 255, in blocks of rows that share one scale."""
    low = float(np.min([block.min() for block in blocks]))
    high = float(np.max([block.max() for block in blocks]))
    if not (low >= -255.5 and high <= 255.5):
        raise UserError(f"has pixels from {low:g} to {high:g}, and they must be 0..1 or 0..255")
    usual = (0.0, 1.0 if high <= UNIT_SCALE_TOP else 255.0)
    if low >= 0:
        return usual
    step = 1 + sum(map(len, blocks)) // 500
    some = np.concatenate([block[::step].ravel() for block in blocks]).astype(np.float32)
    near = (high - low) / 20
    if low > -OVERSHOOT * high and (some < -near).mean() < 0.25:
        return usual
    # Shifted and scaled as a whole, the paper is still one level at an end of the range.
    if not near or max((some < low + near).mean(), (some > high - near).mean()) < 0.25:
        raise UserError(
            f"has pixels from {low:g} to {high:g} with no level for bare paper, as if each had been "
            "normalised by itself. Save them as they were before that."
        )
    return low, high


def as_pixels(values: Any, scale: tuple[float, float]) -> Pixels:
    low, high = scale
    if values.dtype == np.uint8 and scale == (0, 255):
        return np.ascontiguousarray(values)
    pixels = np.empty(values.shape, np.uint8)
    for start in range(0, len(values), 2000):
        part = (values[start : start + 2000].astype(np.float32) - low) * (255 / (high - low))
        pixels[start : start + 2000] = np.rint(part).clip(0, 255)
    return pixels


def label_texts(values: Any) -> list[str]:
    """From a list or a column of numbers or words, or from one-hot rows."""
    is_table = values.ndim == 2 and min(values.shape) > 1 and values.dtype.kind in "buif"
    if is_table and np.isin(values, (0, 1)).all() and (values.sum(axis=1) == 1).all():
        values = values.argmax(axis=1)
    if values.dtype.kind == "S":
        values = np.strings.decode(values)
    return [*map(str, (values.astype(int) if values.dtype == bool else values).ravel().tolist())]


def as_rows(images: Any) -> Pixels:
    check_shape(images.shape)
    rows = images.reshape(len(images), -1)
    return as_pixels(rows, pixel_range([rows]))


def labelled_set(arrays: Mapping[Part, tuple[Any, Any]]) -> PixelSet:
    """From each part's images and labels. The parts share their classes."""
    rows = {part: as_rows(images) for part, (images, _) in arrays.items()}
    texts: list[str] = []
    starts = []
    for part, (_, values) in arrays.items():
        if values.size > MOST_CLASSES * len(rows[part]) or len(some := label_texts(values)) != len(
            rows[part]
        ):
            raise UserError(f"has {len(rows[part]):,} images but {values.size:,} labels")
        starts.append(len(texts))
        texts += some
    try:
        classes, labels = classify(texts)
    except LabelError as error:
        start = max(start for start in starts if start <= error.row)
        raise UserError(f"gives image {error.row - start + 1:,} {error}") from error
    pairs = zip(rows.items(), np.split(labels, starts[1:]), strict=True)
    return PixelSet({part: Examples(pixels, some, classes) for (part, pixels), some in pairs})


def unlabelled_set(pixels: Pixels) -> PixelSet:
    return PixelSet({"train": Examples(pixels, np.zeros(len(pixels), np.int8))}, labelled=False)


def at_full_brightness(found: PixelSet) -> PixelSet:
    """Some sets count ink from 0 to 16. Anything else so dim has been scaled in an unknown way."""
    brightest = int(found.main.pixels.max())
    if brightest in (15, 16):
        return found.changed(lambda e: replace(e, pixels=as_pixels(e.pixels, (0, brightest))))
    if 0 < brightest < 15:
        raise UserError(
            f"has pixels that only reach about {brightest}, as if they had been normalised. "
            "They must be 0..1 or 0..255."
        )
    return found

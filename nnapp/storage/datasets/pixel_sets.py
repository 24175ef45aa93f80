"""What every data set of ready pixels comes down to, and the checks that they share."""

from dataclasses import dataclass
from math import isqrt, prod
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.network.arrays import Integers, Pixels
from nnapp.storage import limits
from nnapp.storage.files import check_unpacked
from nnapp.training.examples import Examples

UNIT_SCALE_TOP = 1.5  # resampled 0..1 images overshoot a little


@dataclass(frozen=True)
class PixelSet:
    digits: Examples
    test: Examples | None = None
    labelled: bool = True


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


def is_unit_scale(values: Any) -> bool:
    """Whether pixels run from 0 to 1, and not from 0 to 255."""
    low, high = float(values.min()), float(values.max())
    if not (low >= -0.5 and high <= 255.5):
        raise UserError(f"has pixels from {low:g} to {high:g}, and they must be 0..1 or 0..255")
    return high <= UNIT_SCALE_TOP


def as_pixels(values: Any, unit_scale: bool) -> Pixels:
    if values.dtype == np.uint8 and not unit_scale:
        return np.ascontiguousarray(values)
    pixels = np.empty(values.shape, np.uint8)
    for start in range(0, len(values), 2000):
        part = values[start : start + 2000] * (255.0 if unit_scale else 1.0)
        pixels[start : start + 2000] = np.rint(part).clip(0, 255)
    return pixels


def as_labels(values: Any) -> Integers:
    """Labels from a list, a column, or one-hot rows."""
    if values.ndim == 2 and values.shape[1] == 10 and (values.sum(axis=1) == 1).all():
        values = values.argmax(axis=1)
    numbers = values.ravel().astype(float)
    wrong = np.flatnonzero(~np.isin(numbers, range(10)))
    if len(wrong):
        raise UserError(
            f"gives image {wrong[0] + 1:,} the label {numbers[wrong[0]]:g}, "
            "and labels must be 0 to 9"
        )
    labels: Integers = numbers.astype(np.int8)
    return labels


def as_digits(images: Any, labels: Any) -> Examples:
    check_shape(images.shape)
    labels = as_labels(labels)
    if len(labels) != len(images):
        raise UserError(f"has {len(images):,} images but {len(labels):,} labels")
    return Examples(as_pixels(images.reshape(len(images), -1), is_unit_scale(images)), labels)


def at_full_brightness(found: PixelSet) -> PixelSet:
    """Some sets count ink from 0 to 16. Anything else so dim has been scaled in an unknown way."""
    brightest = int(found.digits.pixels.max())
    if brightest in (15, 16):
        for part in filter(None, (found.digits, found.test)):
            part.pixels[:] = as_pixels(part.pixels / brightest, True)
    elif 0 < brightest < 15:
        raise UserError(
            f"has pixels that only reach about {brightest}, as if they had been normalised. "
            "They must be 0..1 or 0..255."
        )
    return found

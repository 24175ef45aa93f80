"""Data sets stored as named arrays: Keras-style .npz, and MAT files with X and y."""

from pathlib import Path

import numpy as np

from nnapp.errors import UserError
from nnapp.storage import limits
from nnapp.storage.datasets.pixel_sets import PixelSet, as_digits
from nnapp.storage.files import read_npz
from nnapp.storage.matlab import matrices
from nnapp.training.examples import Examples

_MAIN_NAMES = [("x_train", "y_train"), ("train_images", "train_labels"), ("x", "y"),
               ("images", "labels")]  # fmt: skip
_TEST_NAMES = [("x_test", "y_test"), ("test_images", "test_labels")]


def read_keras(path: Path) -> PixelSet:
    arrays = {name.lower(): a for name, a in read_npz(path, limits.UNPACKED_BYTES).items()}
    parts = [
        next((as_digits(arrays[x], arrays[y]) for x, y in names if {x, y} <= arrays.keys()), None)
        for names in (_MAIN_NAMES, _TEST_NAMES)
    ]
    found = [part for part in parts if part]
    if not found:
        raise UserError("has no arrays named x_train and y_train, so it is not a data set")
    return PixelSet(found[0], found[1] if len(found) > 1 else None)


def read_course(path: Path) -> PixelSet:
    """Pixels are counted down the columns, and the label 10 means 0."""
    found = matrices(path)
    if not {"x", "y"} <= found.keys():
        raise UserError("has no matrices named X and y, so it is not a data set")
    images, labels = found["x"], found["y"]
    if images.ndim != 2:
        raise UserError("has an X that is not a matrix with one image in each row")
    if len(images) != labels.size == images.shape[1]:
        images = images.T
    if labels.size != len(images):
        raise UserError(f"has {len(images):,} images in X but {labels.size:,} labels in y")
    ten_is_zero = not (labels == 0).any()
    digits = as_digits(images, np.where(ten_is_zero & (labels == 10), 0, labels))
    upright = digits.pixels.reshape(-1, digits.side, digits.side).transpose(0, 2, 1)
    return PixelSet(Examples(upright.reshape(len(digits), -1), digits.labels))

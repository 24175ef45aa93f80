"""Data sets stored as named arrays: Keras-style .npz, and MAT files with X and y."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from nnapp.errors import UserError
from nnapp.storage import limits
from nnapp.storage.datasets.parts import Part
from nnapp.storage.datasets.pixel_sets import PixelSet, as_examples
from nnapp.storage.files import read_npz
from nnapp.storage.matlab import matrices
from nnapp.wording import listed

_NAMES: dict[Part, list[tuple[str, str]]] = {
    "train": [("x_train", "y_train"), ("train_images", "train_labels"), ("x", "y"),
              ("images", "labels")],
    "validation": [("x_val", "y_val"), ("x_valid", "y_valid"), ("val_images", "val_labels")],
    "test": [("x_test", "y_test"), ("test_images", "test_labels")],
}  # fmt: skip


def read_keras(path: Path) -> PixelSet:
    arrays = {name.lower(): a for name, a in read_npz(path, limits.UNPACKED_BYTES).items()}
    parts = {}
    for part, pairs in _NAMES.items():
        if pair := next((pair for pair in pairs if set(pair) <= arrays.keys()), None):
            parts[part] = as_examples(*map(arrays.pop, pair))
    if not parts:
        raise UserError("has no arrays named x_train and y_train, so it is not a data set")
    notes = (f"Left out the arrays named {listed([*arrays])}.",) if arrays else ()
    return PixelSet(parts, notes=notes)


def read_course(path: Path) -> PixelSet:
    """Pixels are counted down the columns, and the label 10 means 0."""
    found = matrices(path, "x|y|labels?")
    name = next((name for name in ("y", "label", "labels") if name in found), None)
    if "x" not in found or not name:
        raise UserError("has no matrices named X and y, so it is not a data set")
    images, labels = found["x"], found[name]
    if images.ndim != 2:
        raise UserError("has an X that is not a matrix with one image in each row")
    if len(images) != labels.size == images.shape[1]:
        images = images.T
    if labels.size != len(images):
        raise UserError(f"has {len(images):,} images in X but {labels.size:,} labels in {name}")
    ten_is_zero = not (labels == 0).any()
    examples = as_examples(images, np.where(ten_is_zero & (labels == 10), 0, labels))
    upright = examples.images.transpose(0, 2, 1).reshape(len(examples), -1)
    return PixelSet({"train": replace(examples, pixels=upright)})

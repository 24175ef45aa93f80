"""Data sets stored as named arrays: Keras-style .npz, and MAT files with X and y."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.storage import limits
from nnapp.storage.datasets.parts import Part
from nnapp.storage.datasets.pixel_sets import PixelSet, labelled_set
from nnapp.storage.files import read_npz
from nnapp.storage.matlab import matrices
from nnapp.wording import listed

# In lower case, and without underscores.
_NAMES: dict[Part, list[tuple[str, str]]] = {
    "train": [("xtrain", "ytrain"), ("trainx", "trainy"), ("trainimages", "trainlabels"),
              ("x", "y"), ("x", "label"), ("x", "labels"), ("images", "labels")],
    "validation": [("xval", "yval"), ("xvalid", "yvalid"), ("valimages", "vallabels")],
    "test": [("xtest", "ytest"), ("testx", "testy"), ("testimages", "testlabels")],
}  # fmt: skip


def read_keras(path: Path) -> PixelSet:
    parts, others = _paired(read_npz(path, limits.UNPACKED_BYTES))
    if not parts:
        raise UserError("has no arrays named x_train and y_train, so it is not a data set")
    notes = (f"Left out the arrays named {listed(others)}.",) if others else ()
    return replace(labelled_set(parts), notes=notes)


def read_course(path: Path) -> PixelSet:
    """Pixels are counted down the columns, and among the labels 1 to 10, 10 means 0."""
    names = {name for pairs in _NAMES.values() for pair in pairs for name in pair}
    parts, _ = _paired(matrices(path, "|".join("_?".join(name) for name in names)))
    if not parts:
        raise UserError("has no matrices named X and y, so it is not a data set")
    labels = np.concatenate([y.ravel() for _, y in parts.values()])
    ten_is_zero = labels.size and labels.min() > 0 and labels.max() == 10
    for part, (x, y) in parts.items():
        if x.ndim != 2:
            raise UserError("has an X that is not a matrix with one image in each row")
        x = x.T if len(x) != y.size == x.shape[1] else x
        parts[part] = x, np.where(ten_is_zero & (y == 10), 0, y)
    return labelled_set(parts).changed(
        lambda some: replace(some, pixels=some.images.transpose(0, 2, 1).reshape(len(some), -1))
    )


def _paired(arrays: dict[str, Any]) -> tuple[dict[Part, tuple[Any, Any]], list[str]]:
    """Each part's images and labels, and the names of the arrays that are left."""
    names = {name.lower().replace("_", ""): name for name in arrays}
    parts = {}
    for part, pairs in _NAMES.items():
        if pair := next((pair for pair in pairs if set(pair) <= names.keys()), None):
            parts[part] = arrays[names.pop(pair[0])], arrays[names.pop(pair[1])]
    return parts, [*names.values()]

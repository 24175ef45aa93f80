"""Data sets stored as arrays. Images and labels are known by their shapes, under any names."""

import re
from collections.abc import Mapping
from dataclasses import replace
from math import isqrt, prod
from pathlib import Path
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.storage import limits
from nnapp.storage.datasets.parts import Part, part_named
from nnapp.storage.datasets.pixel_sets import (
    PixelSet,
    as_rows,
    is_square,
    labelled_set,
    unlabelled_set,
)
from nnapp.storage.named_arrays import named_arrays, read_all
from nnapp.storage.stored import Stored
from nnapp.training.classes import MOST_CLASSES
from nnapp.wording import listed

_PART = re.compile(r"train(ing)?|test(ing)?|val(id(ation)?)?|t10k|dev|set")
_IMAGES = re.compile(r"x|images?|imgs?|pixels|data|features|inputs?")
_LABELS = re.compile(r"y|labels?|lbls?|targets?|class(es)?|digits?")


def read_arrays(path: Path) -> PixelSet:
    """A file, or a folder of them. An .npy file is read together with its partner beside it."""
    is_matlab = path.suffix.lower() == ".mat"
    with named_arrays(path, *_partners(path)) as arrays:
        pairs = paired(arrays)
        lone = [name for name in arrays if _count(arrays[name]) or _role(name) == "x"]
        if not pairs and len(lone) == len(arrays) == 1:
            (images,) = read_all(arrays, limits.UNPACKED_BYTES).values()
            return unlabelled_set(as_rows(_by_rows(images, None, is_matlab)))
        if not pairs:
            raise UserError("has no array of square images with an array of labels to match")
        parts = _by_part(pairs)
        used = {name: arrays[name] for pair in parts.values() for name in pair}
        values = read_all(used, limits.UNPACKED_BYTES)
    labels = np.concatenate([values[y].ravel() for _, y in parts.values()])
    # MATLAB counts from 1, so its courses write 10 for 0.
    ten_is_zero = is_matlab and labels.size and labels.min() > 0 and labels.max() == 10
    found = {}
    for part, (x, y) in parts.items():
        some = np.where(values[y] == 10, 0, values[y]) if ten_is_zero else values[y]
        images = _by_rows(values[x], _label_counts(some.shape), is_matlab)
        found[part] = images, some.T if some.ndim == 2 and len(some) != len(images) else some
    others = [name for name in arrays if name not in used and not is_matlab]
    notes = (f"Left out the arrays named {listed(others[:8])}.",) if others else ()
    return replace(labelled_set(found), notes=notes)


def paired(arrays: Mapping[str, Stored]) -> list[tuple[str, str]]:
    """The names of each array of images and its labels."""
    labels = [name for name in arrays if _are_labels(name, arrays[name])]
    pairs = []
    for name, images in arrays.items():
        is_named = bool(_IMAGES.fullmatch(_role(name)))
        fitting = [
            other
            for other in labels
            if other != name
            and len(images.shape) > 1
            and _count(images, _label_counts(arrays[other].shape))
        ]
        named = [
            o
            for o in labels
            if is_named and _LABELS.fullmatch(_role(o)) and _part(o) == _part(name)
        ]
        # Names settle a tie. If they alone fit, the pair is refused later, for its own reason.
        fitting = [o for o in fitting if _part(o) == _part(name)] or fitting
        fitting = [o for o in fitting if _LABELS.fullmatch(_role(o))] or fitting or named
        if name not in labels and fitting:
            if len(fitting) > 1:
                raise UserError(
                    f"could have its labels in {listed(fitting[:4])}: name one 'labels'"
                )
            pairs.append((name, fitting[0]))
    return pairs


def _by_part(pairs: list[tuple[str, str]]) -> dict[Part, tuple[str, str]]:
    parts: dict[Part, tuple[str, str]] = {}
    named = [pair for pair in pairs if _IMAGES.fullmatch(_role(pair[0]))]
    for images, labels in named or pairs:
        part = _part(images) or _part(labels) or "train"
        if part in parts:
            raise UserError(
                f"has images in both {parts[part][0]} and {images}: "
                "put train, validation or test in their names"
            )
        parts[part] = images, labels
    return dict(
        sorted(parts.items(), key=lambda item: ("train", "validation", "test").index(item[0]))
    )


def _partners(path: Path) -> list[Path]:
    """As y_train.npy is to x_train.npy: of the same part, and the other of images and labels."""
    if path.suffix.lower() != ".npy":
        return []

    def rest(file: Path) -> list[str]:
        words = re.split(r"[\W_]+", _PART.sub(" ", file.stem.lower()))
        return [w for w in words if w and not (_IMAGES.fullmatch(w) or _LABELS.fullmatch(w))]

    others = [file for file in sorted(path.parent.glob("*.npy")) if file.name != path.name]
    alike = [f for f in others if _part(f.stem) == _part(path.stem) and rest(f) == rest(path)]
    return alike or others * (len(others) == 1)


def _part(name: str) -> Part | None:
    return part_named(
        re.sub(
            r"(?i)^([xy])(?=train|test|val)|(?<=train)(?=[xy]$)|(?<=test)(?=[xy]$)", r"\1_", name
        )
    )


def _role(name: str) -> str:
    """The last word of a name, apart from any that names a part."""
    return ["", *re.findall(r"[a-z]+", _PART.sub(" ", name.lower()))][-1]


def _label_counts(shape: tuple[int, ...]) -> set[int]:
    """How many examples an array could label: it is a list, or one-hot either way round."""
    lengths = [length for length in shape if length != 1] or [1]
    if len(lengths) != 2:
        return {*lengths} if len(lengths) == 1 else set()
    return {count for count, classes in (lengths, lengths[::-1]) if classes <= MOST_CLASSES}


def _are_labels(name: str, array: Stored) -> bool:
    """Biases have the shape of labels, but are not whole numbers, or else are all the same."""
    if not array.shape or not _label_counts(array.shape):
        return False
    if _LABELS.fullmatch(_role(name)):
        return True
    if array.dtype.hasobject or _IMAGES.fullmatch(_role(name)) or array.size > 10 * limits.ROWS:
        return False
    values = read_all({name: array}, limits.NETWORK_UNPACKED_BYTES)[name]
    if values.size > max(values.shape):
        return bool(np.isin(values, (0, 1)).all() and values.sum() in values.shape)
    is_whole = values.dtype.kind in "SU" or (
        values.dtype.kind in "buif" and (np.rint(values) == values).all()
    )
    return bool(is_whole and 1 < len(np.unique(values)) <= MOST_CLASSES)


def _count(images: Stored | Any, counts: set[int] | None = None) -> int:
    """How many square images there are along the first axis or the last; 0 if there are none."""
    shape = images.shape
    for count, image in ((shape[0], shape[1:]), (shape[-1], shape[:-1])) if len(shape) > 1 else ():
        if is_square(prod(image)) and (counts is None or count in counts):
            return int(count)
    return 0


def _by_rows(images: Any, counts: set[int] | None, is_matlab: bool) -> Any:
    """With an image in each row. MATLAB counts a flat image's pixels down its columns."""
    count = _count(images, counts)
    if count and (len(images) != count or not is_square(images[0].size)):
        images = np.moveaxis(images, -1, 0)
    if is_matlab and images.ndim == 2 and is_square(images.shape[1]):
        side = isqrt(images.shape[1])
        return images.reshape(-1, side, side).swapaxes(1, 2)
    return images

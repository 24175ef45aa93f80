"""Telling what a file is."""

import gzip
import re
from itertools import islice
from pathlib import Path
from typing import Literal

from nnapp.network.arrays import Floats
from nnapp.storage import limits
from nnapp.storage.archives import contents
from nnapp.storage.datasets.arrays import paired
from nnapp.storage.datasets.parts import part_named
from nnapp.storage.files import FileError, reading
from nnapp.storage.named_arrays import (
    ARRAY_SUFFIXES,
    MOST_FILES,
    array_files,
    named_arrays,
    read_all,
)
from nnapp.training.classes import MOST_CLASSES

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
DRAWINGS_SUFFIXES = (".jsonl", ".ndjson", ".json")
TORCH_SUFFIXES = (".pt", ".pth", ".ckpt", ".bin", ".tar")
NETWORK_SUFFIXES = (*ARRAY_SUFFIXES, *TORCH_SUFFIXES, ".json", ".keras", ".onnx", ".safetensors")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".gif", ".bmp", ".tif", ".tiff", ".webp",
                    ".heic", ".heif", ".avif", ".pbm", ".pgm", ".ppm", ".ico")  # fmt: skip


def is_table(path: Path) -> bool:
    """By its extension or, if that says nothing, by its first lines."""
    if path.name.lower().removesuffix(".gz").endswith(TABLE_SUFFIXES):
        return True
    known = (*PICTURE_SUFFIXES, *DRAWINGS_SUFFIXES, *NETWORK_SUFFIXES)
    return path.suffix.lower() not in known and not is_idx(path) and has_rows_of_numbers(path)


def has_rows_of_numbers(path: Path) -> bool:
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
        opening = file.read(100_000)
    is_text = b"\0" not in opening and not re.match(rb"P[1-6]\s|\s*[<{]|%PDF", opening)
    # After each number must come a separator, so that no run of digits is tried in many ways.
    return is_text and bool(
        re.search(rb"(?<![\d.])(?:[-+]?[\d.][\d.eE+-]{0,30}+[ \t,;|\"]++){15}", opening)
    )


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def is_idx(path: Path) -> bool:
    """Its name has no other extension, as in train-images-idx3-ubyte.gz or labels.idx1."""
    ending = r"(idx\d|ubyte|\.idx)[^.]*(\.(ubyte|bin|dat))?(\.gz)?$"
    return bool(re.search(ending, path.name.lower()))


def is_drawings(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in DRAWINGS_SUFFIXES
    with reading(path, "a JSON file", limits.FILE_BYTES), path.open("rb") as file:
        return b'"strokes"' in file.read(10_000).lower()


def kind_of(path: Path) -> Literal["network", "data", "picture"]:
    """Networks and data sets share some extensions, so those files are looked into."""
    inside = contents(path)
    suffix = inside.suffix.lower()
    with reading(path, "a file that Digit Lab knows", limits.FILE_BYTES):
        if inside.is_dir():
            return "network" if _is_folder_of_weights(inside) else "data"
        if is_drawings(inside) or is_idx(inside) or is_table(inside):
            return "data"
        if suffix in ARRAY_SUFFIXES:
            return "network" if suffix != ".npy" and _holds_weights(inside) else "data"
    if suffix in NETWORK_SUFFIXES:
        return "network"
    if inside != path:
        raise FileError(path, f"holds only {inside.name}, which is no network or data set")
    return "picture"


def _is_folder_of_weights(folder: Path) -> bool:
    entries = [*islice(folder.iterdir(), MOST_FILES + 1)]
    if len(entries) > MOST_FILES or any(
        is_idx(e) or (e.is_dir() and e.name[0] not in "._") for e in entries
    ):
        return False
    files = array_files(folder)
    if sum(map(is_picture, entries)) > len(files) or any(
        part_named(f.stem) for f in files if is_table(f)
    ):
        return False
    try:
        return bool(files) and _holds_weights(folder)
    except FileError:
        return False  # text that is more than numbers, for the reader of tables to judge


def _holds_weights(path: Path) -> bool:
    with named_arrays(path) as arrays:
        if {"header", "theta1"} & arrays.keys():
            return True
        if paired(arrays):
            return False
        if any(array.dtype.hasobject for array in arrays.values()):
            return True  # most likely a list of layers, and the reader says how to save those
        matrices = {name: a for name, a in arrays.items() if len(a.shape) > 1}
        is_text = path.is_dir() and all(map(is_table, array_files(path)))
        if len(arrays) > 1 and not is_text:
            return bool(matrices)
        if len(arrays) == 1 and any(
            len(a.shape) > 2 or min(a.shape) > MOST_CLASSES for a in matrices.values()
        ):
            return False
        return any(map(_look_like_weights, read_all(matrices, limits.UNPACKED_BYTES).values()))


def _look_like_weights(values: Floats) -> bool:
    """They lie on both sides of 0. Pixels may too, but then their least value is bare paper."""
    return bool((values < 0).mean() > 0.1 and (values == values.min()).mean() < 0.1)

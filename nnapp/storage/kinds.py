"""Telling what a file is."""

import re
import zipfile
from pathlib import Path
from typing import Literal

from nnapp.errors import UserError
from nnapp.storage import limits
from nnapp.storage.files import reading
from nnapp.storage.matlab import variable_names

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
DRAWINGS_SUFFIXES = (".jsonl", ".ndjson", ".json")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".gif", ".bmp", ".tif", ".tiff", ".webp",
                    ".heic", ".heif", ".avif", ".pbm", ".pgm", ".ppm", ".ico")  # fmt: skip


def is_table(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(TABLE_SUFFIXES)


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
    suffix = path.suffix.lower()
    with reading(path, "a file that Digit Lab knows", limits.FILE_BYTES):
        if path.is_dir() or is_drawings(path) or is_idx(path) or is_table(path):
            return "data"
        if suffix == ".zip":
            raise UserError("is a zip archive: unpack it first")
        if suffix == ".npz":
            with zipfile.ZipFile(path) as archive:
                return "network" if "header.npy" in archive.namelist() else "data"
        if suffix == ".mat":
            return "network" if "theta1" in variable_names(path) else "data"
    return "network" if suffix in (".json", ".onnx") else "picture"

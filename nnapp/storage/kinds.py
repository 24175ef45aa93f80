"""Telling what a file is."""

import zipfile
from pathlib import Path
from typing import Literal

from nnapp.errors import UserError
from nnapp.storage import limits
from nnapp.storage.datasets.idx import is_idx
from nnapp.storage.files import reading
from nnapp.storage.matlab import variable_names

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
DRAWINGS_SUFFIXES = (".jsonl", ".ndjson", ".json")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".gif", ".bmp", ".tif", ".tiff", ".webp",
                    ".heic", ".heif", ".avif", ".pbm", ".pgm", ".ppm", ".ico")  # fmt: skip


def is_table(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(TABLE_SUFFIXES)


def kind_of(path: Path) -> Literal["network", "data", "picture"]:
    """Networks and data sets share some extensions, so those files are looked into."""
    suffix = path.suffix.lower()
    with reading(path, "a file that Digit Lab knows", limits.FILE_BYTES):
        if path.is_dir():
            return "data"
        if suffix == ".zip":
            raise UserError("is a zip archive: unpack it first")
        if suffix == ".npz":
            with zipfile.ZipFile(path) as archive:
                return "network" if "header.npy" in archive.namelist() else "data"
        if suffix == ".mat":
            return "network" if "theta1" in variable_names(path) else "data"
        if suffix == ".json":
            with path.open("rb") as file:
                return "data" if b'"strokes"' in file.read(10_000).lower() else "network"
    if suffix == ".onnx":
        return "network"
    return "data" if is_idx(path) or is_table(path) or suffix in DRAWINGS_SUFFIXES else "picture"

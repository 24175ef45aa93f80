"""Opening any kind of data set, chosen by its name and contents."""

from dataclasses import dataclass
from pathlib import Path

from nnapp.errors import UserError
from nnapp.storage import limits
from nnapp.storage.array_sets import read_course, read_keras
from nnapp.storage.drawings import Drawing, read_drawings
from nnapp.storage.files import reading
from nnapp.storage.idx import is_idx, read_idx
from nnapp.storage.pixel_sets import PixelSet, Report, silent
from nnapp.storage.tables import read_table

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
DRAWINGS_SUFFIXES = (".jsonl", ".ndjson", ".json")
PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".gif", ".bmp", ".tif", ".tiff", ".webp",
                    ".heic", ".heif", ".avif", ".pbm", ".pgm", ".ppm", ".ico")  # fmt: skip
_FOLDER_LABELS = {**{str(digit): str(digit) for digit in range(10)}, "none": None}


@dataclass(frozen=True)
class Sample:
    """Handwriting with its right reading, if known. A picture is opened only when it is read."""

    source: str
    content: Drawing | Path
    label: str | None = None
    labelled: bool = True


def is_data_set(path: Path) -> bool:
    suffixes = (*TABLE_SUFFIXES, *DRAWINGS_SUFFIXES, ".npz", ".mat")
    return path.is_dir() or is_idx(path) or path.suffix.lower() in suffixes


def load_data(path: Path, report: Report = silent) -> PixelSet | list[Sample]:
    suffix = path.suffix.lower()
    with reading(path, "a data set", limits.FILE_BYTES):
        if path.is_dir():
            return _folder(path, report)
        if suffix in TABLE_SUFFIXES:
            return read_table(path, report)
        if suffix in DRAWINGS_SUFFIXES:
            return _drawings(path)
        if suffix == ".npz":
            return read_keras(path)
        if suffix == ".mat":
            return read_course(path)
        if is_idx(path):
            return read_idx(path, report)
        raise UserError("is not a data set: use CSV, IDX, .npz, .mat, .jsonl or a picture folder")


def _drawings(path: Path) -> list[Sample]:
    return [
        Sample(f"{path}:{number}", drawing, drawing.label, drawing.labelled)
        for number, drawing in enumerate(read_drawings(path), 1)
    ]


def _folder(folder: Path, report: Report) -> PixelSet | list[Sample]:
    entries = _visible(folder)
    if any(map(is_idx, entries)):
        return read_idx(folder, report)
    samples = [s for file in entries if file.suffix.lower() == ".jsonl" for s in _drawings(file)]
    for inner in filter(Path.is_dir, entries):
        pictures = [file for file in _visible(inner) if file.suffix.lower() in PICTURE_SUFFIXES]
        name = inner.name.strip().lower()
        if pictures and name not in _FOLDER_LABELS:
            raise UserError(f"has pictures in {inner.name!r}, and labels must be 0 to 9 or none")
        samples += [Sample(str(file), file, _FOLDER_LABELS[name]) for file in pictures]
    if not samples:
        raise UserError("holds no IDX files, drawings, or picture folders named 0 to 9")
    return samples


def _visible(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))

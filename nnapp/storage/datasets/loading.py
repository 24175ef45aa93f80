"""Opening any kind of data set, chosen by its name and contents."""

from dataclasses import dataclass, replace
from pathlib import Path

from nnapp.errors import UserError
from nnapp.progress import Report, silent
from nnapp.storage import limits
from nnapp.storage.datasets.arrays import read_course, read_keras
from nnapp.storage.datasets.drawings import Drawing, read_drawings
from nnapp.storage.datasets.idx import idx_files, read_idx
from nnapp.storage.datasets.pixel_sets import PixelSet, at_full_brightness
from nnapp.storage.datasets.tables import read_table
from nnapp.storage.files import FileError, reading
from nnapp.storage.kinds import DRAWINGS_SUFFIXES, PICTURE_SUFFIXES, is_table, kind_of

_FOLDER_LABELS = {**{str(digit): str(digit) for digit in range(10)}, "none": None}


@dataclass(frozen=True)
class Sample:
    """Handwriting with its right reading, if known. A picture is opened only when it is read."""

    source: str
    content: Drawing | Path
    label: str | None = None
    labelled: bool = True
    is_test: bool = False  # it lies in a folder set aside for testing


def load_data(path: Path, report: Report = silent) -> PixelSet | list[Sample]:
    if (kind := kind_of(path)) != "data":
        what = "a network, not" if kind == "network" else "not"
        raise FileError(path, f"is {what} a data set (CSV, IDX, .npz, .mat, .jsonl or a folder)")
    with reading(path, "a data set", limits.FILE_BYTES):
        content = _read(path, report)
        return at_full_brightness(content) if isinstance(content, PixelSet) else content


def _read(path: Path, report: Report) -> PixelSet | list[Sample]:
    suffix = path.suffix.lower()
    if path.is_dir():
        return read_idx(path, report) if idx_files(path) else _folder(path)
    if is_table(path):
        return read_table(path, report)
    if suffix in DRAWINGS_SUFFIXES:
        return _drawings(path)
    if suffix in (".npz", ".mat"):
        return read_keras(path) if suffix == ".npz" else read_course(path)
    return read_idx(path, report)


def _drawings(path: Path) -> list[Sample]:
    return [
        Sample(f"{path}:{number}", drawing, drawing.label, drawing.labelled)
        for number, drawing in enumerate(read_drawings(path), 1)
    ]


def _folder(folder: Path) -> list[Sample]:
    samples = _samples_in(folder)
    for part in filter(Path.is_dir, _visible(folder)):
        if part.name.lower() in ("train", "training", "test", "testing"):
            is_test = part.name.lower().startswith("test")
            samples += [replace(sample, is_test=is_test) for sample in _samples_in(part)]
    if not samples:
        raise UserError("holds no IDX files, drawings or pictures")
    return samples


def _samples_in(folder: Path) -> list[Sample]:
    entries = _visible(folder)
    samples = [s for file in entries if file.suffix.lower() == ".jsonl" for s in _drawings(file)]
    for inner in filter(Path.is_dir, entries):
        pictures, name = _pictures(inner), inner.name.strip().lower()
        if pictures and name not in _FOLDER_LABELS:
            raise UserError(f"has pictures in {inner.name!r}, and labels must be 0 to 9 or none")
        samples += [Sample(str(file), file, _FOLDER_LABELS[name]) for file in pictures]
    return samples or [Sample(str(file), file, labelled=False) for file in _pictures(folder)]


def _pictures(folder: Path) -> list[Path]:
    return [file for file in _visible(folder) if file.suffix.lower() in PICTURE_SUFFIXES]


def _visible(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))

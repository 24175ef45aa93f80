"""Opening any kind of data set, chosen by its name and contents."""

from dataclasses import replace
from pathlib import Path

from nnapp.progress import Report, silent
from nnapp.storage import limits
from nnapp.storage.datasets.arrays import read_course, read_keras
from nnapp.storage.datasets.folders import files_under, other_files_note, read_folder
from nnapp.storage.datasets.idx import read_idx_pair, read_idx_set
from nnapp.storage.datasets.pixel_sets import PixelSet, at_full_brightness
from nnapp.storage.datasets.samples import SampleSet, drawings_in
from nnapp.storage.datasets.tables import read_table
from nnapp.storage.files import FileError, reading
from nnapp.storage.kinds import DRAWINGS_SUFFIXES, is_idx, is_table, kind_of


def load_data(path: Path, report: Report = silent) -> PixelSet | SampleSet:
    """A data set as it is stored."""
    if (kind := kind_of(path)) != "data":
        what = "a network, not" if kind == "network" else "not"
        raise FileError(path, f"is {what} a data set (CSV, IDX, .npz, .mat, .jsonl or a folder)")
    with reading(path, "a data set", limits.FILE_BYTES):
        content = _read(path, report)
        return at_full_brightness(content) if isinstance(content, PixelSet) else content


def _read(path: Path, report: Report) -> PixelSet | SampleSet:
    suffix = path.suffix.lower()
    if path.is_dir():
        files = files_under(path, report)
        if idx := [*filter(is_idx, files)]:
            others = other_files_note(sorted(set(files) - set(idx)))
            return replace(read_idx_set(idx, report), notes=others)
        return read_folder(path, files, report)
    if is_table(path):
        return read_table(path, report)
    if suffix in DRAWINGS_SUFFIXES:
        return SampleSet(drawings_in(path, report))
    if suffix in (".npz", ".mat"):
        return read_keras(path) if suffix == ".npz" else read_course(path)
    return read_idx_pair(path, report)

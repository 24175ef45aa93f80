"""Opening any kind of data set, chosen by its name and contents."""

from dataclasses import replace
from pathlib import Path

from nnapp.errors import UserError
from nnapp.progress import Report, silent
from nnapp.storage import limits
from nnapp.storage.archives import contents
from nnapp.storage.datasets.arrays import read_arrays
from nnapp.storage.datasets.folders import files_under, other_files_note, read_folder
from nnapp.storage.datasets.idx import read_idx_pair, read_idx_set
from nnapp.storage.datasets.parts import Part, part_named
from nnapp.storage.datasets.pixel_sets import PixelSet, at_full_brightness
from nnapp.storage.datasets.samples import SampleSet, drawings_in
from nnapp.storage.datasets.tables import read_table
from nnapp.storage.files import FileError, reading
from nnapp.storage.kinds import (
    DRAWINGS_SUFFIXES,
    has_rows_of_numbers,
    is_drawings,
    is_idx,
    is_picture,
    is_table,
    kind_of,
)
from nnapp.storage.named_arrays import ARRAY_SUFFIXES, MOST_FILES
from nnapp.wording import listed


def load_data(path: Path, report: Report = silent) -> PixelSet | SampleSet:
    """A data set as it is stored."""
    if (kind := kind_of(path)) != "data":
        what = "a network, not" if kind == "network" else "not"
        raise FileError(path, f"is {what} a data set (a table, arrays, IDX, drawings or a folder)")
    inside = contents(path)

    def as_named(text: str) -> str:
        """People know what is in a zip file by that file's name, and not by where it is unpacked."""
        return text.replace(str(inside), str(path))

    try:
        with reading(inside, "a data set", limits.FILE_BYTES):
            content = _read(inside, report)
            if isinstance(content, PixelSet):
                return at_full_brightness(content)
    except FileError as error:
        error.args = (as_named(str(error)),)
        raise
    if inside == path:
        return content
    samples = [replace(sample, source=as_named(sample.source)) for sample in content.samples]
    return SampleSet(samples, (*map(as_named, content.unreadable),), content.notes)


def _read(path: Path, report: Report) -> PixelSet | SampleSet:
    suffix = path.suffix.lower()
    if path.is_dir():
        return _read_folder(path, report)
    if suffix in DRAWINGS_SUFFIXES:
        return SampleSet(drawings_in(path, report))
    if suffix in ARRAY_SUFFIXES:
        return read_arrays(path)
    return read_table(path, report) if is_table(path) else read_idx_pair(path, report)


def _read_folder(folder: Path, report: Report) -> PixelSet | SampleSet:
    files = files_under(folder, report)
    if idx := [*filter(is_idx, files)]:
        others = other_files_note(sorted(set(files) - set(idx)))
        return replace(read_idx_set(idx, report), notes=others)
    is_for_pixels = len(files) <= MOST_FILES and sum(map(is_picture, files)) < 2
    if is_for_pixels and not any(map(is_drawings, files)):
        if any(file.suffix.lower() in ARRAY_SUFFIXES and file.parent == folder for file in files):
            return read_arrays(folder)
        if tables := [*filter(has_rows_of_numbers, files)]:
            return _joined_tables(tables, files, report)
    return read_folder(folder, files, report)


def _joined_tables(tables: list[Path], files: list[Path], report: Report) -> PixelSet:
    """A table for each part. A competition's test part has no labels, and is left out."""
    found: dict[Part, PixelSet] = {}
    notes = [*other_files_note(sorted(set(files) - set(tables)))]
    for table in tables:
        part = part_named(table.name) or "train"
        if part in found:
            raise UserError(
                f"holds several tables ({listed([t.name for t in tables[:4]])}): open one"
            )
        with reading(table, "a data set", limits.FILE_BYTES):
            one = read_table(table, report)
        if one.labelled or len(tables) == 1:
            found[part] = one
        else:
            notes += [f"Left out {table.name}, which has no labels."]
    if not found:
        raise UserError("holds several tables with no labels: open one")
    main = found.get("train") or next(iter(found.values()))
    parts = {part: one.main.in_classes(main.main.classes) for part, one in found.items()}
    return replace(main, parts=parts, notes=tuple(notes))

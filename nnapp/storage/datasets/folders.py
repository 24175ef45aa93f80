"""Folders of pictures and drawings, however deep. Each file is read, or counted as left out."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nnapp.errors import UserError
from nnapp.progress import Report
from nnapp.storage import limits
from nnapp.storage.datasets.folder_labels import FolderLabels
from nnapp.storage.datasets.parts import Part, part_named
from nnapp.storage.datasets.samples import Sample, SampleSet, drawings_in, pages_in
from nnapp.storage.kinds import is_drawings, is_picture
from nnapp.training.classes import NONE
from nnapp.wording import counted

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def files_under(folder: Path, report: Report) -> list[Path]:
    """All but hidden files. Links are followed, but no folder is entered twice."""
    entered: set[Path] = set()

    def walk(here: Path) -> Iterator[Path]:
        report(0)
        entered.add(here.resolve())
        for entry in sorted(os.scandir(here), key=lambda entry: entry.name):
            if entry.name.startswith(".") or entry.name.lower() in _SYSTEM_FILES:
                continue
            if not entry.is_dir():
                yield Path(entry)
            elif Path(entry).resolve() not in entered:
                yield from walk(Path(entry))

    files = []
    for file in walk(folder):
        files.append(file)
        if len(files) > limits.ROWS:
            raise UserError(f"holds more than {limits.ROWS:,} files, which is the limit")
    return files


def read_folder(folder: Path, files: Sequence[Path], report: Report) -> SampleSet:
    places = {file: file.relative_to(folder).parts[:-1] for file in files}
    labels = FolderLabels([place for file, place in places.items() if is_picture(file)])
    samples: list[Sample] = []
    unreadable, others = [], []
    for number, file in enumerate(files):
        report(number / len(files))
        try:
            if is_picture(file):
                label = labels.of[places[file]]
                part = _part([name for name in places[file] if name != label])
                samples += [_labelled(page, label, part) for page in pages_in(file)]
            elif is_drawings(file):
                part = _part((*places[file], file.stem))
                samples += [replace(sample, part=part) for sample in drawings_in(file)]
            else:
                others.append(file)
        except UserError as error:
            unreadable.append(str(error))
    if not samples:
        reason = f" that can be read. {unreadable[0]}" if unreadable else ""
        raise UserError(f"holds no tables, arrays, drawings or pictures{reason}")
    return SampleSet(samples, tuple(unreadable), (*labels.notes, *other_files_note(others)))


def other_files_note(files: Sequence[Path]) -> tuple[str, ...]:
    if not files:
        return ()
    return (f"Left out {counted(len(files), 'file')} of another kind, such as {files[0].name}.",)


def _part(names: Sequence[str]) -> Part:
    """The innermost name decides."""
    return next(filter(None, map(part_named, reversed(names))), "train")


def _labelled(sample: Sample, label: str, part: Part) -> Sample:
    return replace(
        sample,
        label=None if label.lower() in ("", NONE) else label,
        labelled=bool(label),
        part=part,
    )

"""Folders of pictures and drawings, however deep. Each file is read, or counted as left out."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nnapp.errors import UserError
from nnapp.progress import Report
from nnapp.storage import limits
from nnapp.storage.datasets.parts import Part, part_named
from nnapp.storage.datasets.samples import Sample, SampleSet, drawings_in, pages_in
from nnapp.storage.kinds import is_drawings, is_picture
from nnapp.wording import counted

_SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}
_DIGIT_LABEL = re.compile("[0-9]|none", re.IGNORECASE)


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
    labels = _labels({file: place for file, place in places.items() if is_picture(file)})
    samples: list[Sample] = []
    unreadable, others = [], []
    for number, file in enumerate(files):
        report(number / len(files))
        try:
            if file in labels:
                part = _part(places[file])
                samples += [_labelled(page, labels[file], part) for page in pages_in(file)]
            elif is_drawings(file):
                part = _part((*places[file], file.stem))
                samples += [replace(sample, part=part) for sample in drawings_in(file)]
            else:
                others.append(file)
        except UserError as error:
            unreadable.append(str(error))
    if not samples:
        reason = f" that can be read. {unreadable[0]}" if unreadable else ""
        raise UserError(f"holds no IDX files, drawings or pictures{reason}")
    return SampleSet(samples, tuple(unreadable), other_files_note(others))


def other_files_note(files: Sequence[Path]) -> tuple[str, ...]:
    if not files:
        return ()
    return (f"Left out {counted(len(files), 'file')} of another kind, such as {files[0].name}.",)


def _part(names: Sequence[str]) -> Part:
    """The innermost name decides."""
    return next(filter(None, map(part_named, reversed(names))), "train")


def _labels(places: dict[Path, tuple[str, ...]]) -> dict[Path, str]:
    """For each picture, the name of the folder that labels it, or "" if none does."""
    ways = {
        place: tuple(name.strip() for name in place if not part_named(name))
        for place in set(places.values())
    }
    while len(outer := {way[0] for way in ways.values() if way}) == 1:
        if _DIGIT_LABEL.fullmatch(outer.pop()):
            break
        ways = {place: way[1:] for place, way in ways.items()}  # it only wraps the set
    labels = {place: _label(way) for place, way in ways.items()}
    return {file: labels[place] for file, place in places.items()}


def _label(way: tuple[str, ...]) -> str:
    """A digit's folder may lie inside a writer's, or hold one."""
    digits = [*dict.fromkeys(name.lower() for name in way if _DIGIT_LABEL.fullmatch(name))]
    if len(digits) > 1:
        raise UserError(
            f"has pictures in {'/'.join(way)}, which could be labelled {digits[0]} or {digits[1]}: "
            "rename the folders that are not labels"
        )
    if way and not digits:
        raise UserError(f"has pictures in {way[0]!r}, and labels must be 0 to 9 or none")
    return digits[0] if digits else ""


def _labelled(sample: Sample, label: str, part: Part) -> Sample:
    return replace(
        sample, label=None if label in ("", "none") else label, labelled=bool(label), part=part
    )

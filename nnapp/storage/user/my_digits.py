"""The user's own drawings. Those of a set share one file, so that any change is a single write."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from nnapp.errors import UserError
from nnapp.progress import Report, silent
from nnapp.storage.datasets.drawings import (
    Drawing,
    drawing_line,
    parse_drawings,
    read_drawings,
    strokes_text,
)
from nnapp.storage.files import make_folder, patiently, unused_path, write_text
from nnapp.storage.user.home import home


@dataclass(frozen=True)
class StoredDrawing:
    drawing: Drawing
    strokes: str  # as they stand in the file

    @classmethod
    def of(cls, drawing: Drawing) -> "StoredDrawing":
        return cls(drawing, strokes_text(drawing.strokes))


@dataclass
class Found:
    drawings: dict[str, StoredDrawing] = field(default_factory=dict)  # by id
    whole: list[Path] = field(default_factory=list)  # files whose every drawing is among them
    damaged: list[Path] = field(default_factory=list)  # files that gave only some
    imported: list[Path] = field(default_factory=list)  # files that may hold more than drawings
    problems: list[str] = field(default_factory=list)


def folder() -> Path:
    return home("my-digits")


def load_all(report: Report = silent, place: Path | None = None) -> Found:
    """Every file in the folder. If a drawing is in two, the later file's counts."""
    found = Found()
    for path in sorted((place or folder()).glob("*.jsonl")):
        try:
            drawings = read_drawings(path, report)
            is_own = re.fullmatch(r"\d{20}-[0-9a-f]{6}", path.stem)
            (found.whole if is_own else found.imported).append(path)
        except UserError as error:
            found.problems.append(str(error))
            drawings = _whole_lines(path)
            found.damaged += [path] if drawings else []
        for number, drawing in enumerate(drawings):
            report(0)
            name, same_id = drawing.id, found.drawings.get(drawing.id)
            if "-" not in name or (same_id and same_id.drawing.fingerprint != drawing.fingerprint):
                name = f"{path.stem}-{number:07}"
            found.drawings[name] = StoredDrawing.of(replace(drawing, id=name))
    return found


def save_all(
    drawings: Iterable[StoredDrawing], name: str, replacing: Found, place: Path | None = None
) -> None:
    """Write one file. Only then are the files that the drawings came from put away."""
    path = make_folder(place or folder()) / f"{name}.jsonl"
    text = "".join(drawing_line(stored.drawing, stored.strokes) for stored in drawings)
    if text:
        write_text(path, text)
    for old in [*replacing.whole, *[path] * (not text)]:
        with suppress(OSError):
            patiently(old.unlink)
    for suffix, files in ((".damaged", replacing.damaged), (".imported", replacing.imported)):
        for old in files:
            with suppress(OSError):
                patiently(partial(old.rename, unused_path(old.with_suffix(suffix))))


def _whole_lines(path: Path) -> list[Drawing]:
    drawings = []
    with suppress(OSError), path.open(encoding="utf-8", errors="replace") as file:
        for line in file:
            with suppress(UserError, ValueError, RecursionError):
                drawings += parse_drawings(line)
    return drawings

"""Data sets of handwriting, which has still to be split and framed."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from nnapp.handwriting.paths import SIGNS
from nnapp.network.network import DIGITS
from nnapp.progress import Report, silent
from nnapp.storage.datasets.drawings import Drawing, read_drawings
from nnapp.storage.datasets.parts import Part
from nnapp.storage.files import FileError, reading
from nnapp.storage.limits import FILE_BYTES


class Page(NamedTuple):
    """One picture in a file. It is opened only when it is read."""

    path: Path
    number: int = 0


@dataclass(frozen=True)
class Sample:
    """Handwriting with its right reading, if known."""

    source: str
    content: Drawing | Page
    label: str | None = None
    labelled: bool = True
    part: Part = "train"

    @property
    def is_number(self) -> bool:
        """Whether its label is the text of some digits, perhaps with signs."""
        letters = set(self.label or "")
        return bool(letters & {*DIGITS}) and letters <= {*DIGITS, *SIGNS, *" \n?"}

    def error(self, problem: str) -> FileError:
        if isinstance(self.content, Page):
            return FileError(self.content.path, problem)
        file = self.source.rpartition(":")[0] or self.source
        return FileError(Path(file), f"line {self.content.line} {problem}")

    def fingerprint(self) -> int:
        """Taken from the source, so that it outlasts any change in how ink is framed."""
        if isinstance(self.content, Drawing):
            return self.content.fingerprint
        with reading(self.content.path, "a picture", FILE_BYTES):
            return crc32(self.content.path.read_bytes(), self.content.number)


@dataclass(frozen=True)
class SampleSet:
    samples: list[Sample]
    unreadable: tuple[str, ...] = ()  # a line about each file that would not open
    notes: tuple[str, ...] = ()

    @property
    def labelled(self) -> bool:
        return any(sample.labelled for sample in self.samples)


def drawings_in(path: Path, report: Report = silent) -> list[Sample]:
    return [
        Sample(f"{path}:{number}", drawing, drawing.label, drawing.labelled)
        for number, drawing in enumerate(read_drawings(path, report), 1)
    ]


def pages_in(path: Path) -> list[Sample]:
    from nnapp.storage.pictures import page_numbers  # Pillow is slow to import

    numbers = page_numbers(path)
    return [
        Sample(f"{path}:{count}" if len(numbers) > 1 else str(path), Page(path, n), labelled=False)
        for count, n in enumerate(numbers, 1)
    ]

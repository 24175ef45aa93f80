"""What the tabs share: the network in use, what it is looking at, and what it makes of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from nnapp.errors import UserError
from nnapp.handwriting.framing import ALL_STEPS, Steps
from nnapp.handwriting.ink import Box
from nnapp.handwriting.reading import Character, Reading, Writing, read, read_pixels
from nnapp.handwriting.sketch import PAGE, Sketch
from nnapp.network.arrays import Floats
from nnapp.storage.networks.model import Model


@dataclass(frozen=True, eq=False)
class Picture:
    image: QImage
    writing: Writing


@dataclass(frozen=True, eq=False)
class ReadyPixels:
    """A data set's digit, which reaches the network untouched."""

    image: Floats
    caption: str


class State(QObject):
    network_changed = Signal()
    input_changed = Signal()  # not for each movement of the pen
    reading_changed = Signal()
    noticed = Signal(str)  # passing news
    told = Signal(str)  # news that should stay on show
    went_wrong = Signal(str)
    draw_wanted = Signal()  # someone asks to see the Draw tab

    def __init__(self, parent: QObject, model: Model) -> None:
        super().__init__(parent)
        self.model = model
        self.source = model.name  # a built-in name, a file, or "run:<id>"
        self.known_accuracy: float | None = None  # on MNIST's test digits
        self.sketch = Sketch()
        self.page = Box(-PAGE / 2, -PAGE / 2, PAGE / 2, PAGE / 2)
        self.given: Picture | ReadyPixels | None = None  # shown instead of the sketch
        self.steps = ALL_STEPS
        self.writing, self.reading, self.selected = Writing(), Reading(), 0

    @property
    def character(self) -> Character | None:
        """The one whose input and outputs are on show."""
        return self.reading.characters[self.selected] if self.reading.characters else None

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show the user whatever goes wrong inside, if it is theirs to put right."""
        try:
            yield
        except UserError as error:
            self.went_wrong.emit(str(error))

    def report_damage(self, problems: list[str]) -> None:
        if problems:
            more = f" ({len(problems) - 1} more would not open either.)" * (len(problems) > 1)
            self.went_wrong.emit(f"A stored file was left as it is. {problems[0]}{more}")

    def use(self, model: Model, source: str, accuracy: float | None = None) -> None:
        self.model, self.source, self.known_accuracy = model, source, accuracy
        self._read()
        self.network_changed.emit()

    def show(self, given: Picture | ReadyPixels) -> None:
        self.sketch.clear()
        self.given, self.selected = given, 0
        self.writing = given.writing if isinstance(given, Picture) else Writing()
        self._read()
        self.input_changed.emit()

    def set_steps(self, steps: Steps) -> None:
        self.steps = steps
        self._read()

    def select(self, number: int) -> None:
        if number != self.selected and 0 <= number < len(self.reading.characters):
            self.selected = number
            self.reading_changed.emit()

    def clear(self) -> None:
        self.sketch.clear()
        self.sketch_changed()

    def undo(self) -> None:
        self.sketch.undo()
        self.sketch_changed()

    def redo(self) -> None:
        self.sketch.redo()
        self.sketch_changed()

    def sketch_changed(self) -> None:
        self.pen_moved()
        self.input_changed.emit()

    def pen_moved(self) -> None:
        """Read the sketch again, and select the character that the last stroke belongs to."""
        pieces = self.sketch.pieces
        self.given, self.writing = None, Writing.of_pieces(pieces)
        for number, mark in enumerate(self.writing.marks):
            if any(stroke is pieces[-1].strokes[0] for stroke in mark.strokes):
                self.selected = number
        self._read()

    def _read(self) -> None:
        if isinstance(self.given, ReadyPixels):
            self.reading = read_pixels(self.model.network, self.given.image)
        else:
            if self.given is None:
                self.writing = replace(self.writing, page=self.page)
            self.reading = read(self.model.network, self.writing, self.steps)
        self.selected = max(min(self.selected, len(self.reading.characters) - 1), 0)
        self.reading_changed.emit()

"""What the network in use is looking at, and what it makes of it."""

import io
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nnapp.experiments.opening import writing_in_picture
from nnapp.handwriting.framing import ALL_STEPS, Steps
from nnapp.handwriting.ink import Box, strokes_along
from nnapp.handwriting.reading import Character, Reading, Writing, read, read_pixels
from nnapp.handwriting.sketch import PAGE, Point, Sketch
from nnapp.network.arrays import Floats
from nnapp.network.network import Network
from nnapp.progress import Report
from nnapp.state.jobs import Workers
from nnapp.state.undo import NO_CHANGE, Change, Undoable
from nnapp.storage.networks.formats import splitter
from nnapp.storage.resources import mnist_part
from nnapp.training.examples import Examples

if TYPE_CHECKING:
    from PIL import Image

MOST_READ_AT_ONCE = 100  # characters; more are read off the window's thread


@dataclass(frozen=True, eq=False)
class Picture:
    jpeg: bytes  # only for showing, and small enough for many to wait in the undo history
    writing: Writing
    source: Path
    page: int = 0
    pages: int = 1

    @classmethod
    def read(cls, picture: "Image.Image", source: Path, report: Report) -> "Picture":
        writing, jpeg = writing_in_picture(picture, source, report), io.BytesIO()
        picture.save(jpeg, "JPEG", quality=92, subsampling=0)
        return cls(jpeg.getvalue(), writing, source)


@dataclass(frozen=True, eq=False)
class ReadyPixels:
    """A data set's digit, which reaches the network untouched."""

    image: Floats
    label: str | None  # the name of its class
    caption: str

    @classmethod
    def of(
        cls, examples: Examples, row: int, source: str, labelled: bool = True, remark: str = ""
    ) -> "ReadyPixels":
        label = examples.name(row) if labelled else None
        return cls(
            examples.image(row),
            label,
            (f"{source}, labelled {label}" if label else source) + remark,
        )


Answer = int | str | None  # the number of a class, a sign, or neither
Content = Sketch | Picture | ReadyPixels


class CurrentInput:
    def __init__(
        self,
        network: Network,
        workers: Workers,
        undoable: Undoable,
        content_changed: Callable[[], object],  # not for each movement of the pen
        reading_changed: Callable[[], object],
    ) -> None:
        self._network, self._undoable = network, undoable
        self._content_changed, self._reading_changed = content_changed, reading_changed
        self._before_stroke: Content | None = None
        self._slow_reading = workers.job()
        self._page = Box(-PAGE / 2, -PAGE / 2, PAGE / 2, PAGE / 2)
        self.content: Content = Sketch()
        self.steps = ALL_STEPS
        self._corrections: dict[Box, Answer] = {}  # by the box round each corrected mark
        self._uncorrected = Reading()
        self._writing, self.reading, self.selected = Writing(), Reading(), 0

    @property
    def writing(self) -> Writing:
        return self._writing.as_read_by(self._network)

    @property
    def character(self) -> Character | None:
        """The one whose input and outputs are on show."""
        return self.reading.characters[self.selected] if self.reading.characters else None

    @property
    def sketch(self) -> Sketch:
        """Empty while a picture or a data set's digit is on show."""
        return self.content if isinstance(self.content, Sketch) else Sketch()

    @property
    def is_empty(self) -> bool:
        return isinstance(self.content, Sketch) and not self.content.pieces

    @property
    def pen_is_down(self) -> bool:
        return self._before_stroke is not None

    @property
    def reads_digits(self) -> bool:
        return self._network.for_digits

    @property
    def is_being_read(self) -> bool:
        return self._slow_reading.busy

    def read_with(self, network: Network) -> None:
        self._network, self._corrections = network, {}
        self._read()

    def show(self, content: Content, change: str = "opening") -> None:
        self.lift_pen()
        before = self.content
        self._undoable(change, lambda: self._become(content), lambda: self._become(before))

    def show_test_digit(self) -> None:
        digits = mnist_part("test")
        self.show(ReadyPixels.of(digits, random.randrange(len(digits)), "An MNIST test digit"))

    def clear(self) -> None:
        if not self.is_empty:
            self.show(Sketch(), "clearing")

    def erase_along(self, start: Point, end: Point) -> None:
        erased = self.sketch.erased_along(start, end)
        if len(erased.pieces) < len(self.sketch.pieces):
            self.show(erased, "erasing")

    def press_pen(self, point: Point, page: Box) -> None:
        self.lift_pen()
        self._before_stroke, self._page = self.content, page
        self.content = self.sketch.with_stroke_at(point)

    def move_pen(self, point: Point) -> None:
        """This only inks. `read_ink` can then read many movements at once."""
        self.content = self.sketch.extended_to(point)

    def lift_pen(self) -> None:
        before, after, self._before_stroke = self._before_stroke, self.content, None
        if before is not None:
            self._undoable("stroke", lambda: self._become(after), lambda: self._become(before))

    def read_ink(self) -> None:
        """Read the sketch again, and select the character that the pen last touched."""
        if not isinstance(self.content, Sketch):
            return
        pieces = self.content.pieces
        self._writing = Writing.of_ink(pieces, splitter(), self._page)
        if marks := self.writing.marks:
            tip = pieces[-1].points[-1]
            self.selected = int(
                np.argmin([np.abs(mark.points - tip).sum(axis=1).min() for mark in marks])
            )
        self._read()

    def correct(
        self, answer: Answer, keep: Callable[[Sequence[Floats], str | None], Change]
    ) -> None:
        """Say what the selected character is. `keep` gives the change that saves it, if no sign."""
        character, network, before = self.character, self._network, self._corrections
        if character and character.mark:
            after = before | {character.mark.box: answer}
            label = network.classes[answer] if isinstance(answer, int) else None
            # A slash that was saved as "not a digit" would teach a network to refuse a 1.
            is_sign = isinstance(answer, str)
            save, unsave = NO_CHANGE if is_sign else keep(strokes_along(character.mark), label)

            def use(corrections: dict[Box, Answer], store: Callable[[], object]) -> None:
                self._corrections = corrections if network is self._network else {}
                store()
                self._show_reading(self._uncorrected)

            self._undoable("correction", partial(use, after, save), partial(use, before, unsave))

    def set_steps(self, steps: Steps) -> None:
        self.steps = steps
        self._read()

    def select(self, number: int) -> None:
        if number != self.selected and 0 <= number < len(self.reading.characters):
            self.selected = number
            self._reading_changed()

    def _become(self, content: Content) -> None:
        self.content, self._before_stroke = content, None
        if isinstance(content, Sketch):
            self.read_ink()
        else:
            self._writing = content.writing if isinstance(content, Picture) else Writing()
            self.selected = 0
            self._read()
        self._content_changed()

    def _read(self) -> None:
        network, writing, steps = self._network, self.writing, self.steps
        self._slow_reading.cancel()
        if isinstance(self.content, ReadyPixels):
            self._show_reading(read_pixels(network, self.content.image))
        elif len(writing.marks) <= MOST_READ_AT_ONCE:
            self._show_reading(read(network, writing, steps))
        else:
            self._slow_reading.start(
                lambda handle: read(network, writing, steps, handle.report), self._show_reading
            )
            self.reading = Reading()
            self._reading_changed()

    def _show_reading(self, reading: Reading) -> None:
        self.reading = self._uncorrected = reading
        if self._corrections and self.writing.marks and reading.characters:
            found = [
                _corrected(c, self._corrections[c.mark.box])
                if c.mark and c.mark.box in self._corrections
                else c
                for c in reading.characters
            ]
            self.reading = Reading.of(found, self._network.for_digits)
        self.selected = max(min(self.selected, len(reading.characters) - 1), 0)
        self._reading_changed()


def _corrected(character: Character, answer: Answer) -> Character:
    digit, sign = (None, answer) if isinstance(answer, str) else (answer, "")
    return replace(character, digit=digit, sign=sign, corrected=True)

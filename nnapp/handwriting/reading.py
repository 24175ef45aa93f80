"""What a network makes of some writing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nnapp.handwriting.framing import ALL_STEPS, Steps, framed
from nnapp.handwriting.grouping import characters
from nnapp.handwriting.ink import Box, Mark, combined, traced
from nnapp.handwriting.layout import reading_order
from nnapp.network.arrays import Floats
from nnapp.network.network import REFUSED, Network
from nnapp.progress import Report, reported, silent
from nnapp.training.examples import resized

FAINT = 0.5  # a largest output below this is no firm answer
CLOSE = 0.3  # a second output above this share of the first is worth a mention


@dataclass(frozen=True, eq=False)
class Writing:
    """Ink that has been split into characters. Any network can read it."""

    marks: tuple[Mark, ...] = ()
    separators: tuple[str, ...] = ()  # what comes before each mark in the text
    page: Box | None = None
    pieces: tuple[Mark, ...] = ()  # all the ink, with the dots that belong to no digit
    _images: dict[Steps, Floats] = field(default_factory=dict, init=False, repr=False)

    def images(self, steps: Steps = ALL_STEPS, report: Report = silent) -> Floats:
        """A flat 28x28 image for each mark. They are kept, for the next network to read."""
        if steps not in self._images:
            marks = reported(self.marks, report)
            self._images[steps] = np.array([framed(m, self.page, steps).ravel() for m in marks])
        return self._images[steps]

    @cached_property
    def as_one(self) -> "Writing":
        """All the ink as a single symbol."""
        return Writing((combined(self.pieces),), ("",), self.page) if self.pieces else self

    def as_read_by(self, network: Network) -> "Writing":
        """Only digits are split, since nothing is known of how other symbols are written."""
        return self if network.for_digits else self.as_one

    @classmethod
    def of_marks(cls, marks: Sequence[Mark], page: Box | None, pieces: Sequence[Mark]) -> "Writing":
        order = reading_order([mark.box for mark in marks])
        separators = tuple(before for _, before in order)
        return cls(tuple(marks[n] for n, _ in order), separators, page, tuple(pieces))

    @classmethod
    def of_pieces(cls, pieces: Sequence[Mark], page: Box | None = None) -> "Writing":
        groups = characters(pieces)
        return cls.of_marks(
            [combined([pieces[n] for n in group]) for group in groups], page, pieces
        )

    @classmethod
    def of_strokes(cls, strokes: Sequence[Floats]) -> "Writing":
        return cls.of_pieces([traced(stroke) for stroke in strokes if len(stroke)])


@dataclass(frozen=True, eq=False)
class Character:
    image: Floats  # square, and exactly what the network was given
    outputs: Floats
    digit: int | None  # the number of its class, or None if it is refused
    mark: Mark | None
    source: Floats  # the flat image, before it was brought to the network's size
    classes: tuple[str, ...]
    corrected: bool = False  # whether `digit` is the user's word, and not the network's

    @property
    def name(self) -> str:
        return "?" if self.digit is None else self.classes[self.digit]

    @cached_property
    def second_guess(self) -> int | None:
        second, first = np.argsort(self.outputs)[-2:]
        close = self.outputs[second] > CLOSE * self.outputs[first]
        return int(second) if close and self.digit is not None and not self.corrected else None

    @property
    def is_doubtful(self) -> bool:
        is_faint = self.digit is not None and not self.corrected and self.outputs.max() < FAINT
        return bool(is_faint or self.second_guess is not None)


@dataclass(frozen=True, eq=False)
class Reading:
    characters: tuple[Character, ...] = ()
    text: str | None = None  # None when nothing is read as a digit
    places: tuple[
        int | None, ...
    ] = ()  # for each letter of the text, the character that it is from


def read(
    network: Network, writing: Writing, steps: Steps = ALL_STEPS, report: Report = silent
) -> Reading:
    writing = writing.as_read_by(network)
    if not writing.marks:
        return Reading()
    found = _recognise(network, writing.images(steps, report), writing.marks)
    return spelt_out(found, writing.separators, network.for_digits)


def spelt_out(found: Sequence[Character], separators: Sequence[str], as_digits: bool) -> Reading:
    if not as_digits:
        text = None if found[0].digit is None else found[0].name
        return Reading(tuple(found), text, (0,) * len(text or ""))
    lines: list[list[tuple[str, int | None]]] = [[]]
    for number, (before, character) in enumerate(zip(separators, found, strict=True)):
        lines += [[]] * (before == "\n")
        lines[-1] += [*[(before, None)] * bool(before), (character.name, number)]
    kept = [
        pair for line in lines if _is_numeric("".join(name for name, _ in line)) for pair in line
    ]
    kept = kept[1:] if kept and kept[0][1] is None else kept
    return Reading(
        tuple(found), "".join(name for name, _ in kept) or None, tuple(n for _, n in kept)
    )


def _is_numeric(line: str) -> bool:
    """In a line of words, such as a heading, a few letters will always pass for digits."""
    digits, others = sum(map(str.isdigit, line)), line.count("?")
    return digits > 0 and others <= max(digits, 2)


def read_pixels(network: Network, image: Floats) -> Reading:
    """Read a data set's digit as it stands, by the largest output, as scoring does."""
    (found,) = _recognise(network, image.reshape(1, -1), [None])
    return Reading((found,), found.name)


def reread(network: Network, character: Character) -> Character:
    """What another network makes of the same character."""
    (found,) = _recognise(network, character.source.reshape(1, -1), [character.mark])
    return found


def _recognise(
    network: Network, images: Floats, marks: Sequence[Mark | None]
) -> tuple[Character, ...]:
    inputs = resized(images, network.side)
    all_outputs, side = network.outputs(inputs), network.side
    answers = network.answers(all_outputs, may_refuse=marks[0] is not None).tolist()
    found = []
    for n, (mark, answer) in enumerate(zip(marks, answers, strict=True)):
        is_speck = network.for_digits and network.threshold is not None and mark and mark.is_dot
        digit = None if answer == REFUSED or is_speck else answer
        seen = inputs[n].reshape(side, side)
        found.append(Character(seen, all_outputs[n], digit, mark, images[n], network.classes))
    return tuple(found)

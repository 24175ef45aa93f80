"""What a network makes of some writing."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nnapp.handwriting.framing import ALL_STEPS, Steps, framed
from nnapp.handwriting.ink import Box, Mark, combined, traced
from nnapp.handwriting.paths import SIGNS
from nnapp.handwriting.spelling import UNKNOWN, is_disputed, is_unexplained, spelt
from nnapp.handwriting.splitting import Glyph, split
from nnapp.network.arrays import Floats
from nnapp.network.network import REFUSED, Network
from nnapp.progress import Report, reported, silent
from nnapp.training.examples import resized

FAINT = 0.5  # a largest output below this is no firm answer
CLOSE = 0.3  # a second output above this share of the first is worth a mention
CLEAR_LEAD = 1.5  # of one way to split a line over the next best


@dataclass(frozen=True, eq=False)
class Writing:
    """Ink that has been split into characters. Any network can read it."""

    glyphs: tuple[Glyph, ...] = ()
    ink: tuple[Mark, ...] = ()  # all of it, with the dots that belong to no character
    page: Box | None = None
    _images: dict[Steps, Floats] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of_ink(
        cls,
        ink: Sequence[Mark],
        splitter: Network,
        page: Box | None = None,
        report: Report = silent,
    ) -> "Writing":
        return cls(split(ink, splitter, report), tuple(ink), page)

    @classmethod
    def of_strokes(cls, strokes: Sequence[Floats], splitter: Network) -> "Writing":
        return cls.of_ink([traced(stroke) for stroke in strokes if len(stroke)], splitter)

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        return tuple(glyph.mark for glyph in self.glyphs)

    @cached_property
    def as_one(self) -> "Writing":
        """All the ink as a single symbol."""
        return Writing((Glyph(combined(self.ink)),), self.ink, self.page) if self.ink else self

    def as_read_by(self, network: Network) -> "Writing":
        """Only digits are split, since nothing is known of how other symbols are written."""
        return self if network.for_digits else self.as_one

    def images(self, steps: Steps = ALL_STEPS, report: Report = silent) -> Floats:
        """A flat 28x28 image for each character. They are kept, for the next network to read."""
        if steps not in self._images:
            marks = reported(self.marks, report)
            self._images[steps] = np.array([framed(m, self.page, steps).ravel() for m in marks])
        return self._images[steps]


@dataclass(frozen=True, eq=False)
class Character:
    image: Floats  # square, and exactly what the network was given
    outputs: Floats
    digit: int | None  # the number of its class; None for a sign, or if it is refused
    glyph: Glyph | None  # a data set's ready pixels have none
    source: Floats  # the flat image, before it was brought to the network's size
    classes: tuple[str, ...]
    sign: str = ""
    corrected: bool = False  # whether this is the user's word, and not the network's

    @property
    def mark(self) -> Mark | None:
        return self.glyph.mark if self.glyph else None

    @property
    def name(self) -> str:
        return self.sign or UNKNOWN if self.digit is None else self.classes[self.digit]

    @cached_property
    def second_guess(self) -> int | None:
        second, first = np.argsort(self.outputs)[-2:]
        close = self.outputs[second] > CLOSE * self.outputs[first]
        return int(second) if close and self.digit is not None and not self.corrected else None

    @property
    def is_doubtful(self) -> bool:
        if self.corrected or self.name == UNKNOWN:
            return False
        is_faint = not self.sign and self.outputs.max() < FAINT
        return bool(
            is_faint
            or self.second_guess is not None
            or (self.glyph and self.glyph.lead < CLEAR_LEAD)
        )


@dataclass(frozen=True, eq=False)
class Reading:
    characters: tuple[Character, ...] = ()
    text: str | None = None  # None when nothing is read as a digit
    places: tuple[
        int | None, ...
    ] = ()  # for each letter of the text, the character that it is from

    @classmethod
    def of(cls, found: Sequence[Character], as_digits: bool) -> "Reading":
        if not as_digits:
            text = None if found[0].digit is None else found[0].name
            return cls(tuple(found), text, (0,) * len(text or ""))
        letters = spelt([(c.glyph.before if c.glyph else "", c.name) for c in found])
        return cls(
            tuple(found),
            "".join(letter for letter, _ in letters) or None,
            tuple(n for _, n in letters),
        )


def read(
    network: Network, writing: Writing, steps: Steps = ALL_STEPS, report: Report = silent
) -> Reading:
    writing = writing.as_read_by(network)
    if not writing.glyphs:
        return Reading()
    found = _recognise(
        network, writing.images(steps, report), writing.glyphs, len(writing.glyphs) == 1
    )
    return Reading.of(found, network.for_digits)


def read_pixels(network: Network, image: Floats) -> Reading:
    """Read a data set's digit as it stands, by the largest output, as scoring does."""
    return Reading.of(_recognise(network, image.reshape(1, -1), [None], True), False)


def reread(network: Network, reading: Reading, number: int) -> Character:
    """What another network makes of one of the characters."""
    character = reading.characters[number]
    (found,) = _recognise(
        network, character.source.reshape(1, -1), [character.glyph], len(reading.characters) == 1
    )
    return found


def _recognise(
    network: Network, images: Floats, glyphs: Sequence[Glyph | None], is_alone: bool
) -> tuple[Character, ...]:
    inputs = resized(images, network.side)
    all_outputs, side = network.outputs(inputs), network.side
    answers = network.answers(all_outputs, may_refuse=glyphs[0] is not None).tolist()
    found = []
    for n, (glyph, answer) in enumerate(zip(glyphs, answers, strict=True)):
        sign = glyph.kind if glyph and glyph.kind in SIGNS else ""
        may_refuse = network.for_digits and network.threshold is not None
        is_unknown = glyph and not is_alone and is_unexplained(glyph)
        is_refused = answer == REFUSED or (
            glyph
            and may_refuse
            and (
                glyph.mark.is_dot
                or (not is_alone and is_disputed(glyph, answer, all_outputs[n, answer]))
            )
        )
        digit = None if is_refused or is_unknown or sign else answer
        seen = inputs[n].reshape(side, side)
        found.append(
            Character(
                seen,
                all_outputs[n],
                digit,
                glyph,
                images[n],
                network.classes,
                "" if is_unknown else sign,
            )
        )
    return tuple(found)

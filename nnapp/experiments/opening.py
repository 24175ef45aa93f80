"""Opening a data set, and getting from handwriting to the pixels that a network learns from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from nnapp.errors import UserError
from nnapp.experiments.conventions import conventional
from nnapp.handwriting.framing import SIDE, framed
from nnapp.handwriting.ink import Box, combined
from nnapp.handwriting.paths import SIGNS
from nnapp.handwriting.reading import Writing
from nnapp.network.network import DIGITS, REFUSED
from nnapp.progress import Report, silent
from nnapp.storage.datasets.drawings import Drawing
from nnapp.storage.datasets.loading import load_data
from nnapp.storage.datasets.parts import Part
from nnapp.storage.datasets.pixel_sets import PixelSet
from nnapp.storage.datasets.samples import Sample, SampleSet
from nnapp.storage.files import FileError, about_file
from nnapp.storage.networks.formats import splitter
from nnapp.training.classes import LabelError, class_number, classify
from nnapp.training.examples import Examples
from nnapp.wording import counted

if TYPE_CHECKING:
    from PIL import Image

Content = PixelSet | SampleSet


def open_data(path: Path, as_stored: bool = False, report: Report = silent) -> Content:
    content = load_data(path, report)
    if isinstance(content, SampleSet):
        return content
    with about_file(path):
        return conventional(content, as_stored, report)


def open_labelled(path: Path, as_stored: bool = False, report: Report = silent) -> Content:
    content = open_data(path, as_stored, report)
    if not content.labelled:
        problem = "has no labels, so it can only be read, with predict."
        raise FileError(path, " ".join((problem, *content.notes)))
    return content


def writing_of(sample: Sample, report: Report = silent) -> Writing:
    if isinstance(sample.content, Drawing):
        return Writing.of_strokes(sample.content.strokes, splitter())
    from nnapp.storage.pictures import open_picture

    return writing_in_picture(open_picture(*sample.content), sample.content.path, report)


def writing_in_picture(picture: "Image.Image", source: Path, report: Report = silent) -> Writing:
    # Pillow and SciPy are slow to import, and drawings need neither.
    from nnapp.handwriting.picture.finding import ink_in

    with about_file(source):
        return Writing.of_ink(ink_in(picture, report), splitter(), Box(0, 0, *picture.size), report)


def writings(
    samples: Sequence[Sample], unreadable: list[str], report: Report
) -> Iterator[tuple[Sample, Writing]]:
    """Each sample that can be read. A line about each of the others is added to `unreadable`."""
    for number, sample in enumerate(samples):
        report(done := number / len(samples))
        try:
            yield sample, writing_of(sample, lambda _: report(done))
        except UserError as error:
            unreadable.append(str(error))


def left_out(content: SampleSet, unreadable: Sequence[str]) -> tuple[str, ...]:
    """The set's notes, and a line on each kind of sample that no score or training can use."""
    notes = [*content.notes]
    if unreadable:
        notes += [
            f"Left out {counted(len(unreadable), 'file')} that cannot be read. {unreadable[0]}"
        ]
    unlabelled = [sample for sample in content.samples if not sample.labelled]
    if unlabelled and content.labelled:
        notes += [f"Left out {len(unlabelled):,} with no label, such as {unlabelled[0].source}."]
    return tuple(notes)


def as_pixel_set(
    content: Content, report: Report = silent, classes: tuple[str, ...] | None = None
) -> PixelSet:
    """Frame each symbol as reading would. A number gives one image for each of its digits.

    The `classes` are found among the labels, unless they are given.
    """
    if isinstance(content, PixelSet):
        return content
    samples = [sample for sample in content.samples if sample.labelled or not content.labelled]
    classes = classes or _classes_of(samples)
    rows: dict[Part, list[tuple[bytes, int, int]]] = {}
    unreadable, unusable = [*content.unreadable], Counter[str]()
    for sample, writing in writings(samples, unreadable, report):
        glyphs = (writing if classes == DIGITS else writing.as_one).glyphs
        marks = tuple(glyph.mark for glyph in glyphs if glyph.kind not in SIGNS)
        wanted = class_numbers(sample, classes)
        if marks and len(wanted) == 1:
            marks = (
                combined(writing.marks if sample.label in DIGITS and classes == DIGITS else marks),
            )
        if len(marks) != len(wanted):
            unusable["whose marks do not match the label" if marks else "with no ink"] += 1
            continue
        for mark, label in zip(marks, wanted, strict=True):
            pixels = Examples.of_images(framed(mark)[None]).pixels.tobytes()
            rows.setdefault(sample.part, []).append((pixels, label, sample.fingerprint()))
    notes = left_out(content, unreadable)
    notes += tuple(f"Left out {count:,} {reason}." for reason, count in unusable.items())
    if not rows:
        raise UserError(" ".join(("has nothing that can be used.", *notes)))
    parts = {part: _examples(some, classes) for part, some in rows.items()}
    return PixelSet(parts, content.labelled, notes)


def class_numbers(sample: Sample, classes: tuple[str, ...]) -> list[int]:
    """One for each character that its label names."""
    if sample.label is None:
        return [REFUSED]
    if classes == DIGITS and sample.is_number:
        return [int(character) for character in sample.label if character.isdigit()]
    try:
        return [class_number(sample.label, classes)]
    except UserError as error:
        raise sample.error(str(error)) from error


def _classes_of(samples: Sequence[Sample]) -> tuple[str, ...]:
    """A drawing labelled 12 shows two digits, but a folder named 12 is a class."""
    named = [sample for sample in samples if sample.label]
    numbers = [sample.is_number and isinstance(sample.content, Drawing) for sample in named]
    if all(numbers):
        return DIGITS
    try:
        return classify([sample.label or "" for sample in named])[0]
    except LabelError as error:
        stray = named[numbers.index(False) if numbers[error.row] else error.row]
        problem = f"the label {stray.label!r:.22} among numbers" if numbers[error.row] else error
        raise stray.error(f"has {problem}") from error


def _examples(rows: list[tuple[bytes, int, int]], classes: tuple[str, ...]) -> Examples:
    pixels, labels, fingerprints = zip(*rows, strict=True)
    images = np.frombuffer(b"".join(pixels), np.uint8).reshape(-1, SIDE * SIDE)
    return Examples(images, np.array(labels, np.int8), classes, np.array(fingerprints, np.uint32))

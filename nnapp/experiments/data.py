"""Turning whatever data the user has into the three sets that training takes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from nnapp.errors import UserError
from nnapp.experiments.evaluating import check_labelled, writing_of
from nnapp.handwriting.framing import SIDE, framed
from nnapp.handwriting.ink import combined
from nnapp.progress import Report, silent
from nnapp.storage.datasets.loading import Sample, load_data
from nnapp.storage.datasets.pixel_sets import PixelSet
from nnapp.storage.files import FileError
from nnapp.storage.resources import mnist
from nnapp.training.examples import NOT_A_DIGIT, DataSet, Examples, split


def training_data(path: Path | None, seed: int, report: Report = silent) -> DataSet:
    """MNIST if there is no path. Parts that a set lacks are taken from it by `seed`."""
    if path is None:
        return mnist()
    content = load_data(path, report)
    check_labelled(content, path)
    pixels = as_pixel_set(content, report)
    try:
        return split(pixels.digits, pixels.test, seed)
    except UserError as error:
        raise FileError(path, str(error)) from error


def as_pixel_set(content: PixelSet | Sequence[Sample], report: Report = silent) -> PixelSet:
    if isinstance(content, PixelSet):
        return content
    labelled = [sample for sample in content if sample.labelled]
    parts = ([s for s in labelled or content if s.is_test == test] for test in (False, True))
    first, *rest = (_framed_digits(part, report) for part in parts if part)
    return PixelSet(first, rest[0] if rest else None, bool(labelled))


def _framed_digits(samples: list[Sample], report: Report) -> Examples:
    """Frame each digit as reading would. A number gives one image for each of its digits."""
    images, labels = [], []
    for number, sample in enumerate(samples):
        report(number / len(samples))
        marks = writing_of(sample).marks
        wanted = [int(c) for c in sample.label or "" if c.isdigit()] or [NOT_A_DIGIT]
        if marks and len(wanted) == 1:
            marks = (combined(marks),)
        if len(marks) == len(wanted):
            images += [(framed(mark) * 255).round().astype(np.uint8) for mark in marks]
            labels += wanted
    return Examples(np.array(images, np.uint8).reshape(-1, SIDE * SIDE), np.array(labels, np.int8))

"""Reading files with a network, and counting how often it is right."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from nnapp.errors import UserError
from nnapp.experiments.continuing import own_cost
from nnapp.experiments.data import check_for_digits, learnt_by
from nnapp.experiments.mismatch import explanation
from nnapp.experiments.opening import (
    Content,
    class_numbers,
    left_out,
    open_data,
    open_labelled,
    writing_of,
    writings,
)
from nnapp.handwriting.reading import Reading, read, read_pixels
from nnapp.network.arrays import Fingerprints, Mask
from nnapp.network.network import Network
from nnapp.progress import Report, silent
from nnapp.storage.datasets.pixel_sets import PixelSet
from nnapp.storage.datasets.samples import SampleSet, pages_in
from nnapp.storage.files import about_file
from nnapp.storage.kinds import kind_of
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import mnist_part
from nnapp.training.holdout import DataRecord
from nnapp.training.scoring import Score, score


@dataclass(frozen=True)
class Tally:
    count: int
    correct: int
    notes: tuple[str, ...] = field(default=(), compare=False)
    cost: float | None = field(default=None, compare=False)  # the mean; only for ready pixels

    @property
    def accuracy(self) -> float:
        return self.correct / self.count if self.count else 0.0

    def __str__(self) -> str:
        return f"{self.correct:,} of {self.count:,} right ({self.accuracy:.2%})"


def predict(
    model: Model,
    path: Path,
    as_stored: bool = False,
    note: Callable[[str], object] = lambda text: None,
) -> Iterator[tuple[str, Reading] | UserError]:
    """The source and reading of each picture, drawing or row. One that fails stops no other."""
    network, as_stored = model.network, as_stored or model.learnt_as_stored
    try:
        is_picture = kind_of(path) == "picture"
        content = SampleSet(pages_in(path)) if is_picture else open_data(path, as_stored)
    except UserError as error:
        yield error
        return
    for text in content.notes:
        note(f"{path}: {text}")
    if isinstance(content, PixelSet):
        images = (part.image(row) for part in content.parts.values() for row in range(len(part)))
        for number, image in enumerate(images, 1):
            yield f"{path}:{number}", read_pixels(network, image)
        return
    yield from map(UserError, content.unreadable)
    for sample in content.samples:
        try:
            yield sample.source, read(network, writing_of(sample))
        except UserError as error:
            yield error


def evaluate(
    model: Model, path: Path | None = None, as_stored: bool = False, report: Report = silent
) -> Tally:
    """Score a data set's test part, or all of it if it has none. The default is MNIST's."""
    if path is None:
        check_for_digits(model.network)
        own = DataRecord((model.record or DataRecord()).learnt)  # the rest are no test digits
        return tally(
            model.network, PixelSet({"test": mnist_part("test")}), own, report, own_cost(model)
        )
    content = open_labelled(path, as_stored or model.learnt_as_stored, report)
    with about_file(path):
        return tally(model.network, content, model.record, report, own_cost(model))


def tally(
    network: Network,
    content: Content,
    record: DataRecord | None = None,
    report: Report = silent,
    cost: str = "quadratic",
) -> Tally:
    """With the network's `record`, a note gives the score on those that it has not learnt."""
    learnt = learnt_by(record)
    if isinstance(content, PixelSet):
        result, is_learnt, notes = _score_pixels(network, content, learnt, cost, report)
        right, mean_cost = result.right, result.cost
    else:
        (right, is_learnt, notes), mean_cost = (
            _score_samples(network, content, learnt, report),
            None,
        )
    if is_learnt.all():
        notes += ("It has learnt all of these, so this says nothing of how it reads new ones.",)
    elif is_learnt.any():
        fair = Tally(int((~is_learnt).sum()), int(right[~is_learnt].sum()))
        notes += (f"It has learnt {is_learnt.sum():,} of these. Of the others it gets {fair}.",)
    return Tally(len(right), int(right.sum()), notes, mean_cost)


def _score_pixels(
    network: Network, content: PixelSet, learnt: Fingerprints, cost: str, report: Report
) -> tuple[Score, Mask, tuple[str, ...]]:
    parts = [*content.parts.values()]
    examples = content.parts.get("test") or sum(parts[1:], parts[0])
    result, notes = score(network, examples, cost, report), content.notes
    if remark := explanation(network, examples, result.accuracy):
        if content.corrected:
            remark += " If it learnt from this set as stored, score it that way too."
        notes += (remark,)
    is_learnt = np.isin(examples.fingerprints, learnt) if len(learnt) else np.zeros(1, bool)
    return result, is_learnt, notes


def _score_samples(
    network: Network, content: SampleSet, learnt: Fingerprints, report: Report
) -> tuple[Mask, Mask, tuple[str, ...]]:
    labelled = [sample for sample in content.samples if sample.labelled]
    chosen = [sample for sample in labelled if sample.part == "test"] or labelled
    unreadable, right, fingerprints = [*content.unreadable], [], []
    for sample, writing in writings(chosen, unreadable, report):
        text, numbers = read(network, writing).text, class_numbers(sample, network.classes)
        is_one = sample.label and not (network.for_digits and sample.is_number)
        right.append(text == (network.classes[numbers[0]] if is_one else sample.label))
        fingerprints.append(sample.fingerprint())
    notes = left_out(content, unreadable)
    if not right:
        raise UserError(" ".join(("has nothing labelled that can be read.", *notes)))
    return np.array(right), np.isin(fingerprints, learnt), notes

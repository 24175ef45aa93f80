"""The three sets that a run takes, chosen so that no score is on digits already learnt."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from nnapp.errors import UserError
from nnapp.experiments.opening import as_pixel_set, open_labelled
from nnapp.network.arrays import Fingerprints
from nnapp.progress import Report, silent
from nnapp.storage.datasets.pixel_sets import PixelSet
from nnapp.storage.files import about_file
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import MNIST_TRAIN_SIZE, mnist, mnist_part
from nnapp.training.examples import Examples
from nnapp.training.holdout import DataRecord, DataSet, digest_of, divide, is_among
from nnapp.wording import counted, listed

FEWEST_SCORED = 10  # unless the set is so small that its tenth is fewer
_PURPOSES = {"validation": "validation", "test": "testing"}


def training_data(
    path: Path | None,
    seed: int,
    start: Model | None = None,
    as_stored: bool = False,
    report: Report = silent,
) -> DataSet:
    """MNIST if there is no path. `start` is the network that will be trained further, if any."""
    before = (start and start.record) or DataRecord()
    if path is None:
        return _mnist_for(before)
    if start and start.settings and not start.record:
        seed = start.settings.seed  # version 1 kept no record, but this is how it divided a set
    content = open_labelled(path, as_stored, report)
    with about_file(path):
        return _divided(as_pixel_set(content, report), path.name, before, seed)


def learnt_by(record: DataRecord | None) -> Fingerprints:
    record = record or DataRecord()
    if not record.mnist_learnt:
        return record.learnt
    return np.concatenate([record.learnt, mnist_part("train").fingerprints[: record.mnist_learnt]])


def unseen_mnist_test(record: DataRecord | None) -> Examples:
    """All 10,000, unless some have found their way into a data set that was learnt."""
    return mnist_part("test").without((record or DataRecord()).learnt)


def _mnist_for(before: DataRecord) -> DataSet:
    data, notes = mnist(), []
    validation = data.validation[max(before.mnist_learnt - MNIST_TRAIN_SIZE, 0) :]
    validation, test = validation.without(before.learnt), unseen_mnist_test(before)
    if len(test) < FEWEST_SCORED and len(validation) < FEWEST_SCORED:
        raise UserError("This network has learnt all of MNIST's validation and test digits.")
    for name, some, whole in (
        ("validation", validation, data.validation),
        ("test", test, data.test),
    ):
        if len(some) < FEWEST_SCORED:
            notes += [f"This network has learnt MNIST's {name} digits, so the others stand in."]
        elif len(some) < len(whole):
            notes += [f"Left out {len(whole) - len(some):,} {name} digits that it has learnt."]
    validation, test = (max(validation, test, key=len) if len(some) < FEWEST_SCORED else some
                        for some in (validation, test))  # fmt: skip
    record = replace(before, mnist_learnt=max(before.mnist_learnt, MNIST_TRAIN_SIZE))
    return DataSet(data.train, validation, test, record, tuple(notes))


def _divided(found: PixelSet, name: str, before: DataRecord, seed: int) -> DataSet:
    main = found.main
    given: dict[str, Examples] = {p: some for p, some in found.parts.items() if some is not main}
    if len(main) < 3:
        raise UserError(f"{counted(len(main), 'labelled digit')} cannot train, validate and test")
    parts = divide(main, given, before, learnt_by(before), seed)
    if not len(parts["train"]):
        raise UserError("has too few different digits to train, validate and test")
    digest = digest_of([*found.parts.values()])
    known = is_among(main, before.learnt, before.validation, before.test)
    notes = [*found.notes]
    if known.any() and digest != before.digest:
        new = counted(int((~known).sum()), "digit is", "digits are")
        notes += [f"{name} has changed since this network learnt from it: {new} new to it."]
    for part, some in given.items():
        if lost := len(some) - len(parts[part]):
            notes += [f"Left out {lost:,} of its {part} digits, which this network has learnt."]
    taken = {part: parts[part] for part in _PURPOSES if part not in given}
    if repeats := len(main) - len(parts["train"]) - sum(map(len, taken.values())):
        notes += [f"Left out {repeats:,} of its training digits, which are also held out."]

    record = replace(
        before,
        learnt=np.union1d(before.learnt, parts["train"].fingerprints),
        validation=np.union1d(before.validation, parts["validation"].fingerprints),
        test=np.union1d(before.test, parts["test"].fingerprints),
        digest=digest,
    )
    for part, purpose in _PURPOSES.items():
        if len(parts[part]) < max(min(len(given.get(part, main)) // 10, FEWEST_SCORED), 1):
            parts[part] = getattr(_mnist_for(record), part)
            taken.pop(part, None)
            notes += [
                f"Too few of its digits are new to this network, so MNIST's serve for {purpose}."
            ]
    if taken:
        sizes = listed([f"{len(some):,} for {_PURPOSES[part]}" for part, some in taken.items()])
        how = "the network's earlier split still sets" if known.any() else f"seed {seed} set"
        notes += [f"Of {len(main):,} digits, {how} aside {sizes}."]
    return DataSet(parts["train"], parts["validation"], parts["test"], record, tuple(notes))

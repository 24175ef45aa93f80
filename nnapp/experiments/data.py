"""The three sets that a run takes, chosen so that no score is on digits already learnt."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from nnapp.errors import UserError
from nnapp.experiments.conventions import are_digits
from nnapp.experiments.opening import as_pixel_set, open_labelled
from nnapp.network.arrays import Fingerprints
from nnapp.network.network import DIGITS, REFUSED, Network
from nnapp.progress import Report, silent
from nnapp.storage.datasets.pixel_sets import PixelSet
from nnapp.storage.files import about_file
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import MNIST_TRAIN_SIZE, mnist, mnist_part
from nnapp.training.classes import some_of
from nnapp.training.examples import Examples
from nnapp.training.holdout import DataRecord, DataSet, digest_of, divide, is_among
from nnapp.training.scoring import score
from nnapp.training.settings import Settings
from nnapp.wording import counted, listed

FEWEST_SCORED = 10  # unless the set is so small that its tenth is fewer
_PURPOSES = {"validation": "validation", "test": "testing"}


def training_data(
    path: Path | None,
    settings: Settings,
    start: Model | None = None,
    as_stored: bool = False,
    report: Report = silent,
) -> DataSet:
    """MNIST if there is no path. `start` is the network that will be trained further, if any."""
    before = (start and start.record) or DataRecord()
    if start and start.settings and not start.record:
        # Version 1 kept no record, but this is how it divided a set.
        settings = replace(settings, seed=start.settings.seed)
    if path is None:
        if start:
            check_for_digits(start.network)
        data = _mnist_for(before)
    else:
        as_stored = as_stored or before.as_stored
        content = open_labelled(path, as_stored, report)
        with about_file(path):
            found = as_pixel_set(content, report, start.network.classes if start else None)
            found, of_digits = _in_its_classes(found, start, report)
            data = _divided(
                found, path.name, replace(before, as_stored=as_stored), settings, of_digits
            )
    return replace(data, notes=(*data.notes, *_on_an_unknown_past(start, data)))


def check_for_digits(network: Network) -> None:
    if not network.for_digits:
        raise UserError(
            f"This network reads {some_of(network.classes)}, and not MNIST's digits. "
            "It needs a data set of its own classes."
        )


def _in_its_classes(found: PixelSet, start: Model | None, report: Report) -> tuple[PixelSet, bool]:
    """The set with a class for each of the network's outputs, and whether those are digits."""
    of_digits, classes = are_digits(found.main, report), found.main.classes
    if start:
        classes = start.network.classes
    elif not of_digits:
        used = np.unique(np.concatenate([part.labels for part in found.parts.values()]))
        classes = tuple(classes[label] for label in used if label != REFUSED)
    if len(classes) < 2:
        raise UserError("has only one class, and a network needs two to tell apart")
    of_digits = of_digits and classes == DIGITS
    if not of_digits:
        why = " The images do not look like those digits." * (set(classes) <= set(DIGITS))
        note = f"It has {len(classes)} classes: {some_of(classes)}.{why}"
        found = replace(found, notes=(*found.notes, note))
    return found.changed(lambda part: part.in_classes(classes)), of_digits


def _on_an_unknown_past(start: Model | None, data: DataSet) -> tuple[str, ...]:
    """A network with no record shows by its stored score whether the split is the one that it had."""
    if not start or start.record or not start.curve:
        return ()
    stored, now = start.curve[-1].validation_accuracy, score(start.network, data.validation)
    if abs(now.accuracy - stored) * len(now.labels) < 1.5:
        return ()
    return (
        "This network has no record of what it learnt, and this set is not the one that it was "
        "scored on. If the two share examples, its scores here are too high.",
    )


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


def _divided(
    found: PixelSet, name: str, before: DataRecord, settings: Settings, of_digits: bool
) -> DataSet:
    main, seed, noun = found.main, settings.seed, "digit" if of_digits else "example"
    given: dict[str, Examples] = {p: some for p, some in found.parts.items() if some is not main}
    if len(main) < 3:
        raise UserError(f"{counted(len(main), f'labelled {noun}')} cannot train, validate and test")
    parts = divide(main, given, before, learnt_by(before), seed)
    if not len(parts["train"]):
        raise UserError(f"has too few different {noun}s to train, validate and test")
    digest = digest_of([*found.parts.values()])
    known = is_among(main, before.learnt, before.validation, before.test)
    notes = [*found.notes]
    if "train" not in found.parts:
        notes += [f"It has no training part, so its {next(iter(found.parts))} part is divided."]
    if known.any() and digest != before.digest:
        new = counted(int((~known).sum()), f"{noun} is", f"{noun}s are")
        notes += [f"{name} has changed since this network learnt from it: {new} new to it."]
    for part, some in given.items():
        if lost := len(some) - len(parts[part]):
            notes += [f"Left out {lost:,} of its {part} {noun}s, which this network has learnt."]
    taken = {part: parts[part] for part in _PURPOSES if part not in given}
    if repeats := len(main) - len(parts["train"]) - sum(map(len, taken.values())):
        notes += [f"Left out {repeats:,} of its training {noun}s, which are also held out."]

    record = replace(
        before,
        learnt=np.union1d(
            before.learnt, parts["train"][: settings.train_size or None].fingerprints
        ),
        validation=np.union1d(before.validation, parts["validation"].fingerprints),
        test=np.union1d(before.test, parts["test"].fingerprints),
        digest=digest,
    )
    for part, purpose in _PURPOSES.items():
        if len(parts[part]) < max(min(len(given.get(part, main)) // 10, FEWEST_SCORED), 1):
            if not of_digits:
                raise UserError(f"has too few examples that are new to this network for {purpose}")
            parts[part] = getattr(_mnist_for(record), part)
            taken.pop(part, None)
            notes += [
                f"Too few of its digits are new to this network, so MNIST's serve for {purpose}."
            ]
    if taken:
        sizes = listed([f"{len(some):,} for {_PURPOSES[part]}" for part, some in taken.items()])
        how = "the network's earlier split still sets" if known.any() else f"seed {seed} set"
        notes += [f"Of {len(main):,} {noun}s, {how} aside {sizes}."]
    return DataSet(
        parts["train"], parts["validation"], parts["test"], record, tuple(notes), of_digits
    )

"""Keeping validation and test examples away from training, for the whole life of a network.

Examples are known by their fingerprints and not by their places in a file. So a new seed, or rows
that were added, removed or sorted, cannot move a learnt example into a score.
"""

from dataclasses import dataclass, field

import numpy as np

from nnapp.network.arrays import Fingerprints, Integers, Mask
from nnapp.training.examples import Examples

MOST_HELD_OUT = 10_000  # for validation, and again for testing


def _none() -> Fingerprints:
    return np.empty(0, np.uint32)


@dataclass(frozen=True, eq=False)
class DataRecord:
    """Which examples a network has learnt, and which have been held out from it."""

    learnt: Fingerprints = field(default_factory=_none)
    validation: Fingerprints = field(default_factory=_none)
    test: Fingerprints = field(default_factory=_none)
    mnist_learnt: int = 0  # it has also learnt this many of MNIST's first training digits
    digest: int = 0  # of the last data set, to tell whether that has changed
    as_stored: bool = False  # whether it learnt that set in the set's own conventions


@dataclass(frozen=True, eq=False)
class DataSet:
    train: Examples  # learnt from
    validation: Examples  # decides the best epoch, and when to stop
    test: Examples  # only ever reported
    record: DataRecord = field(default_factory=DataRecord)  # of a network once it has learnt this
    notes: tuple[str, ...] = ()  # how the parts were chosen, and what was left out or changed
    of_digits: bool = True


def divide(
    examples: Examples,
    given: dict[str, Examples],
    before: DataRecord,
    learnt: Fingerprints,
    seed: int,
) -> dict[str, Examples]:
    """The "train", "validation" and "test" parts. Those not `given` are taken from `examples`.

    What was held out `before` stays so. Nothing `learnt` is held out, so a part may come up short.
    """
    order: Integers = np.random.default_rng(seed).permutation(len(examples))
    keys = examples.fingerprints[order]
    wanted = max(1, min(len(examples) // 10, MOST_HELD_OUT))
    parts = {name: part.without(learnt) for name, part in given.items()}
    # An example that is there twice goes the same way both times.
    held = np.isin(keys, np.concatenate([_none(), *(p.fingerprints for p in parts.values())]))
    free = ~held & ~np.isin(keys, learnt)
    chosen = {
        name: free & np.isin(keys, earlier)
        for name, earlier in (("validation", before.validation), ("test", before.test))
        if name not in given
    }
    for rows in chosen.values():
        free &= ~rows
    for done, (name, rows) in enumerate(chosen.items()):
        if 2 * rows.sum() < wanted:
            room = min(wanted - rows.sum(), free.sum() // (len(chosen) - done))
            rows = rows | np.isin(keys, keys[free][:room])
        parts[name] = examples[order[rows]]
        held |= rows
        free &= ~rows
    return {"train": examples[order[~held]], **parts}


def digest_of(examples: list[Examples]) -> int:
    """The same whatever their order, and different after any other edit."""
    mixed = (e.fingerprints.astype(np.int64) * (e.labels.astype(np.int64) + 2) for e in examples)
    return sum(int(values.sum()) for values in mixed) % 2**53


def is_among(examples: Examples, *known: Fingerprints) -> Mask:
    return np.isin(examples.fingerprints, np.concatenate(known))

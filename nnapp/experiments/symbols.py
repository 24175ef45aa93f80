"""A new network for the user's own symbols, from a few drawings of each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnapp.errors import UserError
from nnapp.experiments.evaluating import tally
from nnapp.experiments.opening import as_pixel_set
from nnapp.experiments.teaching import Taught, samples_of
from nnapp.network.network import Network
from nnapp.progress import Report, silent
from nnapp.storage.datasets.drawings import Drawing
from nnapp.storage.networks.model import Model
from nnapp.training.building import new_network
from nnapp.training.holdout import DataRecord
from nnapp.training.learner import Learner
from nnapp.training.settings import Settings
from nnapp.wording import listed

HOLD_BACK_EVERY = 4
SHOWN_EACH = 1000  # of each symbol in an epoch; a few drawings stand for a hand only if varied
MOST_SHOWN = 30_000
SETTINGS = Settings(
    hidden=(64,), epochs=4, batch_size=64, learning_rate=0.01, cost="cross-entropy",
    optimiser="adam", schedule="one-cycle", distortion=1.3,
)  # fmt: skip


def learn_symbols(
    name: str, classes: tuple[str, ...], drawings: Sequence[Drawing], report: Report = silent
) -> Taught:
    """How well it will read new drawings is measured on a trial that is denied every fourth."""
    rows = [[d for d in drawings if d.label == label and d.strokes] for label in classes]
    if missing := [label for label, row in zip(classes, rows, strict=True) if not row]:
        raise UserError(f"There is no drawing yet of {listed(missing[:5])}.")
    untrained = replace(new_network(SETTINGS, classes), for_digits=False)
    everything = [drawing for row in rows for drawing in row]
    held, unseen = [d for row in rows for d in row[HOLD_BACK_EVERY - 1 :: HOLD_BACK_EVERY]], None
    if held:
        trial = _trained(
            untrained, [d for d in everything if d not in held], lambda done: report(done / 2)
        )
        unseen = tally(untrained, samples_of(held)), tally(trial, samples_of(held))
    final = _trained(untrained, everything, lambda done: report((1 + done) / 2))
    record = DataRecord(np.unique(np.array([d.fingerprint for d in everything], np.uint32)))
    return Taught(Model(name, final, SETTINGS, record=record), None, unseen)


def _trained(network: Network, drawings: Sequence[Drawing], report: Report) -> Network:
    own = as_pixel_set(samples_of(drawings), lambda _: report(0), network.classes).main
    each = min(SHOWN_EACH, MOST_SHOWN // len(network.classes))
    rows = [np.resize(np.flatnonzero(own.labels == label), each) for label in np.unique(own.labels)]
    learner, repeated = Learner(network, SETTINGS), own[np.concatenate(rows)]
    for epoch in range(SETTINGS.epochs):
        for seen in learner.epoch(repeated, epoch + 1):
            report((epoch + seen / len(repeated)) / SETTINGS.epochs)
    return learner.network

"""Teaching a network the user's own hand, without its forgetting everyone else's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nnapp.errors import UserError
from nnapp.experiments.data import check_for_digits, unseen_mnist_test
from nnapp.experiments.evaluating import Tally, tally
from nnapp.experiments.opening import as_pixel_set
from nnapp.network.kernels.cores import use_one_blas_thread
from nnapp.network.network import REFUSED, Network
from nnapp.progress import Report, silent
from nnapp.storage.datasets.drawings import Drawing
from nnapp.storage.datasets.samples import Sample, SampleSet
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import MNIST_TRAIN_SIZE, mnist
from nnapp.training.distortion import distorted
from nnapp.training.holdout import DataRecord
from nnapp.training.learner import Learner
from nnapp.training.scoring import score
from nnapp.training.settings import Settings

WORK = (
    20_000_000_000  # multiplications forward for one fit, so that a large network takes no longer
)
MOST_DIGITS = 400_000
OWN_SHARE = 0.07  # of what is shown to the network; the rest is MNIST
HOLD_BACK_EVERY = 3
TAUGHT = " + my digits"
_NOTHING = "There is nothing to learn yet. Draw a digit and say which one it was."


@dataclass(frozen=True)
class Taught:
    model: Model
    mnist: tuple[float, float] | None  # accuracy before and after, if it reads digits
    unseen: tuple[Tally, Tally] | None  # None if too few drawings were new to hold any back


def samples_of(drawings: Sequence[Drawing]) -> SampleSet:
    return SampleSet([Sample("My drawings", d, d.label, d.labelled) for d in drawings])


def new_to(model: Model, drawings: Sequence[Drawing]) -> list[Drawing]:
    """The labelled drawings that a network has not learnt."""
    if model.record is None and TAUGHT in model.name:
        return []  # version 1 did not note which it had learnt
    learnt = set((model.record or DataRecord()).learnt.tolist())
    return [d for d in drawings if d.labelled and d.fingerprint not in learnt]


def teach(model: Model, drawings: Sequence[Drawing], report: Report = silent) -> Taught:
    """Fine-tune a copy on all the drawings.

    How well that carries over to new drawings is measured on a second copy, from which every third
    of those that the network has not learnt is held back.
    """
    check_for_digits(model.network)
    use_one_blas_thread()
    network, before = model.network, model.record or DataRecord()
    new = sorted(new_to(model, drawings), key=lambda drawing: drawing.label or "")
    held, unseen = new[HOLD_BACK_EVERY - 1 :: HOLD_BACK_EVERY], None
    held_prints = {drawing.fingerprint for drawing in held}
    if held and (rest := [d for d in drawings if d.fingerprint not in held_prints]):
        trial = _tuned(network, rest, lambda done: report(done / 2))
        unseen = tally(network, samples_of(held)), tally(trial, samples_of(held))
    final = _tuned(network, drawings, lambda done: report((1 + done) / 2))
    record = replace(
        before,
        learnt=np.union1d(before.learnt, np.array([d.fingerprint for d in drawings], np.uint32)),
        mnist_learnt=max(before.mnist_learnt, MNIST_TRAIN_SIZE),
    )
    test = unseen_mnist_test(before) or mnist().validation
    accuracies = score(network, test).accuracy, score(final, test).accuracy
    name = model.name.partition(TAUGHT)[0] + TAUGHT
    return Taught(Model(name, final, record=record), accuracies, unseen)


def _tuned(network: Network, drawings: Sequence[Drawing], report: Report) -> Network:
    if not any(drawing.strokes and drawing.labelled for drawing in drawings):
        raise UserError(_NOTHING)
    own = as_pixel_set(samples_of(drawings), lambda _: report(0), network.classes).main
    if network.threshold is None:  # it has no way to say "not a digit"
        own = own[np.flatnonzero(own.labels != REFUSED)]
    if not len(own):
        raise UserError(_NOTHING)
    weights = sum(theta.size for theta in network.thetas)
    count = min(WORK // network.work, MOST_DIGITS)
    rng, old = np.random.default_rng(0), mnist().train
    # A step moves every weight by about the rate, so a wider network needs a smaller one.
    rate = min(0.01, max(250 / weights, 0.0001))
    settings = Settings(
        epochs=5, batch_size=128, learning_rate=rate, cost="cross-entropy", optimiser="adam",
        schedule="one-cycle",
    )  # fmt: skip
    learner = Learner(network, settings)
    each = count // settings.epochs
    for epoch in range(1, settings.epochs + 1):
        # A few drawings stand for a whole hand only if they are varied.
        mine = distorted(own[rng.integers(len(own), size=int(each * OWN_SHARE) + 1)], 0.8, rng)
        mixed = (mine + old[rng.integers(len(old), size=each - len(mine))]).at_side(network.side)
        for seen in learner.epoch(mixed, epoch):
            report((epoch - 1 + seen / each) / settings.epochs)
    return learner.network.copy()

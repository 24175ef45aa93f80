"""Teaching a network the user's own hand, without its forgetting everyone else's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nnapp.errors import UserError
from nnapp.experiments.data import as_pixel_set
from nnapp.experiments.evaluating import Tally, evaluate, tally
from nnapp.network.kernels import use_one_blas_thread
from nnapp.network.network import Network
from nnapp.progress import Report, silent
from nnapp.storage.datasets.drawings import Drawing
from nnapp.storage.datasets.loading import Sample
from nnapp.storage.resources import mnist
from nnapp.training.distortion import distorted
from nnapp.training.examples import NOT_A_DIGIT
from nnapp.training.learner import Learner
from nnapp.training.settings import Settings

WORK = 20_000_000_000  # weights times digits for one fit, so that a large network takes no longer
MOST_DIGITS = 400_000
OWN_SHARE = 0.07  # of what is shown to the network; the rest is MNIST
HOLD_BACK_EVERY = 3


@dataclass(frozen=True)
class Taught:
    network: Network
    mnist: tuple[Tally, Tally]  # before and after
    unseen: tuple[Tally, Tally] | None  # None if there were too few drawings to hold any back


def samples_of(drawings: Sequence[Drawing]) -> list[Sample]:
    return [Sample("My digits", d, d.label, d.labelled) for d in drawings]


def teach(network: Network, drawings: Sequence[Drawing], report: Report = silent) -> Taught:
    """Fine-tune a copy on all the drawings.

    How well that carries over to new drawings is measured on a second copy, from which every third
    drawing is held back.
    """
    use_one_blas_thread()
    samples = sorted(samples_of(drawings), key=lambda sample: sample.label or "")
    held = samples[HOLD_BACK_EVERY - 1 :: HOLD_BACK_EVERY]
    unseen = None
    if held:
        rest = [s for n, s in enumerate(samples, 1) if n % HOLD_BACK_EVERY]
        trial = _tuned(network, rest, lambda done: report(done / 2))
        unseen = tally(network, held), tally(trial, held)
    final = _tuned(network, samples, lambda done: report((1 + done) / 2))
    return Taught(final, (evaluate(network), evaluate(final)), unseen)


def _tuned(network: Network, samples: list[Sample], report: Report) -> Network:
    own = as_pixel_set(samples).digits
    if network.threshold is None:  # it has no way to say "not a digit"
        own = own[np.flatnonzero(own.labels != NOT_A_DIGIT)]
    if not len(own):
        raise UserError("There is nothing to learn yet. Draw a digit and say which one it was.")
    weights = sum(theta.size for theta in network.thetas)
    count = min(WORK // weights, MOST_DIGITS)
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

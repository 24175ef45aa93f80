"""Each optimiser, schedule and penalty against its published formula, over several steps."""

from math import cos, pi

import numpy as np
import pytest
from textbook import by_hand

from nnapp.training.building import new_network
from nnapp.training.learner import Learner
from nnapp.training.settings import Settings

COUNT, BATCH, EPOCHS, RATE = 23, 5, 3, 0.05
SCHEDULES = {
    "constant": lambda t: 1,
    "cosine": lambda t: (1 + cos(pi * t)) / 2,
    "one-cycle": lambda t: min(0.04 + t / 0.15, 1, (1 - t) / 0.85),
}


def by_the_book(network, examples, settings):
    network, rng = network.copy(np.float64), np.random.default_rng([settings.seed, 1])
    batches = [
        order[start : start + BATCH]
        for order in [rng.permutation(COUNT) for _ in range(EPOCHS)]
        for start in range(0, COUNT, BATCH)
    ]
    parameters = [*network.weights, *network.biases]
    first, second = ([np.zeros_like(p) for p in parameters] for _ in range(2))
    for t, rows in enumerate(batches, 1):
        rate = RATE * SCHEDULES[settings.schedule]((t - 1) / len(batches))
        worked = [
            by_hand(network, examples.pixels[n] / 255, examples.labels[n], settings.cost)
            for n in rows
        ]
        gradients = zip(*([*w.gradients, *w.delta] for w in worked), strict=True)
        for p, each, m, v in zip(parameters, gradients, first, second, strict=True):
            g = np.mean(each, axis=0)
            if p.ndim == 2:
                g += (settings.l2 * p + settings.l1 * np.sign(p)) / COUNT
                p *= 1 - rate * settings.weight_decay  # decoupled: Loshchilov and Hutter, 2019
            if settings.optimiser == "momentum":  # Polyak's heavy ball
                m[:] = 0.9 * m + g
                g = m
            elif settings.optimiser == "adam":  # Kingma and Ba, 2015
                m[:], v[:] = 0.9 * m + 0.1 * g, 0.99 * v + 0.01 * g * g
                g = m / (1 - 0.9**t) / (np.sqrt(v / (1 - 0.99**t)) + 1e-8)
            p -= rate * g
    return network


@pytest.mark.parametrize("penalty", [{}, {"l2": 2.0}, {"l1": 0.5}, {"weight_decay": 0.3}], ids=str)
@pytest.mark.parametrize("schedule", SCHEDULES)
@pytest.mark.parametrize("optimiser", ["sgd", "momentum", "adam"])
def test_fifteen_steps_match_the_formula(little, optimiser, schedule, penalty):
    settings = Settings(
        hidden=(6,), image_size=6, epochs=EPOCHS, batch_size=BATCH, learning_rate=RATE,
        cost="cross-entropy", optimiser=optimiser, schedule=schedule, **penalty,
    )  # fmt: skip
    examples, network = little.train[:COUNT].at_side(6), new_network(settings).copy(np.float64)
    learner = Learner(network, settings, COUNT)
    for epoch in range(1, EPOCHS + 1):
        list(learner.epoch(examples, epoch))
    for ours, theirs in zip(
        learner.network.thetas, by_the_book(network, examples, settings).thetas, strict=True
    ):
        np.testing.assert_allclose(ours, theirs, atol=2e-6)

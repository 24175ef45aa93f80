"""How the learning rate changes. Each takes how far through the run we are, from 0 to 1."""

from collections.abc import Callable

import numpy as np

from nnapp.network.arrays import Floats

WARM_UP = 0.15  # the share of a one-cycle run in which the rate rises


def cosine(done: Floats) -> Floats:
    return np.asarray((1 + np.cos(np.pi * done)) / 2)


def one_cycle(done: Floats) -> Floats:
    return np.asarray(np.minimum(0.04 + done / WARM_UP, (1 - done) / (1 - WARM_UP))).clip(0, 1)


SCHEDULES: dict[str, Callable[[Floats], Floats]] = {
    "constant": np.ones_like,
    "cosine": cosine,
    "one-cycle": one_cycle,
}

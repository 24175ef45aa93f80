"""The numbers depend on neither the number of cores nor who does which task."""

from dataclasses import replace

import numpy as np
import pytest

from nnapp.network.kernels import cores
from nnapp.training.presets import CLASSIC, PRESETS
from nnapp.training.trainer import Epoch, train

RECIPES = {
    "classic": CLASSIC,
    "wide": replace(CLASSIC, hidden=(800,), batch_size=128, learning_rate=0.5),
    "deep": replace(CLASSIC, hidden=(256, 128), batch_size=32, dropout=0.2),
    "one batch": replace(CLASSIC, batch_size=2000, optimiser="momentum"),
    "accurate": PRESETS["accurate"].settings,
    "convolution": PRESETS["convolution"].settings,
    "pooling": replace(CLASSIC, filters=(8, 16), batch_size=100, train_size=330, dropout=0.1),
}


@pytest.fixture
def use_cores():
    usual = cores.cores()
    yield cores.use_cores
    cores.use_cores(usual)


@pytest.mark.parametrize("recipe", RECIPES)
def test_pools_of_1_2_and_8_give_the_same_run(recipe, little, use_cores):
    runs = []
    for count in (1, 2, 8):
        use_cores(count)
        epochs = [
            e for e in train(replace(RECIPES[recipe], epochs=2), little) if isinstance(e, Epoch)
        ]
        figures = [replace(e.metrics, elapsed=0, train_seconds=0) for e in epochs]
        runs.append((figures, [theta.tobytes() for theta in epochs[-1].network.thetas]))
    assert [metrics.epoch for metrics in runs[0][0]] == [0, 1, 2]
    assert runs[0] == runs[1] == runs[2]


def test_a_helpers_failure_reaches_the_caller(use_cores):
    use_cores(4)
    with pytest.raises(ValueError, match="negative"):
        cores.in_parallel([lambda: np.ones(10**6).sum()] * 3 + [lambda: np.ones(-1)])

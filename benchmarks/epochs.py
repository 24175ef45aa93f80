"""Seconds for one epoch of 50,000 digits, here and in each peer, in one run."""

import time
from functools import partial
from itertools import product

import numpy as np
import peers
from measuring import seconds

from nnapp.network.kernels.cores import use_one_blas_thread
from nnapp.storage.resources import mnist
from nnapp.training.building import new_network
from nnapp.training.learner import Learner
from nnapp.training.settings import Settings

JOBS = [((30,), 10), ((100,), 10), ((256, 128), 32), ((800,), 128)]
PEERS = {
    "JAX": [
        partial(peers.jax_epoch, transposed=t, unroll=u, gather_first=g)
        for t, u, g in product([False, True], [1, 4], [False, True])
    ],
    "PyTorch": [partial(peers.torch_epoch, threads=n) for n in (1, 2)],
    "scikit-learn": [partial(peers.sklearn_epoch, threads=n) for n in (1, 2)],
}


CONVOLUTION = Settings(
    filters=(20, 40), hidden=(100,), batch_size=64, activation="relu", output="softmax",
    cost="cross-entropy", initial_weights="he", learning_rate=peers.CONVOLUTION_RATE,
)  # fmt: skip
CONVOLUTION_PEERS = [
    [
        partial(peers.jax_convolution_epoch, layout=layout, by_reshaping=reshaping)
        for layout, reshaping in (("NHWC", True), ("NHWC", False), ("NCHW", False))
    ],
    [partial(peers.torch_convolution_epoch, channels_last=last) for last in (False, True)],
]


def our_epoch(settings, digits):
    learner = Learner(new_network(settings), settings, len(digits))

    def run():
        use_one_blas_thread()
        for _ in learner.epoch(digits, 1):
            pass

    return run


def fastest(variants):
    """The first epoch compiles and is not timed; the next two pick the peer's best settings."""
    return min(variants, key=lambda run: (run(), min(seconds(run), seconds(run)))[1])


def compare(name, runs, repeats):
    rounds = [[(time.sleep(0.2), seconds(run))[1] for run in runs] for _ in range(repeats)]
    times = [min(column) for column in zip(*rounds, strict=True)]
    cells = " | ".join(f"{t:.3f}" for t in times) + " | " * (1 + len(PEERS) - len(times))
    print(f"| {name} | {cells} | {min(times[1:]) / times[0]:.2f}x |", flush=True)


def main():
    digits = mnist().train
    inputs = digits.pixels.astype(np.float32) / 255
    print("| Network, batch | Digit Lab |", " | ".join(PEERS), "| Lead over the fastest |")
    for hidden, batch in JOBS:
        sizes = (784, *hidden, 10)
        runs = [fastest([our_epoch(Settings(hidden=hidden, batch_size=batch), digits)])] + [
            fastest(make(sizes, batch, inputs, digits.labels) for make in variants)
            for variants in PEERS.values()
        ]
        compare(f"{'-'.join(map(str, sizes))}, {batch}", runs, 7)
    runs, batch = [our_epoch(CONVOLUTION, digits)], CONVOLUTION.batch_size
    for variants in CONVOLUTION_PEERS:
        trials = {make(batch, inputs[:2560], digits.labels[:2560]): make for make in variants}
        runs.append(trials[fastest(trials)](batch, inputs, digits.labels))
    compare(f"20 and 40 filters, 100 neurons, {batch}", runs, 3)


if __name__ == "__main__":
    main()

"""Turning a batch's gradient into a change of the weights."""

from collections.abc import Callable
from functools import cache, partial
from math import pi, sqrt

import numpy as np

from nnapp.network.arrays import Floats
from nnapp.network.kernels import WORTH_SHARING, aligned, in_halves, use_one_blas_thread
from nnapp.network.network import Network, Pass
from nnapp.training.settings import Settings

MOMENTUM = 0.9
ADAM_MEMORY = 0.99  # of the squared gradient
WARM_UP = 0.15  # the share of a one-cycle run in which the rate rises

# Each takes how far through the run we are, from 0 to 1, and scales the learning rate.
SCHEDULES: dict[str, Callable[[Floats], Floats]] = {
    "constant": np.ones_like,
    "cosine": lambda done: (1 + np.cos(pi * done)) / 2,
    "one-cycle": lambda done: np.minimum(0.04 + done / WARM_UP, (1 - done) / (1 - WARM_UP)).clip(
        0, 1
    ),
}


class Optimiser:
    """Changes one network's weights, in place, a batch at a time."""

    def __init__(self, network: Network, settings: Settings, train_size: int) -> None:
        self.network, self.settings = network, settings
        self.rate = settings.learning_rate
        self._l1, self._l2 = settings.l1 / train_size, settings.l2 / train_size
        self._penalised = bool(settings.l1 or settings.l2 or settings.weight_decay)
        self._gradients, self._velocities, self._squares = (
            [aligned(len(t), t.shape[1], t.dtype) for t in network.thetas] for _ in range(3)
        )
        self._held: list[Floats] = []
        self._held_examples = 0
        self._steps = 0

    def stepper(self, flow: Pass) -> Callable[[], None]:
        """A function to call after each `flow.backward`, which takes one step."""
        examples = flow.z[0].shape[1]
        small = all(theta.size * examples < WORTH_SHARING for theta in self.network.thetas)
        if self.settings.optimiser == "sgd" and small and not (self._penalised or self._held):
            return self._fused_descent(flow, examples)
        return partial(self._step, flow, examples)

    def hold(self, flow: Pass) -> None:
        """Keep the gradient of one part of a large batch, to be added in at the next step."""
        gradients = [flow.gradient(layer, 1.0) for layer in range(len(flow.z))]
        for gradient, held in zip(gradients, self._held, strict=False):
            gradient += held
        self._held = gradients
        self._held_examples += flow.z[0].shape[1]

    def _fused_descent(self, flow: Pass, examples: int) -> Callable[[], None]:
        """Theta -= rate * delta a_prev^T / examples, as one BLAS call that stores no gradient."""
        gemm = _gemm(self.network.thetas[0].dtype.char)
        # BLAS counts down the columns, so it is handed each matrix transposed.
        (first_theta, first_delta, _), *later = (
            (theta.T, delta.T, a_prev.T)
            for theta, delta, a_prev in zip(
                self.network.thetas, flow.delta, flow.a_prev, strict=True
            )
        )
        a_prevs = flow.a_prev

        def step() -> None:
            scale = -self.rate / examples
            gemm(scale, a_prevs[0], first_delta, 1.0, first_theta, 0, 0, 1)
            for theta, delta, a_prev in later:
                gemm(scale, a_prev, delta, 1.0, theta, 1, 0, 1)

        return step

    def _step(self, flow: Pass, examples: int) -> None:
        self._steps += 1
        for layer, theta in enumerate(self.network.thetas):
            update = partial(self._update, flow, examples + self._held_examples, layer)
            if theta.size * examples >= WORTH_SHARING:
                in_halves(update, len(theta))
            else:
                update(slice(None))
        self._held, self._held_examples = [], 0

    def _update(self, flow: Pass, examples: int, layer: int, rows: slice) -> None:
        settings, theta = self.settings, self.network.thetas[layer][rows]
        # SGD's step is the gradient times the rate, which is cheapest to multiply in first.
        scale = self.rate if settings.optimiser == "sgd" else 1.0
        change = flow.gradient(layer, scale / examples, rows, self._gradients[layer][rows])
        if self._held:
            change += scale / examples * self._held[layer][rows]
        if self._penalised:
            # Working on whole rows and putting the biases back beats stepping around them.
            biases, bias_gradients = theta[:, 0].copy(), change[:, 0].copy()
            if self._l2:
                change += scale * self._l2 * theta
            if self._l1:
                change += scale * self._l1 * np.sign(theta)
            if settings.weight_decay:
                theta *= 1 - self.rate * settings.weight_decay
            theta[:, 0], change[:, 0] = biases, bias_gradients
        if settings.optimiser != "sgd":
            self._smooth(change, layer, rows)
        theta -= change

    def _smooth(self, change: Floats, layer: int, rows: slice) -> None:
        """Replace a gradient by the step that momentum or Adam takes."""
        velocity, square = self._velocities[layer][rows], self._squares[layer][rows]
        velocity *= MOMENTUM
        velocity += change
        if self._steps % 200 == 0:  # numbers that fade to almost nothing are slow to work with
            velocity *= np.abs(velocity) > 1e-25
            np.maximum(square, 1e-30, out=square)
        if self.settings.optimiser == "momentum":
            np.multiply(velocity, self.rate, change)
            return
        # Adam divides by each weight's typical gradient, so all weights move at a like pace.
        change *= change
        square *= ADAM_MEMORY
        square += change
        to_mean = (1 - MOMENTUM) / (1 - MOMENTUM**self._steps)
        to_root_mean = sqrt((1 - ADAM_MEMORY) / (1 - ADAM_MEMORY**self._steps))
        np.sqrt(square, change)
        change += 1e-8 / to_root_mean
        np.divide(velocity, change, change)
        change *= self.rate * to_mean / to_root_mean


@cache
def _gemm(precision: str) -> Callable[..., object]:
    from scipy.linalg import blas  # slow to import, and reading a digit does not need it

    use_one_blas_thread()  # SciPy brings its own copy of BLAS
    gemm: Callable[..., object] = blas.sgemm if precision == "f" else blas.dgemm
    return gemm

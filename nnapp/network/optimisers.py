"""Turning a batch's gradient into a change of one layer's weights."""

from dataclasses import dataclass
from math import sqrt
from typing import Protocol

import numpy as np

from nnapp.network.arrays import Floats
from nnapp.network.kernels.memory import aligned, flush_tiny


class HasGradient(Protocol):
    def add_gradient(self, to: Floats, scale: float) -> None: ...


@dataclass(frozen=True)
class Penalty:
    """What holds the weights back. It never touches a bias."""

    l2: float = 0  # lambda / n
    l1: float = 0
    decay: float = 0

    def apply(self, theta: Floats, rate: float, to: Floats, scale: float) -> None:
        """Add `scale` times the penalty's gradient to `to`, and let the weights decay."""
        pull = None
        if self.l2 or self.l1:
            pull = scale * self.l2 * theta
            if self.l1:
                pull += scale * self.l1 * np.sign(theta)
            pull[:, 0] = 0
        if self.decay:
            theta[:, 1:] *= 1 - rate * self.decay
        if pull is not None:
            to += pull


class SGD:
    def __init__(self, theta: Floats, penalty: Penalty | None = None) -> None:
        self.theta, self.penalty = theta, penalty

    def step(self, layer: HasGradient, rate: float, m: int) -> None:
        """Move against the mean gradient of the batch's m examples."""
        if self.penalty:
            self.penalty.apply(self.theta, rate, self.theta, -rate)
        layer.add_gradient(self.theta, -rate / m)


class Momentum(SGD):
    """Steps follow a velocity, to which each gradient adds a push."""

    KEPT = 0.9

    def __init__(self, theta: Floats, penalty: Penalty | None = None) -> None:
        super().__init__(theta, penalty)
        self.velocity, self.steps = aligned(theta.shape, theta.dtype), 0

    def step(self, layer: HasGradient, rate: float, m: int) -> None:
        self.steps += 1
        flush_tiny(self.steps, self.velocity)
        self.velocity *= self.KEPT
        layer.add_gradient(self.velocity, 1 / m)
        if self.penalty:
            self.penalty.apply(self.theta, rate, self.velocity, 1)
        self.theta -= rate * self.velocity


class Adam(Momentum):
    """Momentum, divided by each weight's typical gradient, so that all move at a like pace."""

    SQUARES_KEPT = 0.99

    def __init__(self, theta: Floats, penalty: Penalty | None = None) -> None:
        super().__init__(theta, penalty)
        self.squares, self.scratch = (aligned(theta.shape, theta.dtype) for _ in range(2))

    def step(self, layer: HasGradient, rate: float, m: int) -> None:
        self.steps += 1
        flush_tiny(self.steps, self.velocity, self.squares)
        gradient = self.scratch
        gradient.fill(0)
        layer.add_gradient(gradient, 1 / m)
        if self.penalty:
            self.penalty.apply(self.theta, rate, gradient, 1)
        self.velocity *= self.KEPT
        self.velocity += gradient
        self.squares *= self.SQUARES_KEPT
        self.squares += np.square(gradient, gradient)
        # These turn the two fading sums into means, even in the first few steps.
        to_mean = (1 - self.KEPT) / (1 - self.KEPT**self.steps)
        to_root_mean = sqrt((1 - self.SQUARES_KEPT) / (1 - self.SQUARES_KEPT**self.steps))
        change = np.sqrt(self.squares, self.scratch)
        change += 1e-8 / to_root_mean
        np.divide(self.velocity, change, change)
        change *= rate * to_mean / to_root_mean
        self.theta -= change


OPTIMISERS: dict[str, type[SGD]] = {"sgd": SGD, "momentum": Momentum, "adam": Adam}

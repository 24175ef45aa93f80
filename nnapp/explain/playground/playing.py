"""What the two playgrounds share: playing, and steps of descent on a few points."""

from functools import partial

import numpy as np

from nnapp.network.arrays import Floats, Integers
from nnapp.network.costs import Cost
from nnapp.network.descent import Descent, Recipe
from nnapp.network.network import Network, with_ones
from nnapp.network.optimisers import OPTIMISERS, Penalty


class Playable:
    """Whoever shows it calls `advance` once a frame, for as long as it is `playing`."""

    steps = 0
    playing = False
    _until = 0

    def play(self, until: int = 0) -> None:
        """`until` is the step at which to stop. Without one, any that is still ahead stands."""
        self.playing, self._until = True, until or self._until * (self._until > self.steps)

    def rewind(self) -> None:
        self.steps, self.playing, self._until = 0, False, 0

    def pause(self) -> None:
        self.playing = False

    def step(self) -> None:
        self.pause()
        self.learn(1)

    def advance(self) -> None:
        count = self.steps_a_frame()
        self.learn(min(count, self._until - self.steps) if self._until else count)
        if self.steps >= self._until > 0:
            self.pause()

    def steps_a_frame(self) -> int:
        raise NotImplementedError

    def learn(self, steps: int) -> None:
        raise NotImplementedError

    def reset(self) -> None:
        raise NotImplementedError


class Steps:
    """Changes a network in place, with a fresh shuffle for each pass through the points."""

    def __init__(
        self, network: Network, inputs: Floats, targets: Floats, cost: Cost, seed: int,
        optimiser: str = "sgd", l2: float = 0,
    ) -> None:  # fmt: skip
        new_optimiser = partial(OPTIMISERS[optimiser], penalty=Penalty(l2) if l2 else None)
        self._descent = Descent(network, Recipe(cost, new_optimiser))
        self._inputs, self._targets = with_ones(inputs, float).T, targets
        self._rng = np.random.default_rng([seed, 1])
        self._waiting: Integers = np.empty(0, int)

    def take(self, batch_size: int, rate: float) -> None:
        if not len(self._waiting):
            self._waiting = self._rng.permutation(len(self._targets))
        rows, self._waiting = self._waiting[:batch_size], self._waiting[batch_size:]
        self._descent.step(self._inputs[rows].T, self._targets[None, rows], rate)

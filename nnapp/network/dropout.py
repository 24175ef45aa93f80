"""Leaving a random share of a layer's neurons out of each training step."""

import numpy as np

from nnapp.network.activations import ACTIVATIONS
from nnapp.network.arrays import Floats
from nnapp.network.passes import LayerPass


class DropoutPass(LayerPass):
    """The survivors count for more, so that the network needs no change when all are back."""

    def __init__(self, before: LayerPass, chance: float, rng: np.random.Generator) -> None:
        neurons, examples = before.a.shape
        super().__init__(neurons, neurons, examples, before.a.dtype)
        self.f, self._chance, self._rng = ACTIVATIONS["identity"], chance, rng

    def forward(self, a_prev: Floats) -> Floats:
        survives = self._rng.random(self.a.shape, np.float32) >= self._chance
        self.factors = survives * np.float32(1 / (1 - self._chance))
        np.multiply(a_prev[1:], self.factors, self.a)
        return self.one_and_a

    def input_error(self) -> Floats:
        np.multiply(self.delta, self.factors, self.dC_da_prev)
        return self.dC_da_prev

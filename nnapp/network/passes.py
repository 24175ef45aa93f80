"""What every kind of layer does with a batch."""

from numpy.typing import DTypeLike

from nnapp.network.activations import Activation
from nnapp.network.arrays import Floats
from nnapp.network.kernels.memory import aligned


class LayerPass:
    """One layer's working arrays, made once and filled again for every batch of one size.

    Each has a row for each neuron and a column for each example. What passes between layers has one
    more row on top, of 1s, which the next layer's biases multiply.
    """

    f: Activation
    a_prev: Floats  # what came in
    z: Floats
    delta: Floats  # dC/dz

    def __init__(self, inputs: int, neurons: int, examples: int, dtype: DTypeLike) -> None:
        self.one_and_a = aligned((1 + neurons, examples), dtype)
        self.one_and_a[0] = 1
        self.a = self.one_and_a[1:]
        self.back = aligned((1 + inputs, examples), dtype)
        self.dC_da_prev = self.back[1:]

    def forward(self, a_prev: Floats) -> Floats:
        """Work out `a`, and return `one_and_a`."""
        raise NotImplementedError

    def backward(self, dC_da: Floats) -> None:
        self.delta = self.f.times_slope(self.a, dC_da)  # delta = dC/da * f'(z)

    def input_error(self) -> Floats:
        """Work out and return `dC_da_prev`, which is the layer before's dC/da."""
        raise NotImplementedError


class WeightedPass(LayerPass):
    theta: Floats  # [b W]: a row for each neuron or filter, with its bias first

    def add_gradient(self, to: Floats, scale: float, rows: slice | None = None) -> None:
        """to += scale * dC/dTheta, summed over the examples, for all of Theta or some rows."""
        raise NotImplementedError

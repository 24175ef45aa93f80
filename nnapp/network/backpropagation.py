"""One batch's journey through the layers and back. It never changes a weight.

z     = W a_prev + b                       each layer's forward
a     = f(z)
delta = dC/da * f'(z)                      the cost's output_error, for the last layer
delta = (W_next^T delta_next) * f'(z)      input_error and backward, for the layers before it
dC/db = delta,  dC/dW = delta a_prev^T     add_gradient
"""

from collections.abc import Sequence
from itertools import pairwise

from nnapp.network.arrays import Floats
from nnapp.network.costs import Cost
from nnapp.network.passes import LayerPass, WeightedPass


class Backpropagation:
    def __init__(self, layers: Sequence[LayerPass]) -> None:
        self.layers, self.last = layers, layers[-1]
        self.weighted = [layer for layer in layers if isinstance(layer, WeightedPass)]
        self._from_the_end = [*pairwise(layers)][::-1]

    def forward(self, inputs: Floats) -> None:
        """`inputs` has a column for each example, with a 1 on top."""
        a = inputs
        for layer in self.layers:
            a = layer.forward(a)

    def backward(self, targets: Floats, cost: Cost) -> None:
        """Find every neuron's error, delta = dC/dz, for the batch that has just gone forward."""
        last = self.last
        last.delta = cost.output_error(last.f, last.a, targets)
        for layer, following in self._from_the_end:
            layer.backward(following.input_error())

    def input_gradient(self) -> Floats:
        """dC/dx, after `backward`: how the cost would change with each input."""
        return self.layers[0].input_error()

    def costs(self, targets: Floats, cost: Cost) -> Floats:
        return cost.of(self.last.f, self.last.z, self.last.a, targets)

"""Stochastic gradient descent: feed a batch forward, carry its error back, move the weights."""

from collections.abc import Callable
from dataclasses import dataclass

from nnapp.network.arrays import Floats
from nnapp.network.backpropagation import Backpropagation
from nnapp.network.costs import Cost
from nnapp.network.network import Network
from nnapp.network.optimisers import SGD


@dataclass(frozen=True)
class Recipe:
    cost: Cost
    new_optimiser: Callable[[Floats], SGD]  # for one Theta
    new_flow: Callable[[Network, int], Backpropagation] = Network.new_flow  # for so many examples


class Descent:
    """Changes a network's weights, in place, a batch at a time."""

    def __init__(self, network: Network, recipe: Recipe) -> None:
        self._network, self._recipe = network, recipe
        self._optimisers = [recipe.new_optimiser(theta) for theta in network.thetas]
        self._flows: dict[int, Backpropagation] = {}  # by the size of the batch

    def step(self, inputs: Floats, targets: Floats, rate: float) -> None:
        """Both arrays have a column for each of the batch's m examples."""
        m = inputs.shape[1]
        flow = self._flows.get(m) or self._new_flow(m)
        flow.forward(inputs)
        flow.backward(targets, self._recipe.cost)
        for layer, optimiser in zip(flow.weighted, self._optimisers):  # noqa: B905
            optimiser.step(layer, rate, m)

    def _new_flow(self, m: int) -> Backpropagation:
        return self._flows.setdefault(m, self._recipe.new_flow(self._network, m))

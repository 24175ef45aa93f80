"""The step of `descent.Descent`, cut into tasks for several cores.

First each part of the batch goes forward and back by itself. Then each block of a layer's neurons
is stepped by an optimiser of its own, which hears from all the parts.
"""

from functools import partial

from nnapp.network.arrays import Floats
from nnapp.network.backpropagation import Backpropagation
from nnapp.network.dense import Dense
from nnapp.network.descent import Recipe
from nnapp.network.kernels.cores import even_slices, in_parallel
from nnapp.network.kernels.memory import LINE, aligned
from nnapp.network.network import Network
from nnapp.network.optimisers import SGD
from nnapp.network.passes import WeightedPass

MOST_PARTS = 8
PART_WORK = 6_000_000  # multiplications forward, from which waking another core pays
DENSE_PART = 64  # with fewer examples, fetching a dense layer's weights outlasts using them
SHARED_WEIGHTS = 25_000  # in a dense layer, from which its neurons are stepped in several blocks


def parts_for(network: Network, examples: int) -> int:
    """A power of two, which two, four or eight cores can share evenly."""
    parts, fewest = 1, DENSE_PART if network.is_dense else LINE
    while parts < MOST_PARTS and (each := examples // (2 * parts)) >= fewest:
        if each * network.work < PART_WORK * parts:
            break
        parts *= 2
    return parts


class _Block:
    """Some rows of one layer's Theta, with their gradient over the whole batch."""

    def __init__(self, layer: int, rows: slice, optimiser: SGD) -> None:
        self.layer, self.rows, self.optimiser = layer, rows, optimiser
        self.parts: list[WeightedPass] = []
        self.held: Floats | None = None  # from earlier pieces of a very large batch

    def add_gradient(self, to: Floats, scale: float) -> None:
        for part in self.parts:
            part.add_gradient(to, scale, self.rows)
        if self.held is not None:
            to += scale * self.held
            self.held = None

    def hold(self) -> None:
        total = aligned(self.optimiser.theta.shape, self.optimiser.theta.dtype)
        self.add_gradient(total, 1)
        self.held = total


class SharedDescent:
    def __init__(self, network: Network, recipe: Recipe, parts: int) -> None:
        self._network, self._recipe, self._held = network, recipe, 0
        self._flows: dict[int, list[tuple[slice, Backpropagation]]] = {}
        blocks = [
            _Block(number, rows, recipe.new_optimiser(layer.theta[rows]))
            for number, layer in enumerate(network.weighted)
            for rows in even_slices(len(layer.theta), parts if _is_large(layer) else 1, LINE)
        ]
        # Helpers begin at the end, so large blocks go at both ends and small ones even things out.
        blocks.sort(key=lambda block: -block.optimiser.theta.size)
        self._blocks = blocks[::2] + blocks[1::2][::-1]

    def step(self, inputs: Floats, targets: Floats, rate: float) -> None:
        self._find_errors(inputs, targets)
        m, self._held = self._held + inputs.shape[1], 0
        in_parallel([partial(block.optimiser.step, block, rate, m) for block in self._blocks])

    def hold(self, inputs: Floats, targets: Floats) -> None:
        """Keep the gradient of one piece of a very large batch, for the next step."""
        self._find_errors(inputs, targets)
        self._held += inputs.shape[1]
        in_parallel([block.hold for block in self._blocks])

    def _find_errors(self, inputs: Floats, targets: Floats) -> None:
        m = inputs.shape[1]
        if m not in self._flows:
            parts = even_slices(m, parts_for(self._network, m), LINE)
            new_flow = partial(self._recipe.new_flow, self._network)
            self._flows[m] = [(part, new_flow(part.stop - part.start)) for part in parts]

        def there_and_back(part: slice, flow: Backpropagation) -> None:
            flow.forward(inputs[:, part])
            flow.backward(targets[:, part], self._recipe.cost)

        in_parallel([partial(there_and_back, *part) for part in self._flows[m]])
        for block in self._blocks:
            block.parts = [flow.weighted[block.layer] for _, flow in self._flows[m]]


def _is_large(layer: object) -> bool:
    return isinstance(layer, Dense) and layer.theta.size >= SHARED_WEIGHTS

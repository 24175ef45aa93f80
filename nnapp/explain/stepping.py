"""One step of learning on one image, held still so that every number can be looked at."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from nnapp.explain.tracing import INPUT, Neuron, Trace, row_of, theta_number
from nnapp.network.arrays import Floats
from nnapp.network.costs import COSTS
from nnapp.network.network import Network
from nnapp.network.pooling import Pooling
from nnapp.storage.resources import mnist
from nnapp.training.building import new_network
from nnapp.training.examples import one_hot
from nnapp.training.learner import Learner
from nnapp.training.presets import PRESETS
from nnapp.training.settings import Settings

NUDGE = 1e-5


@cache
def half_trained() -> Network:
    """The `small` network after its first 2,000 digits, when it still has plenty to learn."""
    settings = PRESETS["small"].settings
    learner = Learner(new_network(settings), settings)
    for _ in learner.epoch(mnist().train[:2000], 1):
        pass
    return learner.network


@dataclass(frozen=True, eq=False)
class Step:
    network: Network  # never changed
    image: Floats
    label: int
    cost: str
    rate: float

    @cached_property
    def targets(self) -> Floats:
        return one_hot(np.array([self.label]), len(self.network.classes))

    @cached_property
    def trace(self) -> Trace:
        trace = Trace(self.network, self.image)
        trace.carry_back(self.targets, self.cost)
        return trace

    @property
    def cost_now(self) -> float:
        return float(self.trace.flow.costs(self.targets, COSTS[self.cost])[0])

    @cached_property
    def following(self) -> "Step":
        """The same example, after the trainer has taken one plain SGD step on it."""
        learner = Learner(self.network, Settings(cost=self.cost, learning_rate=self.rate))
        learner.step(self.image.reshape(1, -1), self.targets.T)
        return replace(self, network=learner.network)

    def place(self, neuron: Neuron, source: int) -> tuple[int, int, int]:
        """Which Theta holds the weight from `source` to `neuron`, and in which row and column."""
        wires, network = self.trace.wires(neuron), self.network
        column = int(wires.columns[wires.sources == source][0])
        return theta_number(network, neuron.layer), row_of(network, neuron), column

    def weight(self, neuron: Neuron, source: int) -> float:
        number, row, column = self.place(neuron, source)
        return float(self.network.thetas[number][row, column])

    def gradient(self, neuron: Neuron, source: int) -> float:
        number, row, column = self.place(neuron, source)
        found = np.zeros_like(self.network.thetas[number][:1])
        self.trace.flow.weighted[number].add_gradient(found, 1.0, slice(row, row + 1))
        return float(found[0, column])

    def checked_gradient(self, neuron: Neuron, source: int) -> tuple[float, float]:
        """The slope measured by nudging one weight both ways, and backpropagation's, in float64."""
        exact, (number, row, column) = self.network.copy(np.float64), self.place(neuron, source)
        calculated = replace(self, network=exact).gradient(neuron, source)
        theta, costs = exact.thetas[number], []
        for value in theta[row, column] + np.array([NUDGE, -NUDGE]):
            theta[row, column] = value
            costs.append(replace(self, network=exact).cost_now)
        return (costs[0] - costs[1]) / (2 * NUDGE), calculated

    def busiest(self, layer: int) -> Neuron:
        """The right answer's neuron, or in a hidden layer the one with the largest error."""
        if layer == self.trace.last:
            return Neuron(layer, self.label)
        return Neuron(layer, int(np.abs(self.trace.delta[layer]).argmax()))

    def strongest_input(self, neuron: Neuron) -> int:
        sources = self.trace.wires(neuron).sources
        return int(sources[np.abs(self.trace.inputs_to(neuron.layer)[sources]).argmax()])


class Stepper:
    """Steps taken on a copy of a network, the weight being followed, and the page being read."""

    def __init__(self, network: Network) -> None:
        self.original = self.network = network
        self.taken, self.page = 0, 0
        self._weight: tuple[Neuron, int] | None = None

    def begin(self, network: Network) -> None:
        """Start afresh, if this is another network."""
        if network is not self.original:
            if network.sizes != self.original.sizes:
                self._weight, self.page = None, 0
            self.original, self.network, self.taken = network, network, 0

    def weight(self, step: Step) -> tuple[Neuron, int]:
        """The neuron that it leads to, and which of that neuron's inputs it weighs."""
        return self._weight or (step.busiest(0), step.strongest_input(step.busiest(0)))

    def pick(self, step: Step, picked: Neuron) -> None:
        """A pixel changes where the selected weight starts, and a neuron where it ends."""
        neuron, source = self.weight(step)
        if picked.layer == INPUT:
            neuron, source = neuron if neuron.layer == 0 else step.busiest(0), picked.number
            hearing = np.flatnonzero(step.trace.weights_from(picked)).tolist()
            row = row_of(step.network, neuron)
            hearing = [n for n in hearing if row_of(step.network, Neuron(0, n)) == row]
            if source not in step.trace.wires(neuron).sources and hearing:
                neuron = Neuron(0, hearing[len(hearing) // 2])  # the same filter, over that pixel
        else:
            while isinstance(step.network.layers[picked.layer], Pooling):  # it has no weights
                picked = Neuron(picked.layer - 1, step.strongest_input(picked))
            source = {neuron.layer: source, neuron.layer + 1: neuron.number}.get(picked.layer, -1)
            neuron = picked
        is_heard = source in step.trace.wires(neuron).sources
        self._weight = neuron, source if is_heard else step.strongest_input(neuron)

    def turn(self, direction: int, pages: int) -> None:
        self.page = (self.page + direction) % pages

    def take(self, step: Step) -> bool:
        """False, with nothing changed, if the step would blow the weights up."""
        self._weight = self.weight(step)
        with np.errstate(all="ignore"):
            after = replace(step, network=self.network).following
            if not (after.network.is_finite() and abs(after.cost_now) < 1e12):
                return False
        self.network, self.taken = after.network, self.taken + 1
        return True

    def restore(self) -> None:
        self.network, self.taken = self.original, 0

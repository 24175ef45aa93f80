"""One step of learning on one image, held still so that every number can be looked at."""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from nnapp.explain.inspecting import INPUT, Neuron, inputs_to
from nnapp.network.arrays import Floats
from nnapp.network.network import Network, Pass
from nnapp.storage.resources import mnist
from nnapp.training.examples import one_hot
from nnapp.training.learner import Learner
from nnapp.training.presets import PRESETS
from nnapp.training.scoring import finish
from nnapp.training.settings import Settings
from nnapp.training.trainer import new_network

NUDGE = 1e-5


@cache
def half_trained() -> Network:
    """The `small` network after its first 2,000 digits, when it still has plenty to learn."""
    settings = PRESETS["small"].settings
    learner = Learner(new_network(settings), settings)
    finish(seen for seen in learner.epoch(mnist().train[:2000], 1))
    return learner.network.copy()


@dataclass(frozen=True, eq=False)
class Step:
    network: Network  # never changed
    image: Floats
    label: int
    cost: str
    rate: float

    @cached_property
    def targets(self) -> Floats:
        return one_hot(np.array([self.label]))

    @cached_property
    def flow(self) -> Pass:
        flow = self.network.run(self.image.reshape(1, -1))
        flow.backward(self.targets, self.cost)
        return flow

    @property
    def cost_now(self) -> float:
        return float(self.flow.costs(self.targets, self.cost)[0])

    @cached_property
    def following(self) -> "Step":
        """The same example, after the trainer has taken one plain SGD step on it."""
        learner = Learner(self.network, Settings(cost=self.cost, learning_rate=self.rate))
        learner.step(self.image.reshape(1, -1), self.targets.T)
        return replace(self, network=learner.network.copy())

    def gradient(self, neuron: Neuron, source: int) -> float:
        rows = slice(neuron.number, neuron.number + 1)
        return float(self.flow.gradient(neuron.layer, 1.0, rows)[0, 1 + source])

    def checked_gradient(self, neuron: Neuron, source: int) -> tuple[float, float]:
        """The slope measured by nudging one weight both ways, and backpropagation's, in float64."""
        exact = self.network.copy(np.float64)
        calculated = replace(self, network=exact).gradient(neuron, source)
        weights, costs = exact.weights[neuron.layer][neuron.number], []
        for value in weights[source] + np.array([NUDGE, -NUDGE]):
            weights[source] = value
            costs.append(replace(self, network=exact).cost_now)
        return (costs[0] - costs[1]) / (2 * NUDGE), calculated

    def busiest(self, layer: int) -> Neuron:
        """The right answer's neuron, or in a hidden layer the one with the largest error."""
        if layer == len(self.flow.a) - 1:
            return Neuron(layer, self.label)
        return Neuron(layer, int(np.abs(self.flow.delta[layer]).argmax()))

    def strongest_input(self, layer: int) -> int:
        return int(np.abs(inputs_to(self.flow, layer)).argmax())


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
        return self._weight or (step.busiest(0), step.strongest_input(0))

    def pick(self, step: Step, picked: Neuron) -> None:
        """A pixel changes where the selected weight starts, and a neuron where it ends."""
        neuron, source = self.weight(step)
        if picked.layer == INPUT:
            self._weight = neuron if neuron.layer == 0 else step.busiest(0), picked.number
        elif picked.layer == neuron.layer + 1:
            self._weight = picked, neuron.number
        else:
            same = picked.layer == neuron.layer
            self._weight = picked, source if same else step.strongest_input(picked.layer)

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

"""Tiny networks on two inputs, whose every answer can be drawn in the plane."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nnapp.explain.tracing import Neuron
from nnapp.network.arrays import Floats
from nnapp.network.network import Network
from nnapp.training.building import random_theta
from nnapp.training.learner import Learner
from nnapp.training.settings import Settings

LONE, HIDDEN, FEATURES = "One neuron", "A hidden layer", "One neuron with extra features"
HIDDEN_NEURONS = 5
MOST_STEPS = 3000
SURE = 0.2  # learning ends when every output is this close to its target

CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], float)
TRUTH = {
    "AND": [0, 0, 0, 1], "OR": [0, 1, 1, 1], "NOR": [1, 0, 0, 0], "NAND": [1, 1, 1, 0],
    "XNOR": [1, 0, 0, 1], "XOR": [0, 1, 1, 0],
}  # fmt: skip
RING, OWN = "Ring", "My own points"
PROBLEMS = (*TRUTH, RING, OWN)
# Each neuron is its bias, then its two weights.
_AND, _OR, _NOR, _NAND = [-15, 10, 10], [-5, 10, 10], [5, -10, -10], [15, -10, -10]
READY_MADE = {
    "AND": [[_AND]], "OR": [[_OR]], "NOR": [[_NOR]], "NAND": [[_NAND]],
    "XNOR": [[_AND, _NOR], [_OR]],
}  # fmt: skip


def quadratic_features(inputs: int) -> int:
    """How many squares and products of pairs there are."""
    return inputs * (inputs + 1) // 2


def examples(problem: str) -> tuple[Floats, Floats]:
    """Points, and a 0 or 1 for each."""
    if problem in TRUTH:
        return CORNERS, np.array(TRUTH[problem], float)
    if problem == OWN:
        return np.empty((0, 2)), np.empty(0)
    rng = np.random.default_rng(0)
    inside = np.arange(60) < 24
    radius = np.where(inside, rng.uniform(0.03, 0.24, 60), rng.uniform(0.46, 0.6, 60))
    angle = np.arange(60) * 2.4  # near the golden angle, which leaves no gaps
    points = 0.5 + radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return points, inside.astype(float)


@dataclass
class Toy:
    network: Network
    points: Floats
    targets: Floats

    @classmethod
    def ready_made(cls, gate: str) -> "Toy":
        thetas: list[Floats] = [np.array(layer, float) for layer in READY_MADE[gate]]
        return cls(Network.dense(thetas), *examples(gate))

    @classmethod
    def untrained(cls, design: str, points: Floats, targets: Floats, seed: int) -> "Toy":
        sizes = {LONE: (2, 1), HIDDEN: (2, HIDDEN_NEURONS, 1), FEATURES: (5, 1)}[design]
        rng = np.random.default_rng(seed)
        network = Network.dense([random_theta(b, a, rng, "normal") for a, b in pairwise(sizes)])
        return cls(network.copy(np.float64), points, targets)

    @property
    def input_names(self) -> list[str]:
        return ["x₁", "x₂", "x₁²", "x₂²", "x₁x₂"][: self.network.sizes[0]]

    def use(self, activation: str) -> None:
        self.network = Network.dense(self.network.thetas, activation, activation)

    def inputs(self, points: Floats) -> Floats:
        x1, x2 = points.T
        return np.column_stack([x1, x2, x1 * x1, x2 * x2, x1 * x2])[:, : self.network.sizes[0]]

    def activations(self, points: Floats) -> list[Floats]:
        """For each layer, a row for each neuron and a column for each point."""
        return [layer.a for layer in self.network.run(self.inputs(points)).layers]

    def outputs(self) -> Floats:
        return np.ravel(self.activations(self.points)[-1])

    def gate(self, layer: int, number: int) -> str:
        """The gate that a neuron acts as on its own two inputs, if it is one with a name."""
        theta = self.network.thetas[layer][number]
        fires = (theta[0] + CORNERS @ theta[1:] > 0).tolist() if len(theta) == 3 else None
        return next((name for name, table in TRUTH.items() if table == fires), "")

    def correct(self) -> int:
        return int(((self.outputs() > 0.5) == self.targets).sum())

    def is_sure(self) -> bool:
        return bool((np.abs(self.outputs() - self.targets) < SURE).all())

    def learner(self) -> Learner:
        # Cross-entropy's short cut assumes a sigmoid, so a hard threshold gets the general rule.
        cost = "cross-entropy" if self.network.output == "sigmoid" else "quadratic"
        return Learner(self.network, Settings(cost=cost, optimiser="adam", learning_rate=0.1))

    def learn(self, learner: Learner, steps: int) -> None:
        inputs = self.inputs(self.points)
        for _ in range(steps):
            learner.step(inputs, self.targets[:, None])
        self.network = learner.network


class Playground:
    """The toy on show, how it came about, and its learning."""

    def __init__(self) -> None:
        self.problem, self.design, self.activation = "AND", LONE, "sigmoid"
        self.toy, self.neuron, self.steps = Toy.ready_made(self.problem), Neuron(0, 0), 0
        self._learner: Learner | None = None
        self._seed, self._is_ready_made = 0, True

    @property
    def learning(self) -> bool:
        return self._learner is not None

    def set_problem(self, problem: str) -> None:
        self.problem = problem
        if problem in READY_MADE:
            self.design = HIDDEN if len(READY_MADE[problem]) > 1 else LONE
            self._become(Toy.ready_made(problem), True)
        else:
            self.toy.points, self.toy.targets = examples(problem)
            self.scramble()

    def set_design(self, design: str) -> None:
        self.design = design
        self.scramble()

    def set_activation(self, activation: str) -> None:
        self.activation = activation
        self.stop()

    def scramble(self) -> None:
        self._seed += 1
        self._become(
            Toy.untrained(self.design, self.toy.points, self.toy.targets, self._seed), False
        )

    def learn(self) -> None:
        if self._is_ready_made or self.toy.is_sure():  # otherwise there would be nothing to watch
            self.scramble()
        self._learner, self.steps = self.toy.learner(), 0

    def advance(self) -> None:
        if self._learner:
            steps = min(1 + self.steps // 12, 60)  # slowly at first, when most is happening
            self.toy.learn(self._learner, steps)
            self.steps += steps
            if self.toy.is_sure() or self.steps >= MOST_STEPS:
                self.stop()

    def stop(self) -> None:
        self._learner = None
        self.toy.use(self.activation)

    def set_weight(self, column: int, value: float) -> None:
        self.toy.network.thetas[self.neuron.layer][self.neuron.number, column] = value
        self._is_ready_made, self.steps = False, 0
        self.stop()

    def select(self, number: int) -> None:
        """Neurons are counted through the hidden layer, and then comes the output."""
        self.neuron = (
            Neuron(0, number) if number < len(self.toy.network.thetas[0]) else Neuron(1, 0)
        )

    def add_point(self, point: tuple[float, float], target: bool) -> None:
        self.problem = OWN
        self.toy.points = np.vstack([self.toy.points, point])
        self.toy.targets = np.append(self.toy.targets, target)

    def _become(self, toy: Toy, is_ready_made: bool) -> None:
        self.toy, self._is_ready_made, self.steps = toy, is_ready_made, 0
        self.neuron = Neuron(len(toy.network.thetas) - 1, 0)
        self.stop()

"""Tiny networks on two inputs, whose every answer can be drawn in the plane."""

from dataclasses import dataclass

import numpy as np

from nnapp.network.arrays import Floats
from nnapp.network.network import Network, random_network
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
        return cls(Network(thetas), *examples(gate))

    @classmethod
    def untrained(cls, design: str, points: Floats, targets: Floats, seed: int) -> "Toy":
        sizes = {LONE: (2, 1), HIDDEN: (2, HIDDEN_NEURONS, 1), FEATURES: (5, 1)}[design]
        network = random_network(sizes, np.random.default_rng(seed), "normal")
        return cls(network.copy(np.float64), points, targets)

    @property
    def input_names(self) -> list[str]:
        return ["x₁", "x₂", "x₁²", "x₂²", "x₁x₂"][: self.network.sizes[0]]

    def use(self, activation: str) -> None:
        self.network.activation = self.network.output = activation

    def inputs(self, points: Floats) -> Floats:
        x1, x2 = points.T
        return np.column_stack([x1, x2, x1 * x1, x2 * x2, x1 * x2])[:, : self.network.sizes[0]]

    def activations(self, points: Floats) -> list[Floats]:
        """For each layer, a row for each neuron and a column for each point."""
        return self.network.run(self.inputs(points)).a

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
        self.network = learner.network.copy()

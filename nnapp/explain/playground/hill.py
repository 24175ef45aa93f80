"""Gradient descent on one neuron with one input, whose whole cost surface can be drawn."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np

from nnapp.explain.playground.playing import Playable, Steps
from nnapp.network.arrays import Floats
from nnapp.network.costs import COSTS
from nnapp.network.network import Network
from nnapp.training.specs import Described, setting

WEIGHTS, BIASES = (-6.0, 8.0), (-9.0, 7.0)  # the part of the surface that is on show
SATURATED = {"weight": -3.0, "bias": -4.0}  # here it says 0 to all, and is sure of it
MOST_STEPS, MOST_PATHS = 600, 4

# The two kinds overlap, so that the valley has a bottom.
INPUTS = np.linspace(0.1, 2.4, 16)
TARGETS = np.array([0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1, 1], float)


@dataclass(frozen=True)
class HillSettings(Described):
    # fmt: off
    cost: str = setting(
        "cross-entropy", "Cost", "How a wrong answer is measured.", *COSTS)
    learning_rate: float = setting(
        1.0, "Learning rate", "How far each step goes, for a given slope.", 0.0001, 1000)
    batch_size: int = setting(
        len(INPUTS), "Each step sees", "How many of the points are averaged for each step.",
        1, len(INPUTS))
    optimiser: str = setting(
        "sgd", "Momentum", "Let each step keep most of the speed of the one before.",
        "sgd", "momentum")
    weight: float = setting(5.0, "Weight", "Where the path starts, across.", *WEIGHTS)
    bias: float = setting(4.0, "Bias", "Where the path starts, up.", *BIASES)
    seed: int = setting(1, "Seed", "Fixes the shuffling.", 0, 2**32 - 1)
    # fmt: on


def outputs_at(weight: float, bias: float, inputs: Floats) -> Floats:
    return Network.dense([np.array([[bias, weight]])]).outputs(inputs[:, None])[:, 0]


def costs_at(weights: Floats, biases: Floats, cost: str) -> Floats:
    """Each pair is one neuron of a wide layer, so that all are worked out together."""
    layer = Network.dense([np.column_stack([biases, weights])]).run(INPUTS[:, None]).last
    return COSTS[cost].of(layer.f, layer.z.T, layer.a.T, TARGETS[:, None]) / len(INPUTS)


@cache
def surface(cost: str, cells: int = 140) -> Floats:
    """With the weight running across, and the largest bias in the top row."""
    across = (np.arange(cells) + 0.5) / cells
    weights, biases = np.meshgrid(
        np.interp(across, (0, 1), WEIGHTS), np.interp(across, (0, 1), BIASES[::-1])
    )
    return costs_at(weights.ravel(), biases.ravel(), cost).reshape(cells, cells)


@dataclass(eq=False)
class Path:
    settings: HillSettings
    places: list[tuple[float, float]] = field(default_factory=list)  # weight and bias
    costs: list[float] = field(default_factory=list)  # on all the points, whatever a step saw

    @property
    def rises(self) -> int:
        """How many steps went uphill."""
        return int((np.diff(self.costs) > 1e-9).sum())

    def name_among(self, paths: list["Path"]) -> str:
        """By the settings that tell it from the others."""
        own = self.settings
        words = {
            "cost": own.cost,
            "learning_rate": f"rate {own.learning_rate:g}",
            "batch_size": "all points"
            if own.batch_size == len(INPUTS)
            else f"batch {own.batch_size}",
            "optimiser": "momentum" if own.optimiser == "momentum" else "plain",
        }
        return ", ".join(
            text
            for name, text in words.items()
            if len({getattr(p.settings, name) for p in paths}) > 1
        )


class Hill(Playable):
    def __init__(self, settings: HillSettings | None = None) -> None:
        self.earlier: list[Path] = []
        self._begin(settings or HillSettings())

    @property
    def settings(self) -> HillSettings:
        return self.path.settings

    def change(self, **changes: Any) -> None:
        """Start again. The path so far stays, to compare with."""
        self.earlier = [*self.earlier, *[self.path] * bool(self.steps)][1 - MOST_PATHS :]
        self._begin(replace(self.settings, **changes))

    def compare_with(self, other: "Hill") -> None:
        paths = (*other.earlier, other.path)
        self.earlier = [p for p in paths if p is not self.path and len(p.costs) > 1][
            1 - MOST_PATHS :
        ]

    def reset(self) -> None:
        self.earlier = []
        self._begin(self.settings)

    def play(self, until: int = 0) -> None:
        if self.steps >= MOST_STEPS:
            self._begin(self.settings)
        super().play(until)

    def steps_a_frame(self) -> int:
        return 1 + self.steps // 60

    def learn(self, steps: int) -> None:
        for _ in range(min(steps, MOST_STEPS - self.steps)):
            self._steps.take(self.settings.batch_size, self.settings.learning_rate)
            self.steps += 1
            self._mark()
        self.playing &= self.steps < MOST_STEPS

    def _begin(self, settings: HillSettings) -> None:
        self.rewind()
        self.path = Path(settings)
        self._theta = np.array([[settings.bias, settings.weight]])
        self._steps = Steps(Network.dense([self._theta]), INPUTS[:, None], TARGETS,
                            COSTS[settings.cost], settings.seed, settings.optimiser)  # fmt: skip
        self._mark()

    def _mark(self) -> None:
        bias, weight = self._theta.T
        self.path.places.append((weight.item(), bias.item()))
        self.path.costs.append(costs_at(weight, bias, self.settings.cost).item())

"""A small network that learns to tell two kinds of point apart."""

from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from nnapp.errors import UserError
from nnapp.explain.playground import problems
from nnapp.explain.playground.playing import Playable, Steps
from nnapp.explain.playground.problems import GATES, NO_POINTS, OWN, PLAIN, REACH, Points
from nnapp.network.arrays import Floats, Mask
from nnapp.network.costs import Cost, CrossEntropy, Mistakes
from nnapp.network.network import Network
from nnapp.training.building import random_theta
from nnapp.training.specs import Described, setting

MOST_LAYERS, MOST_NEURONS = 6, 8
LARGEST_WEIGHT = 1e6
MOST_LOOKS = 240  # on the cost curve
PERCEPTRON = "threshold"
_NEW_WEIGHTS_FOR = {"problem", "features", "hidden", "seed", "weights"}


@dataclass(frozen=True)
class PlaneSettings(Described):
    # fmt: off
    problem: str = setting(
        "ring", "Problem", "The points that the network should tell apart.",
        *GATES, *problems.PATTERNS, OWN)
    noise: float = setting(
        0.0, "Noise", "How far each point is shaken from its place.", 0, 0.5)
    held_out: float = setting(
        0.25, "Held out", "The share of points that are only tested, and never learnt.", 0, 0.9)
    features: tuple[str, ...] = setting(
        PLAIN, "Inputs", "What the network is told about each point.", *problems.FEATURES)
    hidden: tuple[int, ...] = setting(
        (5, 3), "Hidden layers", "Neurons in each hidden layer.", 1, MOST_NEURONS)
    activation: str = setting(
        "tanh", "Activation", "What each hidden neuron does with its weighted sum.",
        "tanh", "sigmoid", "relu", "identity", PERCEPTRON)
    learning_rate: float = setting(
        0.1, "Learning rate", "How far each step moves the weights.", 0.0001, 100)
    batch_size: int = setting(
        10, "Batch size", "How many points are averaged for each step.", 1, 10_000)
    l2: float = setting(
        0.0, "L2", "How strongly large weights are pulled back, against overfitting.", 0, 10)
    weights: str = setting(
        "random", "Weights", "Random ones, or a gate's own.", "random", "ready-made")
    seed: int = setting(
        1, "Seed", "Fixes the first weights and the shuffling.", 0, 2**32 - 1)
    # fmt: on

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.hidden) > MOST_LAYERS:
            raise UserError(f"hidden must have at most {MOST_LAYERS} layers")
        if self.weights == "ready-made":
            if self.problem not in GATES:
                raise UserError("only a gate has ready-made weights")
            hidden = tuple(map(len, problems.READY_MADE[self.problem][:-1]))
            activation = PERCEPTRON if self.activation == PERCEPTRON else "sigmoid"
            vars(self).update(hidden=hidden, features=PLAIN, activation=activation)


class Weight(NamedTuple):
    layer: int
    neuron: int
    column: int  # of Theta, where 0 is the bias


class Tally(NamedTuple):
    right: int
    total: int
    cost: float


class Plane(Playable):
    def __init__(self, settings: PlaneSettings | None = None, own: Points = NO_POINTS) -> None:
        self.settings, self.own = settings or PlaneSettings(), own
        self._begin(self._first_weights())

    @property
    def is_perceptron(self) -> bool:
        return self.settings.activation == PERCEPTRON

    @property
    def span(self) -> tuple[float, float]:
        """The part of the plane that is on show, along either axis."""
        return (-0.5, 1.5) if self.settings.problem in GATES else (-REACH, REACH)

    @property
    def cuts(self) -> Floats:
        """The first layer's rows of Theta, if each is a straight line in the plane."""
        return self.network.thetas[0] if self.settings.features == PLAIN else np.empty((0, 3))

    def change(self, **changes: Any) -> None:
        """The weights carry on, unless the change calls for new ones."""
        before = self.settings
        needs_new = bool(changes.keys() & _NEW_WEIGHTS_FOR)
        if needs_new or changes.get("activation") not in (None, "sigmoid", PERCEPTRON):
            changes.setdefault("weights", "random")
        self.settings = replace(before, **changes)
        if needs_new:
            self._begin(self._first_weights())
        elif self.settings.activation != before.activation:  # the cost is another measure now
            self._begin(self.network.thetas)
        else:
            self._prepare(self.network.thetas)

    def reset(self) -> None:
        self.change(seed=(self.settings.seed + 1) % 2**32)

    def set_own(self, points: Points) -> None:
        self.own = points
        self.change(**{} if self.settings.problem == OWN else {"problem": OWN})

    def weight(self, which: Weight) -> float:
        return float(self.network.thetas[which.layer][which.neuron, which.column])

    def set_weight(self, which: Weight, value: float) -> None:
        self.network.thetas[which.layer][which.neuron, which.column] = value
        self.was_edited = True
        self._look()

    def set_boundary(self, start: Floats, end: Floats) -> None:
        """Make a lone neuron's line run through two places, with blue on its left."""
        theta, (across, up) = self.network.thetas[0][0], end - start
        if length := np.hypot(across, up):
            theta[1:] = np.array([-up, across]) / length * (np.hypot(*theta[1:]) or 1)
            theta[0] = -theta[1:] @ start
            self.was_edited = True
            self._look()

    def activations(self, places: Floats) -> list[Floats]:
        """For the inputs and then each layer, a row for each neuron and a column for each place."""
        inputs = problems.features_of(places, self.settings.features)
        return [inputs.T, *(layer.a for layer in self.network.run(inputs).layers)]

    def steps_a_frame(self) -> int:
        """Few at first, when most is happening, and never more than fit in a frame."""
        size = min(self.settings.batch_size, len(self.points))
        most = 600 // (len(self.network.layers) + 1) // (1 + size // 100)
        return max(min(self.steps // 24, 20 if self.is_perceptron else most), 1)

    def learn(self, steps: int) -> None:
        settings, before = self.settings, self.network.copy()
        if not self.training.total or self.has_finished:
            self.pause()
            return
        with np.errstate(all="ignore"):
            for _ in range(steps):
                self._steps.take(
                    1 if self.is_perceptron else settings.batch_size, settings.learning_rate
                )
                self.steps += 1
                if self.is_perceptron and not self._tally(~self.held_out).cost:
                    break  # its rule changes nothing once it makes no mistake
        self.has_blown_up = not all((abs(t) < LARGEST_WEIGHT).all() for t in self.network.thetas)
        if self.has_blown_up:
            self.steps -= steps
            self._prepare(before.thetas)
        self._look()
        self.playing &= not (self.has_blown_up or self.has_finished)

    @property
    def has_finished(self) -> bool:
        return self.is_perceptron and self.training.right == self.training.total

    def stored(self) -> dict[str, Any]:
        return {
            "settings": asdict(self.settings),
            "points": np.column_stack([self.own.places, self.own.targets]),
            "weights": self.network.copy().thetas,
            "curve": [*self.curve],
        }

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "Plane":
        own, thetas = np.array(stored["points"], float).reshape(-1, 3), stored["weights"]
        plane = cls(PlaneSettings.of(stored["settings"]), Points(own[:, :2], own[:, 2]))
        for theta, values in zip(plane.network.thetas, thetas, strict=True):
            theta[:] = np.reshape(values, theta.shape)
        plane.curve = [(int(n), float(train), float(test)) for n, train, test in stored["curve"]]
        plane.steps = plane.curve[-1][0]
        if not (plane.network.is_finite() and np.isfinite([*own, *plane.curve]).all()):
            raise ValueError("a number is not finite")
        plane._look()
        return plane

    def _first_weights(self) -> list[Floats]:
        settings = self.settings
        if settings.weights == "ready-made":
            return [np.array(layer, float) for layer in problems.READY_MADE[settings.problem]]
        rng, sizes = (
            np.random.default_rng(settings.seed),
            (len(settings.features), *settings.hidden, 1),
        )
        thetas: list[Floats] = [
            random_theta(b, a, rng, "scaled").astype(float) for a, b in pairwise(sizes)
        ]
        # Each first cut passes near the middle, where it can be seen and has points on both sides.
        places = np.interp(rng.uniform(0.3, 0.7, (sizes[1], 2)), (0, 1), self.span)
        thetas[0][:, 0] = -(thetas[0][:, 1:] * problems.features_of(places, settings.features)).sum(
            axis=1
        )
        return thetas

    def _begin(self, thetas: list[Floats]) -> None:
        self.rewind()
        self.has_blown_up = self.was_edited = False
        self.curve: list[tuple[int, float, float]] = []  # steps, then training and test cost
        self._prepare(thetas)

    def _prepare(self, thetas: list[Floats]) -> None:
        settings = self.settings
        output = PERCEPTRON if self.is_perceptron else "sigmoid"
        self.network = Network.dense(thetas, settings.activation, output)
        is_own = settings.problem == OWN
        self.points = self.own if is_own else problems.points_of(settings.problem, settings.noise)
        self.held_out = self.points.held_out(settings.held_out)
        self._inputs = problems.features_of(self.points.places, settings.features)
        self._cost: Cost = Mistakes() if self.is_perceptron else CrossEntropy()
        learnt, l2 = ~self.held_out, 0 if self.is_perceptron else settings.l2
        self._steps = Steps(self.network, self._inputs[learnt], self.points.targets[learnt],
                            self._cost, settings.seed + self.steps, l2=l2)  # fmt: skip
        self._look()

    def _look(self) -> None:
        self.training, self.test = self._tally(~self.held_out), self._tally(self.held_out)
        earlier = [look for look in self.curve if look[0] < self.steps]
        if len(earlier) > MOST_LOOKS:
            evenly = np.searchsorted(
                [n for n, *_ in earlier], np.linspace(0, earlier[-1][0], MOST_LOOKS // 2)
            )
            earlier = [earlier[n] for n in np.unique(evenly)]
        self.curve = [*earlier, (self.steps, self.training.cost, self.test.cost)]

    def _tally(self, rows: Mask) -> Tally:
        if not rows.any():
            return Tally(0, 0, 0.0)
        flow, targets = self.network.run(self._inputs[rows]), self.points.targets[None, rows]
        right = int(((flow.last.a > 0.5) == targets).sum())
        return Tally(right, targets.size, float(flow.costs(targets, self._cost).mean()))

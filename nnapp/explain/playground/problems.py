"""Points of two kinds in a plane, and the features that a network may be given of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nnapp.network.arrays import Floats, Mask

REACH = 4.0  # the plane runs this far each way
COUNT = 240
FEWEST_TO_SHARE = 20  # of fewer points than this, none is held out

CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], float)
GATES = {
    "and": [0, 0, 0, 1], "or": [0, 1, 1, 1], "nor": [1, 0, 0, 0], "nand": [1, 1, 1, 0],
    "xnor": [1, 0, 0, 1], "xor": [0, 1, 1, 0],
}  # fmt: skip
# Each neuron is its bias, then its two weights.
_AND, _OR, _NOR, _NAND = [-15, 10, 10], [-5, 10, 10], [5, -10, -10], [15, -10, -10]
READY_MADE = {
    "and": [[_AND]], "or": [[_OR]], "nor": [[_NOR]], "nand": [[_NAND]],
    "xnor": [[_AND, _NOR], [_OR]], "xor": [[_OR, _NAND], [_AND]],
}  # fmt: skip
OWN = "own"

PLAIN = ("x", "y")
FEATURES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "x": lambda x, y: x,
    "y": lambda x, y: y,
    "xx": lambda x, y: x * x,
    "yy": lambda x, y: y * y,
    "xy": lambda x, y: x * y,
    "sin x": lambda x, y: np.sin(x),
    "sin y": lambda x, y: np.sin(y),
}


def feature_name(feature: str) -> str:
    return {"xx": "x²", "yy": "y²"}.get(feature, feature)


def features_of(places: Floats, features: tuple[str, ...]) -> Floats:
    return np.column_stack([FEATURES[name](*places.T) for name in features])


@dataclass(frozen=True, eq=False)
class Points:
    places: Floats  # a row of x and y for each
    targets: Floats  # 1 for blue, and 0 for orange

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, rows: Mask) -> "Points":
        return Points(self.places[rows], self.targets[rows])

    def with_point(self, place: Floats, target: float) -> "Points":
        return Points(np.vstack([self.places, place]), np.append(self.targets, target))

    def held_out(self, share: float) -> Mask:
        """Evenly spread, and adding a point moves no other from training to test."""
        taken = np.floor(np.arange(len(self) + 1) * share + 1e-9)
        chosen: Mask = (np.diff(taken) > 0) & (len(self) >= FEWEST_TO_SHARE)
        return chosen


NO_POINTS = Points(np.empty((0, 2)), np.empty(0))


def fitted(places: Floats) -> Floats:
    """Points in any units, brought onto the plane. Those that already suit it are left alone."""
    low, high = places.min(axis=0), places.max(axis=0)
    if np.abs(places).max() <= REACH and (high - low).min() >= REACH / 2:
        return places
    moved: Floats = (places - (low + high) / 2) * 1.8 * REACH / np.where(high > low, high - low, 1)
    return moved


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _line(blue: Mask, along: Floats, rng: np.random.Generator) -> Floats:
    centres = np.where(blue[:, None], 1, -1) * np.array([1.7, 1.4])
    return np.asarray(_polar(1.7 * np.sqrt(along), rng.uniform(0, 2 * np.pi, COUNT)) + centres)


def _corners(blue: Mask, along: Floats, rng: np.random.Generator) -> Floats:
    x_sign = rng.choice([-1, 1], COUNT)
    signs = np.column_stack([x_sign, np.where(blue, x_sign, -x_sign)])
    return np.asarray(rng.uniform(0.35, 3.6, (COUNT, 2)) * signs)


def _ring(blue: Mask, along: Floats, rng: np.random.Generator) -> Floats:
    radius = np.where(blue, 1.4 * np.sqrt(along), 2.7 + along)
    return _polar(radius, rng.uniform(0, 2 * np.pi, COUNT))


def _spiral(blue: Mask, along: Floats, rng: np.random.Generator) -> Floats:
    return _polar(0.35 + 3.35 * along, 3 * np.pi * along + np.pi * blue)


PATTERNS = {"line": _line, "corners": _corners, "ring": _ring, "spiral": _spiral}


def points_of(problem: str, noise: float) -> Points:
    """Always the same ones, so that a change of result comes from a change of network."""
    if problem in GATES:
        return Points(CORNERS, np.array(GATES[problem], float))
    rng = np.random.default_rng(0)
    order = rng.permutation(COUNT)
    blue, along = order % 2 == 0, order / COUNT
    places = PATTERNS[problem](blue, along, rng) + rng.normal(0, 2 * noise, (COUNT, 2))
    return Points(places.clip(-0.97 * REACH, 0.97 * REACH), blue.astype(float))


def gate_of(theta: Floats) -> str:
    """The gate that a neuron acts as on two inputs of 0 or 1, if it is one with a name."""
    fires = (theta[0] + CORNERS @ theta[1:] > 0).tolist() if len(theta) == 3 else None
    return next((name.upper() for name, table in GATES.items() if table == fires), "")

"""A map on which examples sit together if a layer describes them alike.

The method is t-SNE (van der Maaten and Hinton, 2008): each example is pulled towards its
neighbours in the layer, and pushed away from all the others.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nnapp.explain.responses import activations, inputs_of
from nnapp.network.arrays import Floats, Integers
from nnapp.network.network import Network
from nnapp.progress import Report, silent
from nnapp.training.examples import Examples

NEIGHBOURS, PERPLEXITY = 40, 12
NEAREST = 6
# Rounds in all; and how many of them pull how much harder, so that groups can gather.
FROM_SCRATCH, FROM_A_MAP = (600, 60, 4), (240, 40, 3)


@dataclass(frozen=True, eq=False)
class Map:
    network: Network
    layer: int
    examples: Examples
    described: Floats  # a row for each example: the layer's activations
    places: Floats
    is_settled: bool = False

    @cached_property
    def agreement(self) -> float:
        """The share of examples whose nearest neighbour on the map is of their own class."""
        labels = self.examples.labels
        return float((labels[_distances(self.places).argmin(axis=1)] == labels).mean())

    def locate(self, image: Floats) -> tuple[Floats, Integers]:
        """Where a new image belongs, and the examples that are most like it to this layer."""
        (own,) = activations(self.network, image.reshape(1, -1), self.layer)
        lengths = np.einsum("ij,ij->i", self.described, self.described)
        nearest = np.argsort(lengths - 2 * self.described @ own)[:NEAREST]
        # The mean of two groups would be a place where nothing is like it.
        around = self.places[nearest]
        apart = np.linalg.norm(around[:, None] - around, axis=2) @ np.linspace(2, 1, len(nearest))
        return around[apart.argmin()], nearest


def settling(
    network: Network, layer: int, examples: Examples, start: Floats | None = None, seed: int = 1,
    report: Report = silent,
) -> Iterator[Map]:  # fmt: skip
    """The map after each round. It may `start` from the places on another."""
    described = activations(network, inputs_of(examples, network), layer, report)
    centred, rng = described - described.mean(axis=0), np.random.default_rng(seed)
    places = _main_directions(centred, rng) / 100 if start is None else start / start.std()
    places = (places + rng.normal(0, 1e-4, places.shape)).astype(np.float32)
    found = Map(network, layer, examples, described, places)
    yield found
    pulls = _pulls(_distances(centred))
    rounds, gathering, harder = FROM_SCRATCH if start is None else FROM_A_MAP
    velocity, gains = np.zeros_like(places), np.ones_like(places)
    for number in range(rounds):
        is_early = number < gathering
        slope = _slope(places, pulls, harder if is_early else 1)
        gains = np.where(slope * velocity < 0, gains + 0.2, gains * 0.8).clip(0.01)
        velocity = (0.5 if is_early else 0.8) * velocity - len(places) / 4 * gains * slope
        places = places + velocity
        yield replace(found, places=places, is_settled=number == rounds - 1)


def _distances(rows: Floats) -> Floats:
    """Squared, with no row counted as its own neighbour."""
    lengths = np.einsum("ij,ij->i", rows, rows)
    squares: Floats = (lengths[:, None] + lengths - 2 * (rows @ rows.T)).clip(0)
    np.fill_diagonal(squares, np.inf)
    return squares


def _main_directions(centred: Floats, rng: np.random.Generator) -> Floats:
    places: Floats = rng.standard_normal((len(centred), 2), np.float32)
    for _ in range(8):
        places = np.linalg.qr(centred @ (centred.T @ places))[0]
    return places


def _pulls(distances: Floats) -> Floats:
    """Each example shares its pull among about PERPLEXITY neighbours, the nearest getting most."""
    count = min(NEIGHBOURS, len(distances) - 1)
    nearest = np.argpartition(distances, count - 1, axis=1)[:, :count]
    near = np.take_along_axis(distances, nearest, axis=1).astype(float)
    near -= near.min(axis=1, keepdims=True)
    near /= near.mean(axis=1, keepdims=True) + 1e-30
    sharpness, wanted = np.ones((len(near), 1)), np.log(min(PERPLEXITY, count / 3))
    for halving in range(12):
        shares = np.exp(-sharpness * near) + 1e-12
        shares /= shares.sum(axis=1, keepdims=True)
        is_too_even = -(shares * np.log(shares)).sum(axis=1, keepdims=True) > wanted
        sharpness *= np.exp(np.where(is_too_even, 6, -6) / 2**halving)
    pulls = np.zeros_like(distances)
    np.put_along_axis(pulls, nearest, shares, axis=1)
    return (pulls + pulls.T) / (2 * len(pulls))


def _slope(places: Floats, pulls: Floats, harder: float) -> Floats:
    ones, lengths = np.ones_like(places[:, :1]), (places**2).sum(axis=1, keepdims=True)
    # 1 / (1 + distance squared), with the sum worked out as one product.
    closeness = np.hstack([-2 * places, lengths + 1, ones]) @ np.hstack([places, ones, lengths]).T
    np.reciprocal(closeness, closeness)
    np.fill_diagonal(closeness, 0)
    forces = closeness * (-1 / (harder * closeness.sum()))
    forces += pulls
    forces *= closeness
    totals = forces @ np.hstack([places, ones])
    slope: Floats = harder * (totals[:, 2:] * places - totals[:, :2])
    return slope

"""Putting bare arrays in order as layers, by their shapes. Names only break ties."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, product
from math import isqrt
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.network.arrays import Floats
from nnapp.storage.networks.checking import check_size
from nnapp.storage.networks.foreign.found import Scale, lacking
from nnapp.training.classes import MOST_CLASSES
from nnapp.training.settings import SPECS
from nnapp.wording import listed

MOST_TRIES = 20_000
_OF_TRAINING = re.compile(
    r"optimi[sz]|adam|grad|momentum|velocit|schedul|histor|loss|accurac|confusion|metrics/|tracked"
    r"|seed_gen|rng|(^|[./])[dmv]_?[wb]\d*$",
    re.IGNORECASE,
)
_VARIANCE = re.compile(r"(?i)(running_?|moving_?)?var(iance)?(?![a-z])")
_PARAMETER = re.compile(r"(?i)weight|bias|gamma|beta|alpha|scale|/vars/|(^|[./])b_?\d*$")


@dataclass(frozen=True)
class Link:
    """One layer."""

    name: str
    weights: Floats  # (outputs, inputs), or (filters, maps, size, size)
    maps_last: bool = False  # whether it was stored as Keras stores filters
    biases: Floats | None = None
    normalising: Scale | None = None  # of its outputs, before or after their activation

    @property
    def has_filters(self) -> bool:
        return self.weights.ndim == 4


@dataclass(frozen=True)
class Chain:
    links: tuple[Link, ...]
    biases_inside: bool  # whether each matrix has a column of biases, as a Theta has

    @property
    def inputs(self) -> int:
        return int(self.links[0].weights.shape[1]) - self.biases_inside


def is_of_training(name: str) -> bool:
    """A checkpoint also holds the optimiser's arrays, which are shaped just as the weights are."""
    return bool(_OF_TRAINING.search(name))


def in_natural_order(arrays: dict[str, Any]) -> dict[str, Any]:
    """For formats that keep no order: layer2 comes before layer10."""

    def key(name: str) -> str:
        return re.sub(r"\d+", lambda number: number[0].zfill(9), name.lower())

    return {name: arrays[name] for name in sorted(arrays, key=key)}


def chained(arrays: dict[str, Any]) -> Chain:
    arrays = {
        name: np.asarray(array, np.float32)
        for name, array in arrays.items()
        if array.size > 1 and array.dtype.kind in "fiu" and not is_of_training(name)
    }
    vectors = {name: a.ravel() for name, a in arrays.items() if a.size == max(a.shape)}
    matrices = {name: a for name, a in arrays.items() if name not in vectors}
    if not matrices:
        raise UserError("holds no weight matrices")
    check_size(len(matrices) - 1, sum(a.size for a in matrices.values()), 0)
    chain = _ordered(matrices)
    links = _with_normalising(chain.links, vectors, [*arrays])
    links = _with_biases(links, vectors, [*matrices]) if not chain.biases_inside else links
    if unused := next(filter(_PARAMETER.search, vectors), None):
        raise lacking(f"the array {unused[-40:]!r}, which is no layer's biases, in a kind of layer")
    return replace(chain, links=tuple(links))


def _ordered(matrices: dict[str, Floats]) -> Chain:
    chains = [
        Chain(links, inside)
        for inside, by_columns in product((False, True), repeat=2)
        if (links := next(_orders((), matrices, by_columns, inside, count()), None))
    ]
    usable = [chain for chain in chains if _is_usable(chain)]
    if usable or chains:  # one that cannot be used is refused later, with its reason
        return max(usable or chains, key=lambda chain: chain.inputs * (1 - chain.biases_inside / 2))
    shapes = [f"{name[-30:]} ({'×'.join(map(str, a.shape))})" for name, a in matrices.items()]
    raise UserError(
        "has arrays that do not follow one another as the layers of a plain network do: "
        + listed(shapes[:5] + ["more"] * (len(shapes) > 5))
    )


def _is_usable(chain: Chain) -> bool:
    side = isqrt(chain.inputs)
    is_image = side**2 == chain.inputs and SPECS["image_size"].allows(side)
    fits = is_image or chain.links[0].has_filters
    return fits and len(chain.links[-1].weights) <= MOST_CLASSES


def _orders(
    links: tuple[Link, ...],
    left: dict[str, Floats],
    by_columns: bool,
    inside: bool,
    tries: Iterator[int],
) -> Iterator[tuple[Link, ...]]:
    """Each way to go on from `links` that uses all the arrays that are `left`."""
    if not left:
        yield links
    for name, array in left.items():
        for link in _as_links(name, array, by_columns):
            if next(tries) < MOST_TRIES and _follows(links[-1] if links else None, link, inside):
                rest = {other: a for other, a in left.items() if other != name}
                yield from _orders((*links, link), rest, by_columns, inside, tries)


def _as_links(name: str, array: Floats, by_columns: bool) -> Iterator[Link]:
    if array.ndim == 2:
        yield Link(name, array.T if by_columns else array)
    elif array.ndim == 3 and array.shape[1] == array.shape[2]:
        yield Link(name, array[:, None])
    elif array.ndim == 4:
        orders = [(0, 1, 2, 3), (3, 2, 0, 1), (0, 3, 1, 2)]
        for order in sorted(orders, key=lambda order: (order[0] == 3) != by_columns):
            if array.shape[order[2]] == array.shape[order[3]]:
                yield Link(name, array.transpose(order), order[1] != 1)


def _follows(last: Link | None, link: Link, inside: bool) -> bool:
    inputs = int(link.weights.shape[1])
    if link.has_filters:
        return not inside and (
            last.has_filters and inputs == len(last.weights) if last else inputs == 1
        )
    if last and last.has_filters:
        return isqrt(inputs // len(last.weights)) ** 2 * len(last.weights) == inputs
    return not last or inputs == len(last.weights) + inside


def _with_normalising(
    links: tuple[Link, ...], vectors: dict[str, Floats], order: list[str]
) -> list[Link]:
    """Takes from `vectors` those of each batch normalisation, which is known by its variances."""
    found: list[tuple[int, Scale]] = []
    for name in [*vectors]:
        if match := _VARIANCE.search(name):
            start, end = re.escape(name[: match.start()]), re.escape(name[match.end() :])

            def take(role: str, otherwise: Any, around: str = f"(?i){start}(ROLE){end}") -> Any:
                names = filter(re.compile(around.replace("ROLE", role)).fullmatch, vectors)
                return vectors.pop(next(names, ""), otherwise)

            least = 1e-3 if "moving" in name else 1e-5  # Keras's default, and PyTorch's
            gain, offset = take("gamma|weight|scale", 1), take("beta|bias|offset", 0)
            mean = take("(running_?|moving_?)?mean", 0)
            scale = Scale.normalising(gain, offset, mean, vectors.pop(name), least)
            found.append((order.index(name), scale))
    result = [*links]
    for number, (place, scale) in enumerate(found):
        size = len(scale.times)
        free = [
            n for n, link in enumerate(result) if len(link.weights) == size and not link.normalising
        ]
        if not free:
            raise lacking("batch normalisation that belongs to no one layer")
        earlier = [n for n in free if order.index(result[n].name) < place]
        is_for_each = len(free) == sum(len(other.times) == size for _, other in found[number:])
        owner = free[0] if is_for_each or not earlier else earlier[-1]
        result[owner] = replace(result[owner], normalising=scale)
    return result


def _with_biases(links: list[Link], vectors: dict[str, Floats], matrices: list[str]) -> list[Link]:
    """Takes from `vectors`. Those that are filed with one matrix are never given to another."""
    groups = [_group(name) for name in matrices]
    result = []
    for link in links:
        group, numbers = _group(link.name), re.findall(r"\d+", link.name)
        fitting = [
            name
            for name, vector in vectors.items()
            if len(vector) == len(link.weights)
            and not re.search(
                r"(?i)weight$|gamma|alpha|scale|class|label|mean|std",
                name.rpartition(".")[2].rpartition("/")[2],
            )
            and (_group(name) == group or groups.count(_group(name)) != 1)
        ]
        fitting.sort(key=lambda name: (_group(name) != group, re.findall(r"\d+", name) != numbers))
        result.append(replace(link, biases=vectors.pop(fitting[0]) if fitting else None))
    return result


def _group(name: str) -> str:
    return re.sub(r"[^./]*$", "", name)

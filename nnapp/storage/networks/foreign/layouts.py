"""Ways for convolutions to shrink an image to the size that the first dense layer takes."""

from collections.abc import Sequence
from heapq import nsmallest
from itertools import product
from math import isqrt
from typing import NamedTuple

from nnapp.errors import UserError
from nnapp.storage.networks.foreign.chaining import Link
from nnapp.storage.networks.foreign.choices import Choices

MOST_LAYOUTS = 10
_KEPT_FOR_EACH_SIZE = 30


class Stage(NamedTuple):
    """Of one convolution."""

    padded: bool
    stride: int
    window: int  # of the pooling after it; 1 for none


class Layout(NamedTuple):
    side: int
    stages: tuple[Stage, ...] = ()
    pools_all: bool = False  # whether each last map is pooled to one number

    @property
    def oddness(self) -> float:
        """How seldom people build one like it."""
        padded, strides, windows = zip(*self.stages, strict=True)
        mixed = len({*padded}) - 1 + (max(strides) > 1 and max(windows) > 1)
        rare = 1.5 * (self.side != 28) + 0.5 * self.pools_all + 1.5 * windows.count(3)
        return float(mixed + rare + 0.3 * strides.count(2) + 0.3 * (windows[-1] == 1))

    @property
    def padding(self) -> str:
        kinds = {"same" if stage.padded else "none" for stage in self.stages}
        return kinds.pop() if len(kinds) == 1 else ""

    @property
    def shrinking(self) -> str:
        if any(stage.window > 1 for stage in self.stages):
            return "pooling"
        return "stride" if any(stage.stride > 1 for stage in self.stages) else "none"


def layouts(links: Sequence[Link], given: Choices) -> list[Layout]:
    """The likeliest first, and only those that agree with what is `given`."""
    filters = [link.weights for link in links if link.has_filters]
    dense = links[len(filters) :]
    wanted = isqrt(dense[0].weights.shape[1] // len(filters[-1])) if dense else 1
    paddings = [given["padding"] == "same"] if "padding" in given else [False, True]
    shrinkings = {
        None: [(1, 2), (1, 1), (2, 1), (1, 3), (2, 2)],
        "stride": [(2, 1), (1, 1)],
        "none": [(1, 1)],
    }.get(given.get("pooling"), [(1, 2), (1, 1), (1, 3), (2, 2)])
    reached = {side: [Layout(side)] for side in (28, 32)}
    for size in (weights.shape[-1] for weights in filters):
        following: dict[int, list[Layout]] = {}
        for (side, some), padded, (stride, window) in product(
            reached.items(), paddings, shrinkings
        ):
            after = ((side - (1 if padded else size)) // stride + 1) // window
            if after >= wanted and not (padded and size == 1 and len(paddings) > 1):
                stage = Stage(padded, stride, window)
                longer = [layout._replace(stages=(*layout.stages, stage)) for layout in some]
                following.setdefault(after, []).extend(longer)
        reached = {side: _likeliest(some, _KEPT_FOR_EACH_SIZE) for side, some in following.items()}
    found = reached.pop(wanted, [])
    if wanted == 1:
        found += [layout._replace(pools_all=True) for some in reached.values() for layout in some]
    if not found:
        how = "that pooling and padding do" if {"pooling", "padding"} & {*given} else "no usual"
        raise UserError(
            f"needs its convolutions to end in {wanted}×{wanted} maps, and {how} "
            + ("not give them" if how != "no usual" else "pooling gives them. Export it as ONNX.")
        )
    return _likeliest(found, MOST_LAYOUTS)


def _likeliest(found: list[Layout], count: int) -> list[Layout]:
    return nsmallest(count, found, key=lambda layout: layout.oddness)

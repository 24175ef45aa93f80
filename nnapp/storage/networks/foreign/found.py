"""What a reader finds in a file: bare arrays, or the very steps that the network takes."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from nnapp.errors import UserError
from nnapp.network.activations import LeakyReLU
from nnapp.network.arrays import Floats
from nnapp.storage.networks.foreign.choices import Choices

Pads = tuple[int, int] | None  # before and after; None pads as TensorFlow's "same" does
ALL = 0  # the size of a pooling window that covers its whole map


class Weigh(NamedTuple):
    weights: Floats  # (outputs, inputs), or (filters, maps, size, size)
    biases: Floats | None = None
    stride: int = 1
    pads: Pads = (0, 0)
    dilation: int = 1


class Scale(NamedTuple):
    """times * a + plus, with one number for all, for each map or for each neuron."""

    times: Any
    plus: Any = 0.0

    @classmethod
    def normalising(cls, gain: Any, offset: Any, mean: Any, variance: Any, least: float) -> "Scale":
        """Once it is trained, batch normalisation is no more than this."""
        times = np.ravel(gain) / np.sqrt(np.ravel(variance) + least)
        return cls(times, np.ravel(offset) - times * np.ravel(mean))


class Activate(NamedTuple):
    name: str

    @classmethod
    def leaking(cls, slope: float) -> "Activate":
        if slope and not np.isclose(slope, LeakyReLU.LEAK):
            raise lacking(f"a leaky ReLU of slope {slope:.3g} (ours is {LeakyReLU.LEAK})")
        return cls("leaky-relu" if slope else "relu")


class Pool(NamedTuple):
    kind: str
    size: int
    stride: int
    keeps_edge: bool = False  # whether a window that hangs over the edge counts


class Pad(NamedTuple):
    before: int
    after: int


class Flatten(NamedTuple):
    maps_last: bool  # Keras counts through the maps at each place; PyTorch through each map


class Unflatten:
    """Pixels are laid out as an image."""


Step = Weigh | Scale | Activate | Pool | Pad | Flatten | Unflatten


@dataclass(frozen=True)
class Found:
    arrays: dict[str, Any] = field(default_factory=dict)  # in the likeliest order
    steps: tuple[Step, ...] = ()
    side: int = 0  # of the image that the steps take, if that is stated
    activations: tuple[str, ...] = ()  # of each layer among the arrays; "" if it is not stated
    sizes: tuple[float, ...] = ()  # of the input and those layers, if they are stated
    stated: Choices = field(default_factory=dict)
    convention: Choices = field(default_factory=dict)  # what files of its kind usually mean
    history: dict[str, Any] = field(default_factory=dict)  # in a file that Digit Lab wrote


def lacking(what: str) -> UserError:
    return UserError(f"uses {what[:80]}, which Digit Lab does not have")


def same_both_ways(numbers: Any, what: str) -> int:
    """A size or a stride, which must be the same down as across."""
    different = set(np.ravel(numbers).tolist())
    if len(different) != 1:
        raise lacking(f"a {what} that differs between rows and columns")
    return int(different.pop())

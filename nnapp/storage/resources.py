"""What ships with the app: MNIST, the built-in networks and the icon."""

from functools import cache
from pathlib import Path

import numpy as np

from nnapp.training.examples import Examples
from nnapp.training.holdout import DataSet

BUILT_IN_NETWORKS = ("handwriting", "convolution", "classic")
MNIST_TRAIN_SIZE = 50_000  # the other 10,000 training digits are the validation set


def resource(*parts: str) -> Path:
    """A wheel has `resources` inside the package; a checkout has it beside the package."""
    package = Path(__file__).resolve().parent.parent
    inside = package / "resources"
    return (inside if inside.is_dir() else package.parent / "resources").joinpath(*parts)


def documentation(*parts: str) -> Path:
    return resource().parent.joinpath("docs", *parts)


@cache
def mnist_part(name: str) -> Examples:
    """MNIST's 60,000 "train" or 10,000 "test" digits. Everyone shares them, so read-only."""
    with np.load(resource("mnist.npz")) as arrays:
        pixels, labels = arrays[f"x_{name}"], arrays[f"y_{name}"].astype(np.int8)
    pixels.flags.writeable = labels.flags.writeable = False
    return Examples(pixels.reshape(len(labels), -1), labels)


def mnist() -> DataSet:
    digits = mnist_part("train")
    return DataSet(digits[:MNIST_TRAIN_SIZE], digits[MNIST_TRAIN_SIZE:], mnist_part("test"))

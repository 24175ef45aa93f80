"""Changes that leave a digit the same to a person, and what they do to a network."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from nnapp.network.arrays import Floats
from nnapp.network.network import Network
from nnapp.progress import Report, silent
from nnapp.training.examples import PER_LEVEL, Examples
from nnapp.training.scoring import score

LEVELS = range(10)


class Change(NamedTuple):
    about: str
    amount: Callable[[float], str]  # a level, in words
    apply: Callable[[Floats, int], Floats]  # to a stack of images


def _shifted(images: Floats, level: int) -> Floats:
    return np.pad(images, ((0, 0), (0, 0), (level, 0)))[:, :, : images.shape[2]]


def _turned(images: Floats, level: int) -> Floats:
    turned: Floats = ndimage.rotate(images, -10 * level, (1, 2), reshape=False, order=1)
    return turned


def _thickened(images: Floats, level: int) -> Floats:
    whole, part = divmod(level / 4, 1)
    thinner, thicker = (
        ndimage.grey_dilation(images, (1, side, side)) for side in 2 * int(whole) + np.array([1, 3])
    )
    blended: Floats = thinner + part * (thicker - thinner)
    return blended


def _speckled(images: Floats, level: int) -> Floats:
    noise = np.random.default_rng(0).standard_normal(images.shape, np.float32)
    return (images + level / 20 * noise).clip(0, 1)


CHANGES = {
    "shift": Change("Move it to the right.", "{:g} px".format, _shifted),
    "turn": Change("Turn it clockwise.", lambda level: f"{10 * level:g}°", _turned),
    "thicken": Change("Widen its lines.", lambda level: f"{level / 2:g} px", _thickened),
    "noise": Change(
        "Add a random amount to each pixel.", lambda level: f"{level / 20:.0%}", _speckled
    ),
}


def changed(examples: Examples, change: str, level: int) -> Examples:
    images = CHANGES[change].apply(examples.images * PER_LEVEL, level)
    return replace(examples, pixels=Examples.of_images(images).pixels)


def accuracies(
    networks: list[Network], examples: Examples, change: str, report: Report = silent
) -> Floats:
    """A row for each network, and a column for each level."""
    sets = (changed(examples, change, level) for level in LEVELS)
    return np.array([[score(n, some, report=report).accuracy for n in networks] for some in sets]).T

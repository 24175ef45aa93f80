"""Telling what a file is, and checking a network that was made elsewhere."""

import zipfile
from pathlib import Path
from typing import Literal

import numpy as np

from nnapp.learning.data import PER_LEVEL
from nnapp.learning.network import Network
from nnapp.storage import limits
from nnapp.storage.datasets import is_data_set
from nnapp.storage.files import reading
from nnapp.storage.matlab import variable_names
from nnapp.storage.model import Model
from nnapp.storage.networks import load_model
from nnapp.storage.resources import mnist

SAMPLE = 1000
NEAR_CHANCE = 0.4


def kind_of(path: Path) -> Literal["network", "data", "picture"]:
    """Networks and data sets share some extensions, so those files are looked into."""
    suffix = path.suffix.lower()
    with reading(path, "a file that Digit Lab knows", limits.FILE_BYTES):
        if suffix == ".npz":
            with zipfile.ZipFile(path) as archive:
                return "network" if "header.npy" in archive.namelist() else "data"
        if suffix == ".mat":
            return "network" if "theta1" in variable_names(path) else "data"
        if suffix == ".json":
            with path.open("rb") as file:
                return "data" if b'"strokes"' in file.read(10_000).lower() else "network"
    if suffix == ".onnx":
        return "network"
    return "data" if is_data_set(path) else "picture"


def open_model(source: str | Path) -> tuple[Model, str]:
    """A network, and for a foreign one a sentence on how it does on validation digits."""
    model = load_model(source)
    foreign = Path(source).suffix.lower() in (".json", ".mat")
    return model, f"{Path(source).name} {_verdict(model.network)}" if foreign else ""


def _verdict(network: Network) -> str:
    digits = mnist().validation[:SAMPLE].at_side(network.side)
    images = (digits.pixels * PER_LEVEL).reshape(-1, network.side, network.side)

    def accuracy(seen: np.ndarray, shift: int = 0) -> float:
        answers = network.outputs(seen.reshape(len(seen), -1)).argmax(axis=1)
        return float(((answers + shift) % 10 == digits.labels).mean())

    found = accuracy(images)
    result = f"reads {found:.1%} of {SAMPLE:,} validation digits"
    if found >= NEAR_CHANCE:
        return f"{result}."
    views = {
        "": images,
        "it expects rows and columns swapped": images.transpose(0, 2, 1),
        "it expects dark ink on white": 1 - images,
        "it expects pixels from 0 to 255": images * 255,
        "it expects pixels from -1 to 1": images * 2 - 1,
    }
    shifts = {"": 0, "its outputs are numbered one place off": 1, "its outputs start from 9": -1}
    better, cause = max(
        (accuracy(seen, shift), " and ".join(filter(None, (view, order))))
        for view, seen in views.items()
        for order, shift in shifts.items()
    )
    if better < NEAR_CHANCE + 0.2:
        cause = "it is untrained, was trained on other data, or does not use sigmoid neurons"
    else:
        cause += f": allowing for that gives {better:.1%}"
    return f"{result}, which is near chance. Most likely {cause}."

"""Digit Lab's own network file: an .npz of matrices, with a JSON header."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import count
from math import isqrt
from pathlib import Path
from typing import IO, Any

import numpy as np

from nnapp.errors import UserError
from nnapp.network.arrays import Floats
from nnapp.network.convolution import Convolution
from nnapp.network.dense import Dense
from nnapp.network.network import DIGITS, Layer, Network
from nnapp.network.pooling import Pooling
from nnapp.network.shapes import Shape
from nnapp.storage import limits
from nnapp.storage.files import check_version
from nnapp.storage.named_arrays import named_arrays, read_all
from nnapp.storage.networks.model import Model, history_of, with_history

VERSION = 2


def is_native(path: Path) -> bool:
    with named_arrays(path) as arrays:
        return "header" in arrays


def read(path: Path) -> Model:
    with named_arrays(path) as stored:
        arrays = read_all(stored, limits.NETWORK_UNPACKED_BYTES)
    header = json.loads(arrays["header"].tobytes())
    check_version(header.get("version"), VERSION)
    if header["version"] == 1:
        header = _from_version_1(header, arrays["theta_1"].shape[-1] - 1)
    thetas = (arrays[f"theta_{number}"] for number in count(1))
    layers = tuple(_layer(stored, thetas) for stored in header["layers"])
    network = Network(layers, Shape(*map(int, header["input"])), threshold=header["threshold"])
    return with_history(path.stem, network, header)


def write(model: Model, file: IO[bytes]) -> None:
    network = model.network
    header = {
        "version": VERSION,
        "input": network.input_shape,
        "layers": [_description(layer) for layer in network.layers],
        "threshold": network.threshold,
        **history_of(model),
    }
    arrays: dict[str, Any] = {
        f"theta_{number}": np.column_stack([biases, weights.reshape(len(biases), -1)])
        for number, (biases, weights) in enumerate(
            zip(network.biases, network.weights, strict=True), 1
        )
    }
    np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)


def _description(layer: Layer) -> dict[str, Any]:
    if isinstance(layer, Pooling):
        return {"type": "pooling", **asdict(layer)}
    if isinstance(layer, Dense):
        return {"type": "dense", "activation": layer.activation}
    names = ("activation", "size", "stride", "padding", "blank")
    return {"type": "convolution", **{name: getattr(layer, name) for name in names}}


def _layer(stored: dict[str, Any], thetas: Iterator[Floats]) -> Layer:
    match stored["type"]:
        case "dense":
            return Dense(next(thetas), stored["activation"])
        case "pooling":
            return Pooling(stored["kind"], int(stored["size"]), int(stored["stride"]))
        case "convolution":
            theta, size = next(thetas), int(stored["size"])
            weights = theta[:, 1:].reshape(len(theta), -1, size, size)
            stride, padding = int(stored["stride"]), int(stored["padding"])
            layer = Convolution.of(weights, theta[:, 0], stored["activation"], stride, padding)
            return replace(layer, blank=float(stored.get("blank", 0)))
    raise UserError(f"has a layer of an unknown type, {str(stored['type'])[:30]!r}")


def _from_version_1(header: dict[str, Any], inputs: int) -> dict[str, Any]:
    """It held dense networks for digits, whose hidden layers shared one activation."""
    functions = [header["activation"]] * min(header["layers"] - 1, 1000) + [header["output"]]
    layers = [{"type": "dense", "activation": function} for function in functions]
    shape = (1, isqrt(inputs), isqrt(inputs))
    return header | {"layers": layers, "input": shape, "classes": DIGITS, "for_digits": True}

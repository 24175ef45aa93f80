"""Digit Lab's own network file: an .npz of matrices, with a JSON header."""

import json
from pathlib import Path
from typing import IO, Any

import numpy as np

from nnapp.network.network import Network
from nnapp.storage import limits
from nnapp.storage.files import check_version, read_npz
from nnapp.storage.networks.model import Model, history_of, with_history

VERSION = 2


def read(path: Path) -> Model:
    arrays = read_npz(path, limits.NETWORK_UNPACKED_BYTES)
    header = json.loads(arrays["header"].tobytes())
    check_version(header.get("version"), VERSION)
    thetas = [arrays[f"theta_{layer + 1}"] for layer in range(header["layers"])]
    network = Network(thetas, header["activation"], header["output"], header["threshold"])
    return with_history(path.stem, network, header)


def write(model: Model, file: IO[bytes]) -> None:
    network = model.network
    header = {
        "version": VERSION,
        "layers": len(network.thetas),
        "activation": network.activation,
        "output": network.output,
        "threshold": network.threshold,
        **history_of(model),
    }
    arrays: dict[str, Any] = {f"theta_{n}": theta for n, theta in enumerate(network.thetas, 1)}
    np.savez(file, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)

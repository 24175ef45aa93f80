"""Networks as machine learning courses store them: Theta1, Theta2, ... in a MAT file.

There, pixels are counted down the columns, and the outputs stand for 1, 2, ..., 9, 0.
"""

import json
import re
from dataclasses import replace
from itertools import count, takewhile
from pathlib import Path
from typing import IO, Any

import numpy as np

from nnapp.errors import UserError
from nnapp.network.network import Network
from nnapp.storage import limits
from nnapp.storage.matlab import matrices, variable_names
from nnapp.storage.networks.model import HISTORY, Model, history_of, with_history

_OWN = rf"theta\d+|{HISTORY}"


def read(path: Path) -> Model:
    found = matrices(path, _OWN, limits.NETWORK_UNPACKED_BYTES)
    names = list(takewhile(found.__contains__, (f"theta{n}" for n in count(1))))
    if not names:
        raise UserError("holds no weight matrices")
    network = Network.dense([np.array(found[name], float) for name in names])
    history = json.loads(found[HISTORY].tobytes()) if HISTORY in found else {}
    model = with_history(path.stem, network, history)
    return replace(model, network=_renumbered(model.network, 1))


def write(model: Model, file: IO[bytes]) -> None:
    from scipy.io import savemat

    thetas = _renumbered(model.network.copy(np.float64), -1).thetas
    variables: dict[str, Any] = {f"Theta{n}": theta for n, theta in enumerate(thetas, 1)}
    if model.settings or model.record or not model.network.for_digits:
        variables[HISTORY] = np.frombuffer(json.dumps(history_of(model)).encode(), np.uint8)
    savemat(file, variables)


def other_variables(path: Path) -> list[str]:
    return [name for name in variable_names(path) if not re.fullmatch(_OWN, name)]


def _renumbered(network: Network, shift: int) -> Network:
    """Swap the image's rows with its columns, and move the digits round by one."""
    side, first = network.side, network.weights[0]
    if side * side == first.shape[1]:  # any other size is refused later, with a reason
        first[:] = first.reshape(-1, side, side).transpose(0, 2, 1).reshape(first.shape)
    if network.for_digits:
        network.thetas[-1][:] = np.roll(network.thetas[-1], shift, axis=0)
    return network

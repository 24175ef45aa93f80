"""Networks as machine learning courses store them: Theta1, Theta2, ... in a MAT file.

There, pixels are counted down the columns, and the outputs stand for 1, 2, ..., 9, 0.
"""

from itertools import count, takewhile
from pathlib import Path
from typing import IO

import numpy as np

from nnapp.network.network import Network
from nnapp.storage import limits
from nnapp.storage.matlab import matrices
from nnapp.storage.networks.model import Model


def read(path: Path) -> Model:
    found = matrices(path, limits.NETWORK_UNPACKED_BYTES)
    names = list(takewhile(found.__contains__, (f"theta{n}" for n in count(1))))
    network = Network([np.array(found[name], float) for name in names])
    return Model(path.stem, _renumbered(network, 1))


def write(model: Model, file: IO[bytes]) -> None:
    from scipy.io import savemat

    thetas = _renumbered(model.network.copy(np.float64), -1).thetas
    savemat(file, {f"Theta{n}": theta for n, theta in enumerate(thetas, 1)})


def _renumbered(network: Network, shift: int) -> Network:
    """Swap the image's rows with its columns, and move the outputs round by one."""
    side, first = network.side, network.weights[0]
    if side * side == first.shape[1]:  # any other size is refused later, with a reason
        first[:] = first.reshape(-1, side, side).transpose(0, 2, 1).reshape(first.shape)
    network.thetas[-1] = np.roll(network.thetas[-1], shift, axis=0)
    return network

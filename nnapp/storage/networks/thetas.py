"""Writing networks as machine learning courses store them: Theta1, Theta2, ... in a MAT file.

There, pixels are counted down the columns, and the outputs stand for 1, 2, ..., 9, 0.
"""

import json
import re
from pathlib import Path
from typing import IO, Any

import numpy as np

from nnapp.storage.matlab import arrays_in
from nnapp.storage.networks.foreign.assembling import renumbered, transposed
from nnapp.storage.networks.model import HISTORY, Model, history_of

_OWN = rf"theta\d+|{HISTORY}"


def write(model: Model, file: IO[bytes]) -> None:
    from scipy.io import savemat

    network = transposed(model.network.copy(np.float64))
    thetas = (renumbered(network, -1) if network.for_digits else network).thetas
    variables: dict[str, Any] = {f"Theta{n}": theta for n, theta in enumerate(thetas, 1)}
    if model.settings or model.record or not model.network.for_digits:
        variables[HISTORY] = np.frombuffer(json.dumps(history_of(model)).encode(), np.uint8)
    savemat(file, variables)


def other_variables(path: Path) -> list[str]:
    return [name for name in arrays_in(path) if not re.fullmatch(_OWN, name)]

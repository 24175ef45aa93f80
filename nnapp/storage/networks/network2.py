"""Writing a network as the JSON that Michael Nielsen's network2.py loads."""

import json
import re
from pathlib import Path
from typing import IO

from nnapp.network.arrays import Floats
from nnapp.storage.files import read_text
from nnapp.storage.networks.model import HISTORY, Model, history_of


def is_network(path: Path) -> bool:
    text = read_text(path).lower()
    return all(re.search(rf'"{key}"\s*:\s*\[\s*\[', text) for key in ("weights", "biases"))


def write(model: Model, file: IO[bytes]) -> None:
    quadratic = model.settings is not None and model.settings.cost == "quadratic"
    cost, network = "QuadraticCost" if quadratic else "CrossEntropyCost", model.network
    biases = [biases[:, None].tolist() for biases in network.biases]
    rest = {"sizes": network.sizes, "biases": biases, "cost": cost, HISTORY: history_of(model)}
    layers = ", ".join(map(_matrix_text, network.weights))
    file.write(f'{{"weights": [{layers}], {json.dumps(rest)[1:]}'.encode())


def _matrix_text(weights: Floats) -> str:
    """Nine figures hold a float32 exactly. A row at a time lets the window run in between."""
    layout = f"[{', '.join(['%.8e'] * weights.shape[1])}]"
    return f"[{', '.join(layout % tuple(row.tolist()) for row in weights)}]"

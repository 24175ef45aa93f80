"""The JSON that Michael Nielsen's network2.py saves."""

import json
from pathlib import Path
from typing import IO

import numpy as np

from nnapp.errors import UserError
from nnapp.network.arrays import Floats
from nnapp.network.network import Network
from nnapp.storage.files import read_text
from nnapp.storage.networks.model import Model
from nnapp.training.settings import MAX_PARAMETERS


def read(path: Path) -> Model:
    text = read_text(path)
    if text.count(",") > MAX_PARAMETERS + 100:
        raise UserError(f"has more than {MAX_PARAMETERS:,} weights and biases, which is the limit")
    # A hook written in Python lets the window run between one number and the next.
    record = json.loads(text, parse_float=lambda number: float(number))
    fields = {k.strip().lower(): v for k, v in record.items()} if isinstance(record, dict) else {}
    if not {"weights", "biases"} <= fields.keys():
        raise UserError('is not a network2 network: it lacks "weights" or "biases"')
    thetas: list[Floats] = [
        np.column_stack([np.array(biases, float).ravel(), np.array(weights, float)])
        for weights, biases in zip(fields["weights"], fields["biases"], strict=True)
    ]
    network = Network(thetas)
    if "sizes" in fields and tuple(map(float, fields["sizes"])) != network.sizes:
        raise UserError(f'its "sizes" do not match its weights, which make {network.shape}')
    return Model(path.stem, network)


def write(model: Model, file: IO[bytes]) -> None:
    quadratic = model.settings is not None and model.settings.cost == "quadratic"
    cost, network = "QuadraticCost" if quadratic else "CrossEntropyCost", model.network
    biases = [biases[:, None].tolist() for biases in network.biases]
    # A row at a time, because the window cannot run while the JSON encoder does.
    layers = (", ".join(json.dumps(row.tolist()) for row in weights) for weights in network.weights)
    rest = json.dumps({"sizes": network.sizes, "biases": biases, "cost": cost})
    file.write(f'{rest[:-1]}, "weights": [[{"], [".join(layers)}]]}}'.encode())

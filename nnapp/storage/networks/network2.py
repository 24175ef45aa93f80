"""The JSON that Michael Nielsen's network2.py saves, and the variations that learners make of it."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from nnapp.errors import UserError
from nnapp.network.arrays import Floats
from nnapp.network.dense import Dense
from nnapp.network.network import Network
from nnapp.storage.files import read_text
from nnapp.storage.networks.model import HISTORY, Model, history_of, with_history
from nnapp.training.settings import MAX_PARAMETERS

_SYNONYMS = {
    "logistic": "sigmoid", "logsig": "sigmoid", "tansig": "tanh", "logsoftmax": "softmax",
    "leakyrelu": "leaky-relu", "linear": "identity",
}  # fmt: skip


def read(path: Path) -> Model:
    text = read_text(path)
    if text.count(",") > 1.01 * MAX_PARAMETERS:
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
    if not thetas:
        raise UserError("holds no weight matrices")
    layers = tuple(map(Dense, thetas, _functions(fields, len(thetas))))
    network = replace(Network.dense(thetas), layers=layers)
    if "sizes" in fields and tuple(map(float, fields["sizes"])) != network.sizes:
        raise UserError(f'its "sizes" do not match its weights, which make {network.shape}')
    return with_history(path.stem, network, fields.get(HISTORY, {}))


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


def _functions(fields: dict[str, Any], layers: int) -> list[str]:
    """Each layer's activation: sigmoid, unless the file says otherwise."""
    functions = ["sigmoid"] * layers
    stated = dict(_statements({key: value for key, value in fields.items() if key != HISTORY}))
    for key, value in sorted(stated.items(), key=lambda item: _is_for_output(item[0])):
        if isinstance(value, str):
            places = [layers - 1] if _is_for_output(key) else range(layers - 1)
            value = [value] * len(places)
        elif isinstance(value, list) and len(value) in (layers - 1, layers):
            places = range(len(value))
        else:
            raise UserError(f'has an "{key[:30]}" that is neither a name nor one for each layer')
        for place, name in zip(places, value, strict=True):
            name = re.sub(r"[\W_]|function|activation", "", str(name).lower())[:30]
            functions[place] = _SYNONYMS.get(name, name)
    return functions


def _statements(fields: dict[str, Any], within: str = "") -> Iterator[tuple[str, Any]]:
    """What is said of activations, also inside a "config" or a list of "layers"."""
    for key, value in fields.items():
        if re.search(r"activ|non.?lin|^act(_|$)", key.lower()) and value:
            yield within + key.lower(), value
        elif isinstance(value, dict):
            yield from _statements(value, f"{key.lower()} ")
        elif isinstance(value, list):
            layers = (layer for layer in value if isinstance(layer, dict))
            if each := [name for layer in layers for _, name in _statements(layer)]:
                yield "activation", each


def _is_for_output(key: str) -> bool:
    return bool(re.search("out|final|last", key))

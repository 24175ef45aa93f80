"""Arrays in JSON: as Michael Nielsen's network2.py saves them, or under any names."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.storage.files import read_text
from nnapp.storage.networks.foreign.chaining import is_of_training
from nnapp.storage.networks.foreign.found import Found, lacking
from nnapp.storage.networks.model import HISTORY
from nnapp.training.settings import MAX_PARAMETERS, SPECS

_NETWORK2 = {"activation": "sigmoid", "output": "sigmoid"}
_SYNONYMS = {
    "logistic": "sigmoid", "logsig": "sigmoid", "tansig": "tanh", "logsoftmax": "softmax",
    "leakyrelu": "leaky-relu", "linear": "identity", "none": "identity",
}  # fmt: skip


def read(path: Path) -> Found:
    text = read_text(path)
    if text.count(",") > 1.01 * MAX_PARAMETERS:
        raise UserError(f"has more than {MAX_PARAMETERS:,} weights and biases, which is the limit")
    # A hook written in Python lets the window run between one number and the next.
    record = json.loads(text, parse_float=lambda number: float(number))
    record = record if isinstance(record, dict) else {"layers": record}
    fields = {key.strip().lower(): value for key, value in record.items()}
    history = fields.pop(HISTORY, {})
    arrays = {name: a for name, a in _arrays(fields, "") if not is_of_training(name)}
    layers = sum(array.size > max(array.shape) for array in arrays.values())
    if not layers:
        is_design = "class_name" in fields or "modeltopology" in fields
        raise UserError(
            "describes layers, but holds no weights" if is_design else "holds no weight matrices"
        )
    is_network2 = {"weights", "biases"} <= fields.keys()
    return Found(
        arrays,
        activations=_functions(fields, layers),
        sizes=tuple(map(float, fields.get("sizes", ()))) if is_network2 else (),
        convention=_NETWORK2 if is_network2 else {},
        history=history,
    )


def _arrays(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    """Each array of numbers, however deep, under the keys and places that lead to it."""
    array = _as_array(value) if isinstance(value, list) else None
    if array is not None and re.search("bias" if array.ndim == 2 else "bias|weights$", name):
        # Layers of one size look like one larger array.
        is_several = array.ndim == 3 or (array.ndim == 2 and min(array.shape) > 1)
        array = None if is_several else array
    if array is not None:
        yield name[1:], array
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _arrays(item, f"{name}/{key}")


def _as_array(value: list[Any]) -> Any:
    """None unless it is a block of numbers. Whole numbers alone are sizes or labels."""
    try:
        array = np.array(value)
    except ValueError:
        return None
    is_block = array.dtype.kind == "f" or (
        array.dtype.kind == "i" and (array.ndim > 1 or not array.any())
    )
    return array if is_block and array.size else None


def _functions(fields: dict[str, Any], layers: int) -> tuple[str, ...]:
    """Each layer's activation, as far as the file states it."""
    functions = [""] * layers
    for key, value in sorted(
        dict(_statements(fields)).items(), key=lambda item: _is_for_output(item[0])
    ):
        if isinstance(value, str):
            places = [layers - 1] if _is_for_output(key) else range(layers - 1)
            value = [value] * len(places)
        elif isinstance(value, list) and abs(len(value) - layers) <= 1:
            value = value[-layers:]  # one too many means that the input is listed as a layer
            places = range(len(value))
        else:
            raise UserError(f'has an "{key[:30]}" that is neither a name nor one for each layer')
        for place, name in zip(places, value, strict=True):
            name = re.sub(r"[\W_]|function|activation", "", str(name).lower())[:30]
            functions[place] = name = _SYNONYMS.get(name, name)
            if name != "softmax" and not SPECS["activation"].allows(name):
                raise lacking(f"the activation {name!r}")
    return tuple(functions)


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

"""Arrays under any names: safetensors, an .npz or MAT file, or a folder with a file for each."""

import json
import re
from pathlib import Path

from nnapp.storage import limits
from nnapp.storage.files import check_unpacked
from nnapp.storage.named_arrays import named_arrays, numbers_from, read_all
from nnapp.storage.networks.foreign.chaining import in_natural_order, is_of_training
from nnapp.storage.networks.foreign.found import Found, lacking
from nnapp.storage.networks.model import HISTORY

# In machine learning courses, pixels are counted down the columns and the last output is 0.
COURSE = {"activation": "sigmoid", "output": "sigmoid", "transposed": "yes", "first digit": "1"}
_SAFETENSORS_TYPES = {
    "F64": "f8",
    "F32": "f4",
    "F16": "f2",
    "BF16": "bf16",
    "I64": "i8",
    "I32": "i4",
}


def read(path: Path) -> Found:
    if path.suffix.lower() == ".safetensors":
        return _safetensors(path)
    with named_arrays(path) as stored:
        history = stored.pop(HISTORY, None)
        thetas = {name: a for name, a in stored.items() if re.fullmatch(r"(?i)theta_?\d+", name)}
        is_course = thetas and (path.suffix.lower() == ".mat" or any(path.glob("*.[mM][aA][tT]")))
        wanted = thetas if is_course else {n: a for n, a in stored.items() if not is_of_training(n)}
        arrays = read_all(wanted, limits.NETWORK_UNPACKED_BYTES)
        told = read_all({HISTORY: history}, limits.NETWORK_UNPACKED_BYTES) if history else {}
    return Found(
        arrays if path.suffix.lower() == ".npz" else in_natural_order(arrays),
        convention=COURSE if is_course else {},
        history=json.loads(told[HISTORY].tobytes()) if told else {},
    )


def _safetensors(path: Path) -> Found:
    from safetensors import deserialize

    check_unpacked(path.stat().st_size, limits.NETWORK_UNPACKED_BYTES)
    arrays = {}
    for name, tensor in deserialize(path.read_bytes()):  # type: ignore[no-untyped-call]
        if tensor["dtype"] not in _SAFETENSORS_TYPES:
            raise lacking(f"numbers of the type {tensor['dtype']}")
        numbers = numbers_from(tensor["data"], _SAFETENSORS_TYPES[tensor["dtype"]])
        arrays[name] = numbers.reshape(tensor["shape"])
    return Found(in_natural_order(arrays))

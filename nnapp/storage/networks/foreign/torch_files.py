"""PyTorch's state dicts, alone or inside a checkpoint, in its zip format or the older one."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from itertools import count
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.storage import limits
from nnapp.storage.files import check_unpacked
from nnapp.storage.named_arrays import numbers_from
from nnapp.storage.networks.foreign.chaining import is_of_training
from nnapp.storage.networks.foreign.found import Found
from nnapp.storage.networks.foreign.inert_pickle import MOST_STEPS, Call, read_inert

ADVICE = 'Save its weights alone, with torch.save(model.state_dict(), "model.pth").'
_OLD_FORMAT_MARK = 0x1950A86A20F9469CFC6C
_TYPES = {"Float": "f4", "Double": "f8", "Half": "f2", "BFloat16": "bf16", "Long": "i8",
          "Int": "i4", "Short": "i2", "Char": "i1", "Byte": "u1", "Bool": "u1"}  # fmt: skip
# Tensors, and the plain things that checkpoints keep beside them.
_EXPECTED = re.compile(
    r"torch\.(_utils\._rebuild_(tensor|tensor_v2|parameter)|\w+Storage|Size|device|b?float\d+"
    r"|torch_version\.TorchVersion)|collections\.(OrderedDict|defaultdict|Counter)"
    r"|numpy\.(_?core\.multiarray\.(scalar|_reconstruct)|dtype|ndarray)|_codecs\.encode"
    r"|argparse\.Namespace|pathlib\.(_local\.)?\w*Path|(__builtin__|builtins)\.(set|dict|list)"
)


def read(path: Path) -> Found:
    with path.open("rb") as file:
        is_zip = file.read(2) == b"PK"
    if not is_zip:
        return _found(*_old_format(io.BytesIO(path.read_bytes())))
    with zipfile.ZipFile(path) as archive:
        check_unpacked(sum(m.file_size for m in archive.infolist()), limits.NETWORK_FILE_BYTES)
        names = archive.namelist()
        if any(name.endswith("/constants.pkl") for name in names):
            raise UserError(f"is a TorchScript program, and a file's code is never run. {ADVICE}")
        index = next((name for name in names if name.endswith("/data.pkl")), None)
        if not index:
            raise ValueError("it is a zip archive of something else")
        saved = read_inert(io.BytesIO(archive.read(index)), _check_name)
        return _found(saved, lambda key: archive.read(f"{index.removesuffix('.pkl')}/{key}"))


def _check_name(name: str) -> None:
    if not _EXPECTED.fullmatch(name):
        raise UserError(
            f"holds Python objects ({name[:60]}), and a file's code is never run. {ADVICE}"
        )


def _old_format(file: io.BytesIO) -> tuple[Any, Callable[[str], bytes]]:
    """Five pickles, and then the numbers of each storage after their count."""
    if read_inert(file, _check_name) != _OLD_FORMAT_MARK:
        raise UserError(f"is a pickle that PyTorch did not write. {ADVICE}")
    _, _, saved, keys = (read_inert(file, _check_name) for _ in range(4))
    stores = (tensor.arguments[0].arguments for _, tensor in _tensors(saved, "", count()))
    widths = {store[2]: int(_type(store[1]).replace("bf16", "f2")[1]) for store in stores}
    contents = {
        key: file.read(int.from_bytes(file.read(8), "little") * widths[key]) for key in keys
    }
    return saved, contents.__getitem__


def _found(saved: Any, content: Callable[[str], bytes]) -> Found:
    tensors = {n: t for n, t in _tensors(saved, "", count()) if not is_of_training(n)}
    # A checkpoint may hold the network twice, as the latest and the best. The first is taken.
    holders = [name.rpartition("/")[0] for name, t in tensors.items() if len(t.arguments[2]) > 1]
    if holders and all(
        "." in name.rpartition("/")[2] for name in tensors if name.startswith(holders[0])
    ):
        inner = {name.rpartition("/")[2] for name in tensors if name.startswith(holders[0])}
        tensors = {
            name: tensor
            for name, tensor in tensors.items()
            if name.rpartition("/")[0] == holders[0] or name.rpartition("/")[2] not in inner
        }
    sizes = (
        prod(abs(int(length)) for length in tensor.arguments[2]) for tensor in tensors.values()
    )
    check_unpacked(4 * sum(sizes), limits.NETWORK_UNPACKED_BYTES)
    stores: dict[str, Any] = {}
    arrays = {}
    for name, tensor in tensors.items():
        store, offset, shape, strides = tensor.arguments[:4]
        _, kind, key, *_ = store.arguments
        if key not in stores:
            stores[key] = numbers_from(content(key), _type(kind))
        numbers, width = stores[key], stores[key].itemsize
        steps = [int(stride) * width for stride in strides]
        arrays[name] = np.ndarray(shape, numbers.dtype, numbers, int(offset) * width, steps)
    return Found(arrays)


def _type(storage: str) -> str:
    return _TYPES[storage.removeprefix("torch.").removesuffix("Storage")]


def _tensors(saved: Any, name: str, visits: Iterator[int]) -> Iterator[tuple[str, Call]]:
    if next(visits) > MOST_STEPS // 4 or len(name) > 400:
        raise ValueError("it holds too many things")
    if isinstance(saved, Call) and saved.name == "torch._utils._rebuild_parameter":
        saved = saved.arguments[0]
    if isinstance(saved, Call) and saved.name in (
        "torch._utils._rebuild_tensor",
        "torch._utils._rebuild_tensor_v2",
    ):
        yield name[1:], saved
    elif isinstance(saved, dict | list):
        for key, value in saved.items() if isinstance(saved, dict) else enumerate(saved):
            yield from _tensors(value, f"{name}/{key}", visits)

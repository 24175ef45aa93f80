"""Opening and saving a network, in whichever format its file name says."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import count
from pathlib import Path
from types import ModuleType

from nnapp.errors import UserError
from nnapp.network.network import Network
from nnapp.storage import limits
from nnapp.storage.archives import contents
from nnapp.storage.files import FileError, check_writable, make_folder, reading, write_text, writing
from nnapp.storage.kinds import NETWORK_SUFFIXES, TORCH_SUFFIXES, kind_of
from nnapp.storage.named_arrays import HDF5_SUFFIXES
from nnapp.storage.networks import native
from nnapp.storage.networks.checking import checked
from nnapp.storage.networks.foreign.choices import QUESTIONS
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import BUILT_IN_NETWORKS, resource
from nnapp.storage.user.home import home
from nnapp.training.classes import refusal
from nnapp.wording import listed

# The module for each extension. They are imported when needed, as some bring in heavy libraries.
FORMATS = {".npz": "native", ".json": "network2", ".mat": "thetas", ".onnx": "onnx_export",
           ".py": "script"}  # fmt: skip
_READERS = {
    ".json": "json_files", ".onnx": "onnx_files",
    **dict.fromkeys((".keras", *HDF5_SUFFIXES), "keras_files"),
    **dict.fromkeys(TORCH_SUFFIXES, "torch_files"),
}  # fmt: skip


def load_model(source: str | Path = BUILT_IN_NETWORKS[0], **overruled: str) -> Model:
    """Open a file, a folder of arrays, or a built-in network by name.

    What a foreign file does not state is found by trial, unless it is `overruled`.
    """
    path = Path(source)
    if isinstance(source, str) and source.lower() in BUILT_IN_NETWORKS:
        path = resource("networks", f"{source.lower()}.npz")
    elif not path.suffix and not path.exists():
        built_in = ", ".join(BUILT_IN_NETWORKS)
        raise FileError(path, f"is neither a file nor a built-in network ({built_in})")
    for name, answer in overruled.items():
        if name not in QUESTIONS or answer not in QUESTIONS[name].answers:
            allowed = listed([*(QUESTIONS[name].answers if name in QUESTIONS else QUESTIONS)])
            raise UserError(f"{name}={answer!r} is not among the choices: {allowed}")
    with reading(path, "a network", limits.NETWORK_FILE_BYTES):
        inside = contents(path)
        suffix = "" if inside.is_dir() else inside.suffix.lower()
        if suffix == ".npz" and native.is_native(inside):
            if overruled:
                raise UserError(f"leaves no choice of {QUESTIONS[min(overruled)].label.lower()}")
            model = native.read(inside)
            return replace(model, network=checked(model.network))
        if suffix == ".npy":
            raise UserError("holds one array: for a network, open the folder that has them all")
        if not inside.is_dir() and suffix not in NETWORK_SUFFIXES:
            raise UserError(
                f"is not a network that can be opened: use {', '.join(NETWORK_SUFFIXES)}"
            )
        if _holds_data(inside):
            raise UserError("is not a network: it has no weights, and may be a data set")
        from nnapp.storage.networks.foreign.guessing import understood

        reader = import_module(f"{__package__}.foreign.{_READERS.get(suffix, 'array_files')}")
        return understood(path.resolve().stem, reader.read(inside), overruled)


def open_model(source: str | Path, **overruled: str) -> tuple[Model, str]:
    """A network, and for a foreign one a sentence on how it was understood."""
    model = load_model(source, **overruled)
    return model, f"{Path(source).resolve().name} {model.guesses.verdict}" if model.guesses else ""


@cache
def built_in(name: str) -> Model:
    return load_model(name)


def save_model(model: Model, path: Path) -> None:
    check_destination(path, model.network)
    if path.suffix.lower() == ".py":
        weights = _module(path).weights_path(path)
        save_model(model, weights)
        write_text(path, _module(path).text_of(model.network, weights.name))
        return
    with writing(path) as file:
        _module(path).write(model, file)


def taught_path(name: str, taken: Collection[str]) -> Path:
    """A place in the user's folder that no other network has, or is about to have."""
    name = re.sub(r"[^\w ,.+-]+", "_", name)[:80]
    paths = (home("networks", f"{name}{f' {n}' * (n > 1)}.npz") for n in count(1))
    return next(path for path in paths if not path.exists() and str(path) not in taken)


def save_taught(model: Model, path: Path) -> None:
    make_folder(path.parent)
    save_model(model, path)


def taught_paths() -> list[Path]:
    return sorted(home("networks").glob("*.npz"))


def check_destination(path: Path, network: Network) -> None:
    """Refuse a file that cannot be written, or whose format would compute something else."""
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise FileError(path, f"must end in one of {', '.join(FORMATS)}")
    if path.exists() and path.resolve().parent == resource("networks").resolve():
        raise FileError(path, "is a built-in network, and those are never overwritten")
    if path.is_file() and _holds_data(path):
        raise FileError(path, "is a data set, which a network is never saved over")
    if path.exists() and not path.is_dir() and not _may_replace(path):
        raise FileError(path, "is not a network, so a network is never saved over it")
    if (
        suffix == ".mat"
        and path.is_file()
        and path.stat().st_size
        and (kept := _module(path).other_variables(path))
    ):
        raise FileError(path, f"also holds {listed(kept[:5])}, which saving over it would lose")
    others = sorted({layer.activation for layer in network.weighted} - {"sigmoid"})
    others += [] if network.is_dense else ["convolution"]
    if others and suffix in (".json", ".mat"):
        raise FileError(
            path,
            "this format holds only dense layers of sigmoid neurons, "
            f"and the network uses {listed(others)}. "
            "Save it as .npz or .onnx.",
        )
    if suffix == ".py":
        check_destination(_module(path).weights_path(path), network)
    check_writable(path)


def _may_replace(path: Path) -> bool:
    """Only an empty file, or a network that this version understands."""
    try:
        if not path.is_file() or not path.stat().st_size:
            return path.is_file()
        with reading(path, "a network", limits.NETWORK_FILE_BYTES):
            if path.suffix.lower() in (".onnx", ".json", ".py"):  # reading all would take seconds
                return bool(_module(path).is_network(path))
            if path.suffix.lower() == ".npz" and not native.is_native(path):
                return False  # it may hold more than the network that is found in it
        load_model(path)
    except UserError:
        return False
    return True


def _module(path: Path) -> ModuleType:
    return import_module(f"nnapp.storage.networks.{FORMATS[path.suffix.lower()]}")


def _holds_data(path: Path) -> bool:
    try:
        return path.exists() and kind_of(path) == "data"
    except UserError:
        return False


def caveat(network: Network, path: Path) -> str:
    """What a file of this format leaves to its reader, if anything."""
    if path.suffix.lower() == ".py":
        return f"Its weights are in {_module(path).weights_path(path).name}, beside it."
    if network.threshold is None or path.suffix.lower() == ".npz":
        return ""
    return (
        "Its outputs are the same, but the format has no place for the rule that a largest "
        f'output under {network.threshold:g} means "{refusal(network)}".'
    )


@cache
def splitter() -> Network:
    """The built-in network that tells where one character ends and the next begins."""
    return load_model(resource("networks", "splitter.npz")).network

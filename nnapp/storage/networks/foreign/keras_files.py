"""Keras's files: .h5, .keras, and weights alone."""

import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.storage import hdf5, limits
from nnapp.storage.files import check_unpacked
from nnapp.storage.named_arrays import read_all
from nnapp.storage.networks.foreign.chaining import in_natural_order, is_of_training
from nnapp.storage.networks.foreign.found import (
    ALL,
    Activate,
    Flatten,
    Found,
    Pad,
    Pool,
    Scale,
    Step,
    Unflatten,
    Weigh,
    lacking,
    same_both_ways,
)

_ONLY_IN_TRAINING = re.compile(r"InputLayer|.*Dropout.*|Gaussian.*|Random.*|ActivityReg.*|Identity")
_ACTIVATIONS = {"linear": "identity", "log_softmax": "softmax", "softmax_v2": "softmax"}
_NORMALISING = ("gamma", "beta", "moving_mean", "moving_variance")
Config = dict[str, Any]


def read(path: Path) -> Found:
    content = path.read_bytes()
    if not content.startswith(b"PK"):
        return _found(content)
    with zipfile.ZipFile(path) as archive:
        members = [archive.getinfo(name) for name in ("config.json", "model.weights.h5")]
        check_unpacked(sum(member.file_size for member in members), limits.NETWORK_FILE_BYTES)
        config, weights = map(archive.read, members)
    return _found(weights, config)


def _found(content: bytes, config: str | bytes | None = None) -> Found:
    hdf5.check_texts(content)
    with hdf5.opened(io.BytesIO(content)) as file:
        stored = {
            re.sub(
                r"^model_weights/|^_layer_checkpoint_dependencies(?=/)|:0$",
                lambda old: "layers" * old[0].startswith("_"),
                name.replace("\\", "/"),
            ): array
            for name, array in hdf5.arrays_in(file).items()
        }
        wanted = {name: a for name, a in stored.items() if not is_of_training(name.split("/")[0])}
        arrays = read_all(wanted, limits.NETWORK_UNPACKED_BYTES)
        config = config or file.attrs.get("model_config")
        order = [*map(_text, file.attrs.get("layer_names", ()))]
        names = " ".join([*order, *hdf5.groups_in(file)])
    if config is None:
        return _weights_alone(arrays, order, names)
    model = json.loads(config)
    layers = [*_layers(model, "")]
    steps = [s for layer, place in layers for s in _steps(layer, _Weights(arrays, layer, place))]
    return Found(steps=tuple(steps), side=_side([layer for layer, _ in layers]))


def _text(name: Any) -> str:
    return name.decode() if isinstance(name, bytes) else str(name)


def _weights_alone(arrays: dict[str, Any], order: list[str], names: str) -> Found:
    """The names that Keras gives its layers tell the kind of pooling, and of normalisation."""
    renamed = {}
    for name, array in in_natural_order(arrays).items():
        if match := re.fullmatch(r"(.*batch_normalization\w*/)vars/([0-3])", name):
            name = match[1] + _NORMALISING[int(match[2])]
        elif match := re.search(
            r"(layer_norm|group_norm|p_re_lu|lstm|gru|rnn|attention)\w*/", name
        ):
            raise lacking(f"the layer {match[0][:-1]}")
        renamed[name] = array
    places = {name: number for number, name in enumerate(order)}
    ordered = sorted(renamed.items(), key=lambda item: places.get(item[0].split("/")[0], 0))
    kinds = set(re.findall(r"(?<!global_)(max|average)_pooling2d", names))
    return Found(dict(ordered), stated={"pooling": kinds.pop()} if len(kinds) == 1 else {})


def _layers(model: Config, place: str) -> Iterator[tuple[Config, str]]:
    """Each layer in turn, with where the newer format keeps its weights."""
    config = model["config"]
    if isinstance(config, dict) and "layers" not in config:
        raise UserError("is a model class of your own: save it with model.save_weights(...)")
    seen, last = Counter[str](), None
    for layer in config["layers"] if isinstance(config, dict) else config:
        kind, inbound = layer["class_name"], layer.get("inbound_nodes")
        if inbound and (len(inbound) > 1 or json.dumps(last) not in json.dumps(inbound)):
            raise lacking(f"a branch, at the layer {kind}")
        key = re.sub(
            r"([a-z])([A-Z])", r"\1_\2", re.sub(r"(.)([A-Z][a-z]+)", r"\1_\2", kind)
        ).lower()
        here = f"{place}layers/{key}{f'_{seen[key]}' * bool(seen[key])}/"
        seen[key] += 1
        last = layer.get("name", layer["config"].get("name"))
        yield from _layers(layer, here) if "layers" in layer["config"] else [(layer, here)]


def _side(layers: list[Config]) -> int:
    config = layers[0]["config"]
    shape = [
        n
        for n in (config.get("batch_shape") or config.get("batch_input_shape") or ())[1:]
        if n != 1
    ]
    if len(shape) == 3:
        raise lacking("colour images")
    return same_both_ways(shape, "image size") if len(shape) == 2 and all(shape) else 0


class _Weights:
    """One layer's arrays. Newer files number them, and older ones name them."""

    def __init__(self, arrays: dict[str, Any], layer: Config, place: str) -> None:
        self._name = str(layer["config"].get("name"))
        self._numbered = [a for name, a in arrays.items() if name.startswith(f"{place}vars/")]
        self._named = {
            re.sub(r".*/|_\d+$", "", name): array
            for name, array in arrays.items()
            if self._name in name.split("/")[:-1]
        }

    def take(self, role: str) -> Any:
        if self._numbered:
            return self._numbered.pop(0)
        if role not in self._named:
            raise UserError(f"lacks the {role} of its layer {self._name[:30]!r}")
        return self._named[role]


def _steps(layer: Config, weights: _Weights) -> Iterator[Step]:
    kind, config = layer["class_name"], layer["config"]
    if config.get("data_format") == "channels_first":
        raise lacking(f"{kind} with the channels first")
    if config.get("lora_rank") or config.get("quantization_config"):
        raise lacking(f"{kind} with quantised or low-rank weights")
    is_same = config.get("padding") == "same"
    if kind in ("Dense", "Conv2D", "Convolution2D"):
        kernel = weights.take("kernel")
        biases = weights.take("bias") if config.get("use_bias", True) else None
        if kind == "Dense":
            yield Weigh(kernel.T, biases)
        else:
            stride, dilation = (
                same_both_ways(config.get(n, 1), n) for n in ("strides", "dilation_rate")
            )
            yield Weigh(
                kernel.transpose(3, 2, 0, 1), biases, stride, None if is_same else (0, 0), dilation
            )
        yield _activation(config.get("activation") or "linear")
    elif match := re.fullmatch(r"(Global)?(Max|Average|Avg)Pool(ing)?2D", kind):
        size = ALL if match[1] else same_both_ways(config["pool_size"], "pooling window")
        stride = same_both_ways(config.get("strides") or size, "stride")
        yield Pool("max" if match[2] == "Max" else "average", size, stride, is_same)
    elif kind in ("BatchNormalization", "BatchNormalizationV1"):
        if np.ravel(config["axis"]).tolist() not in ([-1], [1], [3]):
            raise lacking("batch normalisation along rows or columns")
        gain = weights.take("gamma") if config.get("scale", True) else 1
        offset = weights.take("beta") if config.get("center", True) else 0
        mean, variance = map(weights.take, _NORMALISING[2:])
        yield Scale.normalising(gain, offset, mean, variance, config["epsilon"])
    elif kind == "Rescaling":
        yield Scale(config["scale"], config["offset"])
    elif kind == "ZeroPadding2D":
        before, after = np.broadcast_to(config["padding"], (2, 2)).T
        yield Pad(same_both_ways(before, "padding"), same_both_ways(after, "padding"))
    elif kind == "Flatten" or (kind == "Reshape" and len(config["target_shape"]) == 1):
        yield Flatten(maps_last=True)
    elif kind in ("Activation", "Softmax", "ReLU", "LeakyReLU"):
        yield _activation(config["activation"] if kind == "Activation" else layer)
    elif kind == "Reshape" and [*config["target_shape"][2:]] in ([], [1]):
        same_both_ways(config["target_shape"][:2], "image size")
        yield Unflatten()
    elif not _ONLY_IN_TRAINING.fullmatch(kind):
        raise lacking(f"the layer {kind}")


def _activation(stated: str | Config) -> Activate:
    """From a name, or from a layer that does the job."""
    if isinstance(stated, dict) and stated["class_name"] == "function":
        stated = stated["config"]
    if isinstance(stated, dict):
        kind, config = stated["class_name"], stated["config"]
        if kind in ("ReLU", "LeakyReLU"):
            if config.get("max_value") is not None or config.get("threshold"):
                raise lacking("a ReLU with a ceiling or a threshold")
            return Activate.leaking(config.get("negative_slope", config.get("alpha", 0)))
        stated = kind
    name = _ACTIVATIONS.get(str(stated).lower(), str(stated).lower())
    if name == "leaky_relu":
        return Activate.leaking(0.2)  # Keras's default
    if name not in ("relu", "sigmoid", "tanh", "softmax", "identity"):
        raise lacking(f"the activation {name}")
    return Activate(name)

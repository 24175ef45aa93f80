"""ONNX graphs that are one chain of layers, as PyTorch, tf2onnx and the model zoo write them."""

import json
from collections.abc import Iterator
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, load_model_from_string, numpy_helper

from nnapp.errors import UserError
from nnapp.storage import limits
from nnapp.storage.files import check_unpacked
from nnapp.storage.networks.foreign.found import (
    ALL,
    Activate,
    Flatten,
    Found,
    Pad,
    Pads,
    Pool,
    Scale,
    Step,
    Unflatten,
    Weigh,
    lacking,
    same_both_ways,
)
from nnapp.storage.networks.model import HISTORY

_ACTIVATIONS = {"Relu": "relu", "Sigmoid": "sigmoid", "Tanh": "tanh", "Softmax": "softmax",
                "LogSoftmax": "softmax"}  # fmt: skip
_IDLE = ("Identity", "Dropout", "Cast", "Squeeze", "Unsqueeze")
_TO_MAPS_FIRST, _TO_MAPS_LAST = [0, 3, 1, 2], [0, 2, 3, 1]


def read(path: Path) -> Found:
    model = load_model_from_string(path.read_bytes())
    graph = model.graph
    sizes = (prod(map(abs, tensor.dims)) for tensor in graph.initializer)
    check_unpacked(4 * sum(sizes), limits.NETWORK_UNPACKED_BYTES)
    constants = {tensor.name: _array(tensor, path) for tensor in graph.initializer}
    inputs = [value for value in graph.input if value.name not in constants]
    if len(inputs) != 1:
        raise UserError(f"takes {len(inputs)} inputs, and not one image")
    lengths = [axis.dim_value for axis in inputs[0].type.tensor_type.shape.dim]
    image = [length for length in lengths[1:] or lengths if length != 1]
    if len(image) > 2 and all(image):
        raise lacking("colour images")
    walk = _Walk(constants, inputs[0].name, path)
    steps = tuple(step for node in graph.node for step in walk.through(node))
    if not walk.has_ended and walk.current not in [value.name for value in graph.output]:
        raise ValueError("its layers do not lead to its output")
    facts = {entry.key: entry.value for entry in model.metadata_props}
    side = same_both_ways(image, "image size") if len(image) == 2 else round(prod(image) ** 0.5)
    return Found(steps=steps, side=side * (side > 1), history=json.loads(facts.get(HISTORY, "{}")))


def _array(tensor: TensorProto, path: Path) -> Any:
    if tensor.data_location == TensorProto.EXTERNAL:
        where = {entry.key: entry.value for entry in tensor.external_data}
        beside = path.parent / where["location"]
        if beside.resolve().parent != path.parent.resolve() or not beside.is_file():
            raise UserError(
                f"keeps its weights in {where['location'][:60]!r}, which is not beside it"
            )
        kind = helper.tensor_dtype_to_np_dtype(tensor.data_type)
        check_unpacked(4 * prod(map(abs, tensor.dims)), limits.NETWORK_UNPACKED_BYTES)
        numbers = np.fromfile(
            beside, kind, abs(prod(tensor.dims)), offset=int(where.get("offset", 0))
        )
        return numbers.reshape(tensor.dims)
    return numpy_helper.to_array(tensor)


class _Walk:
    """Follows the image from node to node. Other nodes may only prepare constants and shapes."""

    def __init__(self, constants: dict[str, Any], image: str, path: Path) -> None:
        self._constants, self.current, self._path = constants, image, path
        self._passed, self._maps_last = {image}, False
        self.has_ended = False

    def through(self, node: NodeProto) -> Iterator[Step]:
        kind = node.op_type
        facts = {fact.name: helper.get_attribute_value(fact) for fact in node.attribute}
        carried = [name for name in node.input if name in self._passed]
        others = [self._constants.get(name) for name in node.input if name not in self._passed]
        self.has_ended |= kind in ("ArgMax", "ZipMap")  # what follows only names the answer
        if self.has_ended or kind == "Shape":
            return
        if not carried:
            self._constants[node.output[0]] = self._constant(kind, others, facts)
            return
        if carried != [self.current]:
            raise lacking(f"a branch, at the operation {kind}")
        if node.input[0] != self.current and kind not in ("Add", "Mul"):
            raise lacking(f"the operation {kind} with its weights first")
        yield from self._steps(kind, others, facts)
        self.current = node.output[0]
        self._passed.add(self.current)

    def _constant(self, kind: str, given: list[Any], facts: dict[str, Any]) -> Any:
        """None for what is not needed, such as a shape that is worked out as the graph runs."""
        if kind == "Constant":
            (value,) = facts.values()
            return _array(value, self._path) if isinstance(value, TensorProto) else np.array(value)
        if "Quantize" in kind or "quantize" in kind:
            raise lacking("quantised weights")
        if not given or any(array is None for array in given):
            return None
        if kind == "Reshape":
            return given[0].reshape(given[1])
        if kind == "Transpose":
            return given[0].transpose(facts.get("perm"))
        return given[0] if kind in _IDLE else None

    def _steps(self, kind: str, given: list[Any], facts: dict[str, Any]) -> Iterator[Step]:
        if kind in ("Conv", "Gemm", "MatMul", "Add", "Sub", "Mul", "Div") and given[0] is None:
            raise lacking(f"the operation {kind} with weights that are worked out as it runs")
        stride = same_both_ways(facts.get("strides", 1), "stride")
        dilation = same_both_ways(facts.get("dilations", 1), "dilation")
        if kind == "Conv":
            self._maps_last = False
            yield Weigh(given[0], [*given, None][1], stride, _pads(facts), dilation)
        elif kind in ("Gemm", "MatMul") and given[0].ndim == 2 and not facts.get("transA"):
            yield Weigh((given[0] if facts.get("transB") else given[0].T) * facts.get("alpha", 1))
            yield from (Scale(1, b * facts.get("beta", 1)) for b in given[1:] if b is not None)
        elif kind in ("Add", "Sub"):
            yield Scale(1, given[0] if kind == "Add" else -given[0])
        elif kind in ("Mul", "Div"):
            yield Scale(given[0] if kind == "Mul" else 1 / given[0])
        elif kind == "BatchNormalization":
            gain, offset, mean, variance = given
            yield Scale.normalising(gain, offset, mean, variance, facts.get("epsilon", 1e-5))
        elif kind in _ACTIVATIONS:
            yield Activate(_ACTIVATIONS[kind])
        elif kind == "LeakyRelu":
            yield Activate.leaking(facts.get("alpha", 0.01))
        elif kind in ("MaxPool", "AveragePool"):
            pads, size = _pads(facts), same_both_ways(facts["kernel_shape"], "pooling window")
            if any(pads or ()) or dilation > 1:
                raise lacking("pooling that reaches over the edge of a map")
            yield Pool(
                kind[:-4].lower(), size, stride, pads is None or bool(facts.get("ceil_mode"))
            )
        elif kind in ("GlobalAveragePool", "GlobalMaxPool") or self._is_mean_of_maps(
            kind, given, facts
        ):
            yield Pool("max" if "Max" in kind else "average", ALL, ALL)
        elif (
            kind == "Pad" and facts.get("mode", b"constant") == b"constant" and not any(given[1:2])
        ):
            rim = np.reshape(facts.get("pads") or given[0], (2, 4))[
                :, slice(1, 3) if self._maps_last else slice(2, 4)
            ]
            yield Pad(same_both_ways(rim[0], "padding"), same_both_ways(rim[1], "padding"))
        elif kind == "Transpose" and facts.get("perm") in (_TO_MAPS_FIRST, _TO_MAPS_LAST):
            self._maps_last = facts["perm"] == _TO_MAPS_LAST
        elif kind in ("Flatten", "Reshape"):
            is_image = kind == "Reshape" and given[0] is not None and len(given[0]) > 2
            yield Unflatten() if is_image else Flatten(self._maps_last)
        elif kind not in _IDLE:
            raise lacking(f"the operation {kind}")

    def _is_mean_of_maps(self, kind: str, given: list[Any], facts: dict[str, Any]) -> bool:
        if kind != "ReduceMean":
            return False
        axes = sorted(axis % 4 for axis in (given[0] if given else facts.get("axes", ())))
        return axes == ([1, 2] if self._maps_last else [2, 3])


def _pads(facts: dict[str, Any]) -> Pads:
    if facts.get("auto_pad") == b"SAME_LOWER":
        raise lacking("the padding SAME_LOWER")
    before, after = np.reshape(facts.get("pads", (0, 0)), (2, -1))
    pads = same_both_ways(before, "padding"), same_both_ways(after, "padding")
    return None if facts.get("auto_pad") == b"SAME_UPPER" else pads

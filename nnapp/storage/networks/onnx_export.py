"""Writing a network as ONNX: "pixels" (batch, inputs), from 0 to 1, in; "outputs" out."""

import json
from pathlib import Path
from typing import IO, Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, load_model_from_string, numpy_helper

from nnapp.network.activations import LeakyReLU
from nnapp.network.dense import Dense
from nnapp.network.pooling import Pooling
from nnapp.storage.networks.model import HISTORY, Model, history_of

# Old enough for any runtime still in use.
OPSET, IR_VERSION = 13, 7


def is_network(path: Path) -> bool:
    return bool(load_model_from_string(path.read_bytes()).graph.node)


def write(model: Model, file: IO[bytes]) -> None:
    network, chain = model.network.copy(np.float32), _Chain()
    for layer, before in zip(network.layers, network.shapes, strict=False):
        if isinstance(layer, Dense):
            chain.reshape(before.size)
            chain.add("Gemm", layer.weights, layer.theta[:, 0], transB=1)
        else:
            chain.reshape(*before)
            window = {"kernel_shape": [layer.size] * 2, "strides": [layer.stride] * 2}
            if isinstance(layer, Pooling):
                chain.add(f"{layer.kind.capitalize()}Pool", **window)
            else:
                biases = layer.theta[:, 0]
                if layer.blank:  # ONNX pads with 0, so the image is shifted until that is blank
                    chain.add("Sub", np.array(layer.blank, np.float32))
                    biases = biases + layer.blank * layer.theta[:, 1:].sum(axis=1)
                chain.add("Conv", layer.weights, biases, pads=[layer.padding] * 4, **window)
        if layer.activation == "leaky-relu":
            chain.add("LeakyRelu", alpha=LeakyReLU.LEAK)
        elif layer.activation != "identity":
            chain.add(layer.activation.capitalize())
    chain.nodes[-1].output[0] = "outputs"
    pixels, outputs = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", size])
        for name, size in (("pixels", network.sizes[0]), ("outputs", network.sizes[-1]))
    )
    graph = helper.make_graph(chain.nodes, "digits", [pixels], [outputs], chain.constants)
    exported = helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION
    )
    helper.set_model_props(
        exported, {"classes": json.dumps(network.classes), HISTORY: json.dumps(history_of(model))}
    )
    file.write(exported.SerializeToString())


class _Chain:
    """Nodes that each take the result of the one before."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._is_flat = True

    def add(self, operator: str, *arrays: Any, **attributes: Any) -> None:
        name = f"{operator.lower()}{len(self.nodes) + 1}"
        constants = [numpy_helper.from_array(a, f"{name}_{n}") for n, a in enumerate(arrays)]
        inputs = [
            self.nodes[-1].output[0] if self.nodes else "pixels",
            *(c.name for c in constants),
        ]
        self.constants += constants
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))

    def reshape(self, *shape: int) -> None:
        if self._is_flat != (len(shape) == 1):
            self.add("Reshape", np.array([-1, *shape], np.int64))
            self._is_flat = not self._is_flat

"""Writing a network as ONNX: "pixels" (batch, inputs), from 0 to 1, in; "outputs" out."""

from pathlib import Path
from typing import IO

import numpy as np
from onnx import TensorProto, helper, load_model_from_string, numpy_helper

from nnapp.storage.networks.model import Model

# Old enough for any runtime still in use.
OPSET, IR_VERSION = 13, 7


def is_network(path: Path) -> bool:
    return bool(load_model_from_string(path.read_bytes()).graph.node)


def write(model: Model, file: IO[bytes]) -> None:
    network = model.network.copy(np.float32)
    nodes, constants, previous = [], [], "pixels"
    layers = zip(network.weights, network.biases, network.functions, strict=True)
    for n, (weights, biases, function) in enumerate(layers, 1):
        result = "outputs" if n == len(network.thetas) else f"a{n}"
        constants += [numpy_helper.from_array(weights, f"W{n}")]
        constants += [numpy_helper.from_array(biases, f"b{n}")]
        nodes += [helper.make_node("Gemm", [previous, f"W{n}", f"b{n}"], [f"z{n}"], transB=1)]
        nodes += [helper.make_node(function.capitalize(), [f"z{n}"], [result])]
        previous = result
    pixels, outputs = (
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", size])
        for name, size in (("pixels", network.sizes[0]), ("outputs", network.sizes[-1]))
    )
    graph = helper.make_graph(nodes, "digits", [pixels], [outputs], constants)
    exported = helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION
    )
    file.write(exported.SerializeToString())

"""Making sure that a network from a file can be run as it stands."""

import numpy as np

from nnapp.errors import UserError
from nnapp.network.convolution import Convolution
from nnapp.network.dense import Dense
from nnapp.network.network import Layer, Network
from nnapp.network.pooling import POOLINGS, Pooling
from nnapp.network.shapes import Shape
from nnapp.training.classes import MOST_CLASSES
from nnapp.training.settings import SPECS, size_problem


def checked(network: Network) -> Network:
    """The network in float32."""
    if not network.thetas or any(theta.ndim != 2 for theta in network.thetas):
        raise UserError("holds no weight matrices")
    shape, sides = network.input_shape, SPECS["image_size"]
    if shape != Shape(1, network.side, network.side) or not sides.allows(network.side):
        raise UserError(
            f"takes {shape.size} inputs, which is no square image "
            f"from {sides.low} to {sides.high} pixels wide"
        )
    for number, layer in enumerate(network.layers, 1):
        if problem := _problem(layer, shape, number == len(network.layers)):
            raise UserError(f"layer {number} {problem}")
        shape = layer.shape_after(shape)
    weights = sum(theta.size for theta in network.thetas)
    check_size(len(network.thetas) - 1, weights, sum(network.sizes[1:]))
    if not 2 <= shape.size <= MOST_CLASSES:
        raise UserError(f"is a {network.shape} network, and needs 2 to {MOST_CLASSES} outputs")
    if shape.size != len(network.classes):
        raise UserError(f"has {shape.size} outputs for {len(network.classes)} classes")
    if network.threshold is not None and not 0 <= network.threshold <= 1:
        raise UserError("its threshold is not between 0 and 1")
    with np.errstate(all="ignore"):
        network = network.copy(np.float32)
    if not network.is_finite():
        raise UserError("has weights that are not finite numbers")
    return network


def check_size(hidden_layers: int = 0, weights: int = 0, neurons: int = 0) -> None:
    if excess := size_problem(hidden_layers, weights, neurons):
        raise UserError(f"has {excess}")


def _problem(layer: Layer, before: Shape, is_last: bool) -> str:
    if is_last and not isinstance(layer, Dense):
        return "gives the outputs, so it must be dense"
    if not isinstance(layer, Dense):
        padding = layer.padding if isinstance(layer, Convolution) else 0
        if isinstance(layer, Convolution) and not np.isfinite(layer.blank):
            return "is padded with something that is not a number"
        if not (0 <= padding <= 64 and 1 <= layer.size <= 64 and 1 <= layer.stride <= 64):
            return "has an impossible size, stride or padding"
    if not layer.shape_after(before).size:
        return "has no neurons"
    if isinstance(layer, Pooling):
        return "" if layer.kind in POOLINGS and layer.size > 1 else "is an unknown kind of pooling"
    if (inputs := layer.theta.shape[1] - 1) != layer.inputs_each(before):
        return f"takes {inputs} inputs, but the layer before it gives {layer.inputs_each(before)}"
    allowed = SPECS["output" if is_last else "activation"]
    if not allowed.allows(layer.activation):
        return f"has the activation {str(layer.activation)[:30]!r}, which {allowed.rule}"
    return ""

"""Writing a network as a short NumPy script, which reads its weights from a file beside it."""

from pathlib import Path

from nnapp.network.convolution import Convolution
from nnapp.network.network import Layer, Network
from nnapp.network.pooling import Pooling
from nnapp.storage.files import read_text
from nnapp.storage.networks import native

_FIRST_LINE = '"""A neural network from Digit Lab, in NumPy alone.'
_OPENING = (
    _FIRST_LINE
    + '''

    python SCRIPT image.npy

The image is {side}x{side} numbers, from 0 for paper to 1 (or 255) for ink, in an .npy or text file.
"""

import sys
from pathlib import Path

import numpy as np

CLASSES = {classes!r}
# Each theta has a row for each neuron or filter: its bias, and then its weights.
THETAS = dict(np.load(Path(__file__).with_name({weights!r})))
'''
)
_FUNCTIONS = {
    "sigmoid": """def sigmoid(z):
    return (1 + np.tanh(z / 2)) / 2  # 1 / (1 + exp(-z)), in a form that cannot overflow""",
    "tanh": """def tanh(z):
    return np.tanh(z)""",
    "relu": """def relu(z):
    return np.maximum(z, 0)""",
    "leaky-relu": """def leaky_relu(z):
    return np.maximum(z, 0.01 * z)""",
    "softmax": """def softmax(z):
    shares = np.exp(z - z.max())
    return shares / shares.sum()""",
    "dense": """def dense(a, theta):
    return theta[:, 1:] @ a.ravel() + theta[:, 0]""",
    "windows": """def windows(a, size, stride):
    # Of shape (maps, rows, columns, size, size).
    every = np.lib.stride_tricks.sliding_window_view(a, (size, size), axis=(1, 2))
    return every[:, ::stride, ::stride]""",
    "convolution": """def convolution(a, theta, size, stride, padding=0, blank=0.0):
    a = np.pad(a, [(0, 0), (padding, padding), (padding, padding)], constant_values=blank)
    filters = theta[:, 1:].reshape(len(theta), len(a), size, size)
    sums = np.tensordot(filters, windows(a, size, stride), axes=([1, 2, 3], [0, 3, 4]))
    return sums + theta[:, 0, None, None]""",
}
_ENDING = '''def outputs(image):
    """One number for each of the CLASSES."""
    a = np.asarray(image, float).reshape(1, {side}, {side})
{layers}
    return a


def read(image):
    a = outputs(image)
    return {answer}


if __name__ == "__main__":
    for name in sys.argv[1:]:
        if name.endswith(".npy"):
            image = np.load(name)
        else:
            image = np.array(Path(name).read_text().replace(",", " ").split(), float)
        print(read(image / 255 if image.max() > 1 else image))
'''


def weights_path(script: Path) -> Path:
    return script.with_name(f"{script.stem}-weights.npz")


def is_network(path: Path) -> bool:
    """Only a script that is as we wrote it, since a learner's changes would be lost with it."""
    weights = weights_path(path)
    return weights.is_file() and read_text(path) == text_of(
        native.read(weights).network, weights.name
    )


def text_of(network: Network, weights: str) -> str:
    lines, number = [], 0
    for layer, shape in zip(network.layers, network.shapes[1:], strict=True):
        number += not isinstance(layer, Pooling)
        theta = f'THETAS["theta_{number}"]'
        lines.append(f"    a = {_expression(layer, theta)}  # {shape}")
    used = {layer.activation for layer in network.layers} | {"dense"}
    used |= {"windows"} if not network.is_dense else set()
    used |= {"convolution" for layer in network.layers if isinstance(layer, Convolution)}
    answer = "CLASSES[a.argmax()]"
    if network.threshold is not None:
        answer += f" if a.max() >= {network.threshold:g} else None  # none of them"
    parts = [
        _OPENING.format(side=network.side, classes=[*network.classes], weights=weights).rstrip(),
        *(text for name, text in _FUNCTIONS.items() if name in used),
        _ENDING.format(side=network.side, layers="\n".join(lines), answer=answer),
    ]
    return "\n\n\n".join(parts)


def _expression(layer: Layer, theta: str) -> str:
    if isinstance(layer, Pooling):
        pooled = "max" if layer.kind == "max" else "mean"
        return f"windows(a, {layer.size}, {layer.stride}).{pooled}(axis=(3, 4))"
    sums = f"dense(a, {theta})"
    if isinstance(layer, Convolution):
        rim = f", padding={layer.padding}" * bool(
            layer.padding
        ) + f", blank={layer.blank!r}" * bool(layer.blank)
        sums = f"convolution(a, {theta}, size={layer.size}, stride={layer.stride}{rim})"
    return (
        sums if layer.activation == "identity" else f"{layer.activation.replace('-', '_')}({sums})"
    )

"""From settings to a new network, and from a network back to its settings."""

from dataclasses import replace

import numpy as np

from nnapp.network.arrays import Floats
from nnapp.network.convolution import Convolution
from nnapp.network.dense import Dense
from nnapp.network.network import DIGITS, Layer, Network
from nnapp.network.pooling import POOLINGS, Pooling
from nnapp.network.shapes import Shape
from nnapp.training.settings import SPECS, SettingError, Settings


def new_network(settings: Settings, classes: tuple[str, ...] = DIGITS) -> Network:
    rng = np.random.default_rng([settings.seed, 0])
    shape = input_shape = Shape(1, settings.image_size, settings.image_size)
    layers: list[Layer] = []

    def add(layer: Layer) -> None:
        nonlocal shape
        layers.append(layer)
        shape = layer.shape_after(shape)

    for filters in settings.filters:
        size = settings.filter_size
        theta = random_theta(filters, shape.maps * size**2, rng, settings.initial_weights)
        add(Convolution(theta, settings.activation, size, settings.stride, settings.margin))
        if settings.pooling in POOLINGS:
            add(Pooling(settings.pooling))
    functions = [settings.activation] * len(settings.hidden) + [settings.output]
    for neurons, function in zip((*settings.hidden, len(classes)), functions, strict=True):
        add(Dense(random_theta(neurons, shape.size, rng, settings.initial_weights), function))
    return Network(tuple(layers), input_shape, classes, for_digits=classes == DIGITS)


def random_theta(neurons: int, inputs: int, rng: np.random.Generator, start: str) -> Floats:
    """N(0, 1), unless `start` says otherwise. Dividing by sqrt(inputs) keeps z near 0."""
    theta: Floats = rng.standard_normal((neurons, 1 + inputs), np.float32)
    if start == "scaled":
        theta[:, 1:] /= inputs**0.5
    elif start == "he":  # half of a ReLU layer is silent, so the rest must be louder
        theta[:, 0], theta[:, 1:] = 0, theta[:, 1:] * (2 / inputs) ** 0.5
    elif start == "zero":
        theta.fill(0)
    return theta


def settings_for(network: Network, settings: Settings) -> Settings:
    """`settings`, with the parts that an existing network has already decided."""
    *hidden, last = network.weighted
    convolutions = [layer for layer in hidden if isinstance(layer, Convolution)]
    decided: dict[str, object] = {
        "hidden": tuple(len(layer.theta) for layer in hidden if isinstance(layer, Dense)),
        "filters": tuple(len(layer.theta) for layer in convolutions),
        "image_size": network.side,
        "activation": hidden[0].activation if hidden else settings.activation,
        "output": last.activation,
    }
    if convolutions:
        first, after = convolutions[0], network.layers[1]
        unpooled = "stride" if first.stride > 1 else "none"
        decided["filter_size"] = first.size
        decided["pooling"] = after.kind if isinstance(after, Pooling) else unpooled
        decided["padding"] = "same" if first.padding else "none"
    try:
        return replace(settings, **{n: SPECS[n].checked(value) for n, value in decided.items()})
    except SettingError:
        # Settings take all convolutions to be alike, and a foreign network's may not be.
        decided |= {"filter_size": 3, "pooling": "stride", "padding": "same"}
        return replace(settings, **{n: SPECS[n].checked(value) for n, value in decided.items()})

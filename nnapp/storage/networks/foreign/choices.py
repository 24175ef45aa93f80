"""What a file may leave unsaid about its network, and the usual answers."""

from collections.abc import Mapping
from typing import NamedTuple

Choices = Mapping[str, str]


class Question(NamedTuple):
    label: str
    help: str
    answers: Mapping[str, str]  # each with its words, and the commonest first


# For each way to scale pixels: what full ink adds, and the value of bare paper.
PIXELS = {
    "0..1": (1.0, 0.0),
    "standardised": (1 / 0.3081, -0.1307 / 0.3081),  # by MNIST's mean and deviation
    "signed": (2.0, -1.0),
    "0..255": (255.0, 0.0),
    "centred": (1.0, -0.5),
    "inverted": (-1.0, 1.0),
}

# fmt: off
QUESTIONS = {
    "activation": Question("Activation", "What its hidden neurons do with their sums.", {
        "relu": "ReLU", "sigmoid": "sigmoid", "tanh": "tanh", "leaky-relu": "leaky ReLU",
        "identity": "no activation"}),
    "output": Question("Output", "What its output neurons do with their sums.", {
        "softmax": "softmax outputs", "sigmoid": "sigmoid outputs"}),
    "pooling": Question("Pooling", "How its maps shrink after a convolution.", {
        "max": "max pooling", "average": "average pooling", "stride": "a stride of 2",
        "none": "no pooling"}),
    "padding": Question("Padding", "Whether its filters reach the edge of the image.", {
        "none": "no padding", "same": "padding"}),
    "pixels": Question("Pixels", "How the pixels that it learnt from were scaled.", {
        "0..1": "pixels from 0 to 1", "standardised": "standardised pixels",
        "signed": "pixels from -1 to 1", "0..255": "pixels from 0 to 255",
        "centred": "pixels from -0.5 to 0.5", "inverted": "dark ink on white"}),
    "transposed": Question("Pixel order", "Whether it counts pixels down the columns.", {
        "no": "pixels by rows", "yes": "pixels by columns"}),
}
# fmt: on


class Guesses(NamedTuple):
    """How a foreign file was understood."""

    answers: Choices  # to each of the QUESTIONS that the file leaves open; "" for a mixture
    overruled: Choices  # those that the user gave
    verdict: str  # follows the file's name in a sentence

"""Every training setting, described once for the form, the command line and the checks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from nnapp.errors import UserError
from nnapp.training.specs import Spec, checked, setting, specs_of

MAX_HIDDEN_LAYERS = 20
MAX_PARAMETERS = 20_000_000
MAX_NEURONS = 1_000_000


class SettingError(UserError):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"{SPECS[name].label} {problem}")
        self.name, self.problem = name, problem


@dataclass(frozen=True)
class Settings:
    """All that decides a run. The defaults are the classic recipe."""

    # fmt: off
    hidden: tuple[int, ...] = setting(
        (30,), "Hidden layers", "Neurons in each hidden layer, such as 100 30; empty for none.",
        1, 10_000)
    epochs: int = setting(
        30, "Epochs", "How many times to go through the training set.", 1, 10_000)
    batch_size: int = setting(
        10, "Batch size", "How many digits are averaged for each step.", 1, 10_000_000)
    learning_rate: float = setting(
        3.0, "Learning rate", "How far each step moves the weights.", 0.0001, 1000)
    l2: float = setting(
        0.0, "L2", "Lambda: how strongly large weights are pulled back, against overfitting.",
        0, 10_000)
    cost: str = setting(
        "quadratic", "Cost", "How a wrong answer is measured.", "quadratic", "cross-entropy")
    seed: int = setting(
        1, "Seed", "Fixes the first weights and the shuffling, so that a run can be repeated.",
        0, 2**32 - 1)
    filters: tuple[int, ...] = setting(
        (), "Filters", "Filters in each convolution before the hidden layers, such as 20 40.",
        1, 512, advanced=True)
    filter_size: int = setting(
        5, "Filter size", "The width in pixels of the square that each filter looks at.",
        1, 15, advanced=True)
    pooling: str = setting(
        "max", "Pooling", "How each convolution's maps are halved: by 2x2 windows, or a stride of 2.",
        "max", "average", "stride", "none", advanced=True)
    padding: str = setting(
        "none", "Padding", "Whether a blank rim lets the filters reach the edge of the image.",
        "none", "same", advanced=True)
    activation: str = setting(
        "sigmoid", "Activation", "What each hidden neuron does with its weighted sum.",
        "sigmoid", "tanh", "relu", "leaky-relu", "identity", advanced=True)
    output: str = setting(
        "sigmoid", "Output", "Separate sigmoids, or softmax shares that add up to 1.",
        "sigmoid", "softmax", advanced=True)
    initial_weights: str = setting(
        "scaled", "Initial weights",
        "N(0, 1) over the root of the inputs; He's scale, for ReLU; plain N(0, 1); or 0.",
        "scaled", "he", "normal", "zero", advanced=True)
    optimiser: str = setting(
        "sgd", "Optimiser", "How gradients become steps; Adam likes a learning rate near 0.003.",
        "sgd", "momentum", "adam", advanced=True)
    schedule: str = setting(
        "constant", "Schedule", "How the learning rate changes as the run goes on.",
        "constant", "cosine", "one-cycle", advanced=True)
    l1: float = setting(
        0.0, "L1", "Lambda: how strongly weights are pushed to zero, whatever their size.",
        0, 10_000, advanced=True)
    weight_decay: float = setting(
        0.0, "Weight decay", "Each step shrinks every weight by this times the learning rate.",
        0, 10, advanced=True)
    dropout: float = setting(
        0.0, "Dropout", "The share of hidden neurons left out of each step, at random.",
        0, 0.9, advanced=True)
    distortion: float = setting(
        0.0, "Distortion", "How much each digit is bent afresh in every epoch; 1 is plenty.",
        0, 3, advanced=True)
    train_size: int = setting(
        0, "Training digits", "How many training digits to use; 0 uses them all.",
        0, 10_000_000, advanced=True)
    early_stopping: int = setting(
        0, "Early stopping", "Stop after this many epochs with no gain on validation; 0 never.",
        0, 10_000, advanced=True)
    image_size: int = setting(
        28, "Image size", "The width in pixels of the square that the network sees.",
        4, 64, advanced=True)
    # fmt: on

    def __post_init__(self) -> None:
        vars(self).update(checked_values(vars(self)))
        inputs, side, maps, weights, neurons = self.image_size**2, self.image_size, 1, 0, 0
        for number, filters in enumerate(self.filters, 1):
            side = (side + 2 * self.margin - self.filter_size) // self.stride + 1
            weights, neurons = (
                weights + filters * (1 + maps * self.filter_size**2),
                neurons + filters * side**2,
            )
            side //= 2 if self.pooling in ("max", "average") else 1
            maps, inputs = filters, filters * side**2
            if side < 1:
                raise SettingError(
                    "filters", f"leave nothing of the image after convolution {number}"
                )
        weights += sum((a + 1) * b for a, b in pairwise((inputs, *self.hidden, 10)))
        if problem := size_problem(len(self.filters) + len(self.hidden), weights, neurons):
            raise SettingError("filters" if self.filters else "hidden", f"give {problem}")

    @property
    def stride(self) -> int:
        return 2 if self.pooling == "stride" else 1

    @property
    def margin(self) -> int:
        """The blank cells on each side of what a convolution reads."""
        return self.filter_size // 2 if self.padding == "same" else 0

    def differences(self, other: "Settings") -> list[str]:
        return [name for name in SPECS if getattr(self, name) != getattr(other, name)]


SPECS: Mapping[str, Spec] = specs_of(Settings)


def checked_values(values: Mapping[str, object]) -> dict[str, Any]:
    return checked(SPECS, values, SettingError)


def size_problem(hidden_layers: int, weights: int, neurons: int) -> str | None:
    """Why a network is too large, if it is."""
    for count, most, what in (
        (hidden_layers, MAX_HIDDEN_LAYERS, "hidden layers"),
        (weights, MAX_PARAMETERS, "weights and biases"),
        (neurons, MAX_NEURONS, "neurons"),
    ):
        if count > most:
            return f"{count:,} {what}, and the limit is {most:,}"
    return None


def parse_setting(name: str, text: str) -> Any:
    """A setting's value from what someone typed."""
    spec, text = SPECS[name], text.strip().lower()
    value: object
    try:
        if spec.kind is tuple:
            if spaced := re.search(r"(\d+) (0\d\d)\b", text):
                raise SettingError(name, f"must be written {spaced[1]}{spaced[2]}, with no space")
            parts = re.split(r"[\s,]+", with_thousands_joined(name, text).strip(","))
            value = () if parts in (["none"], [""]) else tuple(map(int, parts))
        elif spec.kind is float:
            value = float(_with_decimal_point(text))
        elif spec.kind is int:
            value = int(_without_thousands(text))
        else:
            value = text
    except ValueError:
        value = None
    if not spec.allows(value):
        raise SettingError(name, spec.rule)
    return value


def with_thousands_joined(name: str, text: str) -> str:
    """In a list of sizes 1,024 can only be one number, and 30,100 only two. 1,500 could be either."""

    def joined(match: re.Match[str]) -> str:
        whole = match[1] + match[2]
        if match[2].startswith("0"):
            return whole
        if int(whole) <= SPECS[name].high:
            raise SettingError(name, f"must be written {whole} or {match[1]}, {match[2]}")
        return match[0]

    return re.sub(r"(?<!\d)(\d{1,2}),(\d{3})(?!\d)", joined, text)


def _with_decimal_point(text: str) -> str:
    """0,003 can only be a decimal. 1,000 could be either, so it stays and is refused."""
    whole, _, rest = text.partition(",")
    return text if len(rest) == 3 and whole.strip("0") else text.replace(",", ".")


def _without_thousands(text: str) -> str:
    first, *groups = text.split(",")
    return first + "".join(groups) if all(len(group) == 3 for group in groups) else text


def format_setting(value: object) -> str:
    """The text that `parse_setting` reads back as `value`."""
    if isinstance(value, tuple):
        return " ".join(map(str, value))
    return str(value).removesuffix(".0")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")

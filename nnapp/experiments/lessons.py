"""Plans of several runs: sweeps over one setting, and lessons that each show one effect."""

import re
from dataclasses import dataclass, replace
from typing import Any

from nnapp.training.presets import CLASSIC, CROSS_ENTROPY
from nnapp.training.settings import (
    SPECS,
    SettingError,
    Settings,
    parse_setting,
    with_thousands_joined,
)

MOST_VALUES = 20


def sweep(settings: Settings, name: str, values: list[Any]) -> list[Settings]:
    return [replace(settings, **{name: value}) for value in values]


def parse_values(name: str, text: str) -> list[Any]:
    """Such as "0.3, 3, 30". A space inside a list of hidden layers separates the layers."""
    if SPECS[name].kind is tuple:
        pattern, text = "[;,]", with_thousands_joined(name, text)
    else:  # with spaces or semicolons about, a comma between figures is part of the number
        pattern = r",?[;\s]+|,$" if re.search(r"[;\s]", text.strip()) else ","
    parts = [part for part in re.split(pattern, text.strip()) if part.strip()]
    if not 2 <= len(parts) <= MOST_VALUES:
        raise SettingError(name, f"needs 2 to {MOST_VALUES} values, with commas between")
    values = [parse_setting(name, part) for part in parts]
    if len(set(values)) < len(values):
        raise SettingError(name, "has the same value twice, which would train the same run twice")
    return values


@dataclass(frozen=True)
class Lesson:
    """A sweep chosen to show something, and the view that shows it best."""

    about: str
    settings: Settings
    varies: str
    values: tuple[Any, ...]
    view: str = "accuracy"  # or "overfitting", or "gradients"

    def runs(self, seed: int = CLASSIC.seed) -> list[Settings]:
        return sweep(replace(self.settings, seed=seed), self.varies, list(self.values))


LESSONS = {
    "Batch size": Lesson(
        "One digit a step is jumpy, ten is steady, and huge batches take too few steps to learn.",
        replace(CLASSIC, epochs=10), "batch_size", (1, 10, 1000, 50_000),
    ),
    "Hidden neurons": Lesson(
        "A hidden layer beats none, and more neurons read better, with less to gain each time.",
        replace(CLASSIC, epochs=15), "hidden", ((), (15,), (30,), (100,)),
    ),
    "Learning rate": Lesson(
        "Too low a rate crawls, and too high a rate overshoots and never learns.",
        replace(CLASSIC, epochs=15), "learning_rate", (0.01, 3.0, 300.0),
    ),
    "Cost function": Lesson(
        "When outputs start out confidently wrong, quadratic cost stalls and cross-entropy does not.",
        replace(CROSS_ENTROPY, epochs=15, initial_weights="normal"),
        "cost", ("quadratic", "cross-entropy"),
    ),
    "Overfitting": Lesson(
        "On 1,000 digits, training reaches 100% while the validation cost climbs. L2 holds it back.",
        replace(CROSS_ENTROPY, epochs=400, train_size=1000, initial_weights="normal"),
        "l2", (0.0, 0.1), "overfitting",
    ),
    "Initial weights": Lesson(
        "Scaled weights learn at once. Large ones saturate the neurons, and zeros make them alike.",
        replace(CROSS_ENTROPY, epochs=15, learning_rate=0.1),
        "initial_weights", ("scaled", "normal", "zero"),
    ),
    "Vanishing gradients": Lesson(
        "Each sigmoid layer weakens the error, so the first layer of a deep network starts slowly.",
        replace(CROSS_ENTROPY, epochs=10, learning_rate=0.1, l2=5.0),
        "hidden", ((30,), (30, 30), (30, 30, 30), (30, 30, 30, 30)), "gradients",
    ),
}  # fmt: skip

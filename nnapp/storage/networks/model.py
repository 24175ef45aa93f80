"""A network together with what is known of its past."""

from base64 import b64decode, b64encode
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.network.network import DIGITS, Network
from nnapp.storage.networks.foreign.choices import Guesses
from nnapp.storage.networks.recipe import Recipe
from nnapp.training.classes import MOST_CLASSES, are_classes
from nnapp.training.holdout import DataRecord
from nnapp.training.settings import Settings
from nnapp.training.trainer import EpochMetrics

HISTORY = "digit_lab"  # its name in other people's formats, whose readers pass over it
_FINGERPRINTS = ("learnt", "validation", "test")


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    network: Network
    settings: Settings | None = None
    curve: tuple[EpochMetrics, ...] = ()  # ends at the epoch that `network` comes from
    record: DataRecord | None = None  # None if nobody knows what it has learnt
    recipe: Recipe | None = None
    guesses: Guesses | None = None  # if it is from a foreign file

    @property
    def learnt_as_stored(self) -> bool:
        """If so, a data set must reach it in the set's own conventions."""
        return bool(self.record and self.record.as_stored)


def metrics_from(stored: dict[str, Any]) -> EpochMetrics:
    values: dict[str, Any] = {k: float(v) for k, v in stored.items() if k != "gradient_sizes"}
    sizes = tuple(map(float, stored["gradient_sizes"]))
    return EpochMetrics(**{**values, "epoch": int(stored["epoch"])}, gradient_sizes=sizes)


def stored_record(record: DataRecord) -> dict[str, Any]:
    packed = {n: b64encode(getattr(record, n).astype("<u4")).decode() for n in _FINGERPRINTS}
    return vars(record) | packed


def record_from(stored: dict[str, Any]) -> DataRecord:
    learnt, validation, test = (np.frombuffer(b64decode(stored[n]), "<u4") for n in _FINGERPRINTS)
    facts = int(stored["mnist_learnt"]), int(stored["digest"]), bool(stored["as_stored"])
    return DataRecord(learnt, validation, test, *facts)


def history_of(model: Model) -> dict[str, Any]:
    return {
        "classes": model.network.classes,
        "for_digits": model.network.for_digits,
        "settings": model.settings and asdict(model.settings),
        "curve": [vars(metrics) for metrics in model.curve],
        "data": model.record and stored_record(model.record),
        "recipe": model.recipe and asdict(model.recipe.without_folders()),
    }


def with_history(name: str, network: Network, history: dict[str, Any]) -> Model:
    if "classes" in history:
        if not are_classes(history["classes"]):
            raise UserError(f"does not name 2 to {MOST_CLASSES} different classes")
        classes = tuple(history["classes"])
        for_digits = bool(history.get("for_digits", True)) and classes == DIGITS
        network = replace(network, classes=classes, for_digits=for_digits)
    settings = Settings(**history["settings"]) if history.get("settings") else None
    record = record_from(history["data"]) if history.get("data") else None
    recipe = Recipe.of(history["recipe"]) if history.get("recipe") else None
    curve = tuple(map(metrics_from, history.get("curve", ())))
    return Model(name, network, settings, curve, record, recipe)

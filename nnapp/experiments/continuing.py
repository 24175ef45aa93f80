"""The settings with which an existing network is trained further."""

from dataclasses import replace
from math import inf, isfinite

from nnapp.network.network import Network
from nnapp.progress import Report, silent
from nnapp.storage.networks.model import Model
from nnapp.training.building import settings_for
from nnapp.training.holdout import DataSet
from nnapp.training.learner import Learner
from nnapp.training.presets import CLASSIC, CROSS_ENTROPY, PRESETS
from nnapp.training.scoring import score
from nnapp.training.settings import SettingError, Settings, checked_values

RATES = (3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003, 0.0001)
TRIAL_DIGITS = 2000
TRIAL_WORK = 400_000_000  # multiplications, so that a large network is tried on fewer
FIXED = ("hidden", "filters", "filter_size", "pooling", "padding", "activation", "output",
         "initial_weights", "image_size")  # fmt: skip


def chosen_settings(preset: str | None, given: dict[str, object], start: Model | None) -> Settings:
    """`given` over the preset or, with none named, over the settings that `start` was trained with."""
    values = checked_values(given)
    base = PRESETS[preset].settings if preset else own_settings(start) if start else CLASSIC
    if start is None:
        return replace(base, **values)
    base = settings_for(start.network, base)
    for name in FIXED:
        if name in values and values[name] != getattr(base, name) and name != "initial_weights":
            shape = start.network.shape
            raise SettingError(name, f"cannot be changed in an existing network ({shape})")
    return replace(base, **values)


def own_settings(model: Model) -> Settings:
    """For a network with none, its learning rate has still to be found, by `safe_rate`."""
    return settings_for(model.network, _own_or_usual(model))


def own_cost(model: Model) -> str:
    """The one that it was trained with or, if that is not known, the usual one for its outputs."""
    return _own_or_usual(model).cost


def _own_or_usual(model: Model) -> Settings:
    return model.settings or (CROSS_ENTROPY if model.network.output == "softmax" else CLASSIC)


def needs_rate(model: Model, given: dict[str, object]) -> bool:
    """A rate that suits one optimiser and cost can wreck a network under another."""
    own = model.settings
    changed = any(
        given[name] != getattr(own, name, None) for name in {"optimiser", "cost"} & {*given}
    )
    return "learning_rate" not in given and (own is None or changed)


def safe_rate(
    network: Network, settings: Settings, data: DataSet, report: Report = silent
) -> float:
    """The rate that leaves the lowest validation cost after a short trial, on a copy."""
    count = min(max(TRIAL_WORK // network.work, 100), TRIAL_DIGITS)
    some = data.train.sample(count).at_side(network.side)
    costs = {}
    for number, rate in enumerate(RATES):
        trial = replace(settings, learning_rate=rate, epochs=1, schedule="constant", dropout=0.0)
        learner = Learner(network, trial, len(data.train))
        for _ in learner.epoch(some, 1):
            report(number / len(RATES))
        cost = score(learner.network, data.validation.sample(count), settings.cost).cost
        costs[rate] = cost if isfinite(cost) else inf
    return min(reversed(RATES), key=costs.__getitem__)

"""The few names that a script or notebook needs. docs/python.md shows them at work."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnapp.errors import UserError
from nnapp.experiments import evaluating
from nnapp.experiments.data import training_data
from nnapp.experiments.evaluating import Tally
from nnapp.handwriting import reading
from nnapp.handwriting.reading import Reading, Writing
from nnapp.storage.datasets.loading import Sample
from nnapp.storage.networks import formats
from nnapp.storage.networks.formats import load_model as load
from nnapp.storage.networks.model import BestEpoch, Model
from nnapp.training import trainer
from nnapp.training.presets import PRESETS
from nnapp.training.trainer import EpochMetrics

__all__ = ["UserError", "evaluate", "load", "read_picture", "read_strokes", "save", "train"]


def save(model: Model, path: str | Path) -> None:
    formats.save_model(model, Path(path))


def read_picture(model: Model, path: str | Path) -> Reading:
    return reading.read(model.network, evaluating.writing_of(Sample(str(path), Path(path))))


def read_strokes(model: Model, strokes: list[ArrayLike]) -> Reading:
    """Each stroke is a list of (x, y), with y growing downward."""
    return reading.read(model.network, Writing.of_strokes([np.array(s, float) for s in strokes]))


def evaluate(model: Model, data: str | Path | None = None) -> Tally:
    return evaluating.evaluate(model.network, Path(data) if data else None)


def train(
    preset: str = "classic",
    data: str | Path | None = None,
    each_epoch: Callable[[EpochMetrics], object] | None = None,
    **settings: Any,
) -> Model:
    """Train a new network. `settings` override the preset, by their names in `Settings`."""
    if preset not in PRESETS:
        raise UserError(f"The preset must be one of {', '.join(PRESETS)}")
    chosen = replace(PRESETS[preset].settings, **settings)
    kept = BestEpoch(chosen)
    for event in trainer.train(chosen, training_data(Path(data) if data else None, chosen.seed)):
        if isinstance(event, trainer.Epoch):
            kept.add(event)
            if each_epoch and event.metrics.epoch:
                each_epoch(event.metrics)
    return kept.model()

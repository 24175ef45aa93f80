"""The few names that a script or notebook needs. docs/python.md shows them at work."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from nnapp.errors import UserError
from nnapp.experiments import evaluating
from nnapp.experiments.evaluating import Tally
from nnapp.experiments.opening import writing_of
from nnapp.experiments.training import Training
from nnapp.handwriting import reading
from nnapp.handwriting.reading import Reading, Writing
from nnapp.storage.datasets.drawings import checked_strokes
from nnapp.storage.datasets.samples import pages_in
from nnapp.storage.networks import formats
from nnapp.storage.networks.formats import open_model
from nnapp.storage.networks.model import Model
from nnapp.training.presets import PRESETS
from nnapp.training.trainer import EpochMetrics

__all__ = ["UserError", "evaluate", "load", "read_picture", "read_strokes", "save", "train"]

Source = Model | str | Path  # a model, or what `load` takes
_log = logging.getLogger("nnapp")


def load(source: str | Path = "handwriting", **overruled: str) -> Model:
    """What a foreign file does not state is found by trial, unless it is `overruled`."""
    model, verdict = open_model(source, **overruled)
    _tell([verdict])
    return model


def save(model: Source, path: str | Path) -> None:
    formats.save_model(_opened(model), Path(path))


def read_picture(model: Source, path: str | Path) -> Reading:
    """The pages of a file that has several follow one another, as lines do."""
    network = _opened(model).network
    pages = [reading.read(network, writing_of(page)) for page in pages_in(Path(path))]
    text = "\n".join(page.text for page in pages if page.text)
    return Reading(tuple(c for page in pages for c in page.characters), text or None)


def read_strokes(model: Source, strokes: Iterable[ArrayLike]) -> Reading:
    """Each stroke is a list of (x, y), with y growing downward."""
    network = _opened(model).network
    try:
        return reading.read(
            network, Writing.of_strokes(checked_strokes(strokes), formats.splitter())
        )
    except UserError as error:
        raise UserError(f"The drawing {error}") from error


def evaluate(model: Source, data: str | Path | None = None, *, as_stored: bool = False) -> Tally:
    tally = evaluating.evaluate(_opened(model), Path(data) if data else None, as_stored)
    _tell(tally.notes)
    return tally


def train(
    preset: str | None = None,
    data: str | Path | None = None,
    each_epoch: Callable[[EpochMetrics], object] | None = None,
    *,
    model: Source | None = None,
    as_stored: bool = False,
    **settings: Any,
) -> Model:
    """Train a new network, or a copy of `model` further. `settings` override the preset's."""
    if preset not in (None, *PRESETS):
        raise UserError(f"The preset must be one of {', '.join(PRESETS)}")
    start = _opened(model) if model else None
    training = Training(preset, settings, Path(data) if data else None, start, as_stored)
    _tell(training.notes)
    for event in training:
        if each_epoch and isinstance(event, EpochMetrics) and event.epoch:
            each_epoch(event)
    _tell([training.diagnosis()])
    return training.model()


def _opened(model: Source) -> Model:
    return model if isinstance(model, Model) else load(model)


def _tell(notes: Iterable[str]) -> None:
    for note in filter(None, notes):
        _log.warning(note)

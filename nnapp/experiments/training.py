"""Training a network from start to finish, as the command line and scripts do."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from nnapp.experiments.continuing import chosen_settings, needs_rate, safe_rate
from nnapp.experiments.data import training_data
from nnapp.experiments.diagnoses import diagnosis
from nnapp.progress import Report, silent
from nnapp.storage.networks.model import Model
from nnapp.storage.networks.recipe import Origin, Recipe, Stage
from nnapp.storage.resources import BUILT_IN_NETWORKS
from nnapp.training.settings import format_setting
from nnapp.training.trainer import Epoch, EpochMetrics, Progress, best, train


class Training:
    """Iterate over it to train. At any point, `model` gives the network that it would end with."""

    def __init__(
        self,
        preset: str | None,
        given: dict[str, object],
        path: Path | None,
        start: Model | None = None,
        as_stored: bool = False,
        report: Report = silent,
    ) -> None:
        """The settings are those `given`, over the preset's or else over `start`'s own."""
        settings = chosen_settings(preset, given, start)
        self._start = start.network if start else None
        self._path = str(path) if path else None
        self._origin = _origin(start) if start else None
        self._data = training_data(path, settings, start, as_stored, report)
        self.notes = self._data.notes
        if start and not preset and needs_rate(start, given):
            rate = safe_rate(start.network, settings, self._data, report)
            settings = replace(settings, learning_rate=rate)
            self.notes += (
                f"A short trial on {start.name} chose the learning rate {format_setting(rate)}.",
            )
        self.settings = settings
        self.curve: list[EpochMetrics] = []
        self._best: Epoch
        self._last: Epoch

    def __iter__(self) -> Iterator[Progress | EpochMetrics]:
        for event in train(self.settings, self._data, self._start):
            if isinstance(event, Epoch):
                if not self.curve or best([self._best.metrics, event.metrics]) is event.metrics:
                    self._best = event
                self._last = event
                self.curve.append(event.metrics)
                yield event.metrics
            else:
                yield event

    def model(self) -> Model:
        """The last epoch's network or, with early stopping, the best by validation."""
        chosen = self._best if self.settings.early_stopping else self._last
        curve = tuple(self.curve[: chosen.metrics.epoch + 1])
        recipe = Recipe((Stage(self.settings),), self._origin, self._path)
        return Model("trained", chosen.network, self.settings, curve, self._data.record, recipe)

    def diagnosis(self) -> str:
        return diagnosis(self.settings, self.curve, self._last.train_size, self._last.validation)


def _origin(start: Model) -> Origin:
    is_built_in = start.name in BUILT_IN_NETWORKS
    return Origin(start.name, start.name if is_built_in else f"{start.name}.npz")

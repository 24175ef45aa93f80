"""What one epoch of a run gets right and wrong, on the digits that were held out from it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from nnapp.experiments.recording import data_of
from nnapp.progress import Report
from nnapp.storage.networks.model import Model
from nnapp.storage.user.runs import Run
from nnapp.training.distortion import distorted
from nnapp.training.examples import Examples
from nnapp.training.holdout import DataSet
from nnapp.training.scoring import Score, score

SAMPLE = 100


@dataclass(frozen=True)
class Results:
    title: str
    score: Score  # of `data.test`
    sample: Examples  # of the training digits, as the network got them
    data: DataSet
    data_key: object  # while this stays the same, so does `data`
    change: str  # what has happened to the data since the run, if anything


def results_of(run: Run, model: Model, last: Results | None, report: Report) -> Results:
    """`last` is an earlier result, whose data is used again if it would be the same."""
    record, path = model.record, Path(run.data or "")
    version = path.stat().st_mtime_ns if run.data and path.is_file() else None
    key = (run.id, version, record and record.digest) if version else object()
    data = last.data if last and last.data_key == key else data_of(run, run.settings, model, report)
    rng, network = np.random.default_rng(len(model.curve)), model.network
    train = data.train[: model.settings.train_size or None] if model.settings else data.train
    sample = train[rng.permutation(len(train))[:SAMPLE]].at_side(network.side)
    if model.settings and model.settings.distortion:
        sample = distorted(sample, model.settings.distortion, rng)
    changed = record is not None and record.digest != data.record.digest
    change = f"{path.name} has changed since this run. It learnt none of these." * changed
    return Results(model.name, score(network, data.test, report=report), sample, data, key, change)

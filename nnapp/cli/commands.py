"""What each command does and prints. Results go to standard output, the rest to standard error."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from nnapp.errors import UserError
from nnapp.experiments import evaluating
from nnapp.experiments.data import training_data
from nnapp.experiments.mismatch import open_model
from nnapp.network.network import Network
from nnapp.storage.networks.formats import caveat, check_destination, save_model
from nnapp.storage.networks.model import BestEpoch, Model
from nnapp.training import trainer
from nnapp.training.presets import PRESETS
from nnapp.training.settings import SPECS, SettingError, Settings

if TYPE_CHECKING:
    from tqdm import tqdm


def predict(arguments: Namespace) -> int:
    """A file that cannot be read is reported, and the others are still read."""
    network, status = _opened(arguments.model).network, 0
    for path in arguments.files:
        try:
            for source, reading in evaluating.predict(network, path):
                if arguments.json:
                    digits = [
                        {"digit": c.digit, "outputs": [round(a, 6) for a in c.outputs.tolist()]}
                        for c in reading.characters
                    ]
                    print(json.dumps({"source": source, "text": reading.text, "digits": digits}))
                else:
                    text = reading.text or "not a digit"
                    print(f"{source}:\n{text}" if "\n" in text else f"{source}: {text}")
        except UserError as error:
            _tell(f"nnapp: {error}")
            status = 1
    return status


def evaluate(arguments: Namespace) -> int:
    network = _opened(arguments.model).network
    with _bar(1) as bar:
        tally = evaluating.evaluate(network, arguments.data, lambda done: bar.update(done - bar.n))
    figures = {"count": tally.count, "correct": tally.correct, "accuracy": tally.accuracy}
    print(json.dumps(figures) if arguments.json else tally)
    if tally.remark:
        _tell(tally.remark)
    return 0


def convert(arguments: Namespace) -> int:
    _save(_opened(arguments.source), arguments.out)
    return 0


def train(arguments: Namespace) -> int:
    start = _opened(arguments.model).network if arguments.model else None
    settings, out = _settings(arguments, start), arguments.out
    if out:
        check_destination(out, start or trainer.new_network(settings))
    with _bar(1) as bar:
        data = training_data(arguments.data, settings.seed, lambda done: bar.update(done - bar.n))
    if data.note:
        _tell(data.note)
    kept = BestEpoch(settings)
    try:
        with _bar(arguments.stop_after or settings.epochs) as bar:
            for event in trainer.train(settings, data, start):
                if isinstance(event, trainer.Progress):
                    bar.update(event.epochs_done - bar.n)
                    continue
                kept.add(event)
                if event.metrics.epoch:
                    bar.write(_epoch_line(event.metrics, arguments.json))
                    sys.stdout.flush()
                if event.metrics.epoch == arguments.stop_after:
                    break
    except KeyboardInterrupt:
        if out and len(kept.curve) > 1:  # an unfinished run never replaces an earlier file
            unfinished = out.with_stem(f"{out.stem}-epoch-{len(kept.curve) - 1}")
            _save(kept.model(), unfinished if out.exists() else out)
        raise
    if out:
        _save(kept.model(), out)
    return 0


def _settings(arguments: Namespace, start: Network | None) -> Settings:
    given = {name: value for name in SPECS if (value := getattr(arguments, name)) is not None}
    if "hidden" in given:
        given["hidden"] = sum(given["hidden"], ())
    settings = replace(PRESETS[arguments.preset].settings, **given)
    if start is None:
        return settings
    fitted = trainer.settings_for(start, settings)
    for name in set(given) & set(fitted.differences(settings)):
        raise SettingError(name, f"cannot be changed in an existing network ({start.shape})")
    return fitted


def _epoch_line(figures: trainer.EpochMetrics, as_json: bool) -> str:
    if as_json:
        return json.dumps(asdict(figures))
    return (
        f"epoch {figures.epoch:>3}  cost {figures.train_cost:.4f}  "
        f"validation {figures.validation_accuracy:.2%}  test {figures.test_accuracy:.2%}  "
        f"{figures.elapsed:.1f} s"
    )


def _opened(source: str) -> Model:
    model, verdict = open_model(source)
    if verdict:
        _tell(verdict)
    return model


def _save(model: Model, path: Path) -> None:
    save_model(model, path)
    _tell(f"Saved {path}. {caveat(model.network, path)}".strip())


def _bar(total: int) -> "tqdm[NoReturn]":
    from tqdm import tqdm  # predict has no use for it, and every hundredth of a second shows

    layout = "{percentage:3.0f}% |{bar}| {remaining} left"
    return tqdm(total=total + 1e-9, bar_format=layout, leave=False, disable=None)


def _tell(message: str) -> None:
    print(message, file=sys.stderr)

"""What each command does and prints. Results go to standard output, the rest to standard error."""

import json
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from nnapp.cli.signals import handle_stop_signals
from nnapp.cli.streams import result, tell
from nnapp.errors import UserError
from nnapp.experiments import evaluating
from nnapp.experiments.continuing import chosen_settings, own_cost
from nnapp.experiments.training import Training
from nnapp.handwriting.reading import Reading
from nnapp.network.network import Network
from nnapp.progress import Report
from nnapp.storage.files import unused_path
from nnapp.storage.networks.foreign.choices import QUESTIONS
from nnapp.storage.networks.formats import caveat, check_destination, open_model, save_model
from nnapp.storage.networks.model import Model
from nnapp.training.building import new_network
from nnapp.training.classes import refusal
from nnapp.training.settings import SPECS, SettingError
from nnapp.training.trainer import DivergedError, EpochMetrics

if TYPE_CHECKING:
    from tqdm import tqdm


def predict(arguments: Namespace) -> int:
    """What cannot be read is reported, and the rest is still read."""
    model, status = _opened(arguments.model, arguments), 0
    for path in chain(*arguments.files):
        for item in evaluating.predict(model, path, arguments.as_stored, tell):
            if isinstance(item, UserError):
                tell(f"nnapp: {item}")
                status = 1
            else:
                result(_reading_line(*item, model.network, arguments.json))
    return status


def evaluate(arguments: Namespace) -> int:
    model = _opened(arguments.model, arguments)
    with _progress() as report:
        tally = evaluating.evaluate(model, arguments.data, arguments.as_stored, report)
    figures = {"count": tally.count, "correct": tally.correct, "accuracy": tally.accuracy}
    cost = "" if tally.cost is None else f", {own_cost(model)} cost {tally.cost:.4f}"
    finite_cost = tally.cost if isfinite(tally.cost or 0) else None  # JSON has no infinity
    result(json.dumps(figures | {"cost": finite_cost}) if arguments.json else f"{tally}{cost}")
    tell("\n".join(tally.notes))
    return 0


def convert(arguments: Namespace) -> int:
    _save(_opened(arguments.source, arguments), arguments.out)
    return 0


def train(arguments: Namespace) -> int:
    start, out = _start(arguments), arguments.out
    given = {name: value for name in SPECS if (value := getattr(arguments, name)) is not None}
    given |= {name: sum(value, ()) for name, value in given.items() if isinstance(value, list)}
    if start and start.guesses:  # they said what the network is, and are no change to it
        given = {
            name: value for name, value in given.items() if name not in start.guesses.overruled
        }
    if out:
        planned = chosen_settings(arguments.preset, given, start)
        check_destination(out, start.network if start else new_network(planned))
    with _progress() as report:
        training = Training(
            arguments.preset, given, arguments.data, start, arguments.as_stored, report
        )
    tell("\n".join(training.notes))
    try:
        _follow(training, arguments.stop_after, arguments.json)
    except BaseException as error:  # a signal, or nowhere left to print
        handle_stop_signals(signal.SIG_IGN)
        if out and len(training.curve) > 1 and not isinstance(error, DivergedError):
            # An unfinished run never replaces an earlier file.
            beside = unused_path(out.with_stem(f"{out.stem}-epoch-{len(training.curve) - 1}"))
            _save(training.model(), beside if out.exists() else out)
        raise
    handle_stop_signals(signal.SIG_IGN)
    if out:
        _save(training.model(), out)
    tell(training.diagnosis())
    return 0


def _follow(training: Training, stop_after: int | None, as_json: bool) -> None:
    with _bar(stop_after or training.settings.epochs) as bar:
        for event in training:
            if not isinstance(event, EpochMetrics):
                bar.update(event.epochs_done - bar.n)
                continue
            if event.epoch:
                bar.clear()
                result(_epoch_line(event, as_json))
            if event.epoch == stop_after:
                break


def _reading_line(source: str, reading: Reading, network: Network, as_json: bool) -> str:
    if as_json:
        digits = [
            {"digit": c.digit, "outputs": [round(a, 6) for a in c.outputs.tolist()]}
            for c in reading.characters
            if not c.sign
        ]
        return json.dumps({"source": source, "text": reading.text, "digits": digits})
    text = reading.text or refusal(network)
    return f"{source}:\n{text}" if "\n" in text else f"{source}: {text}"


def _epoch_line(metrics: EpochMetrics, as_json: bool) -> str:
    if as_json:
        return json.dumps(vars(metrics))
    return (
        f"epoch {metrics.epoch:>3}  cost {metrics.train_cost:.4f}  "
        f"validation {metrics.validation_accuracy:.2%}  test {metrics.test_accuracy:.2%}  "
        f"{metrics.elapsed:.1f} s"
    )


def _opened(source: str, arguments: Namespace) -> Model:
    overruled = {name: answer for name in QUESTIONS if (answer := getattr(arguments, name))}
    model, verdict = open_model(source, **overruled)
    tell(verdict)
    return model


def _start(arguments: Namespace) -> Model | None:
    """Here --activation and the like are settings, unless a foreign file leaves them open."""
    given = {name: answer for name in QUESTIONS if (answer := getattr(arguments, name))}
    if not arguments.model:
        if unused := given.keys() - SPECS.keys():
            raise SettingError(min(unused), "describes a network from a file, so it needs --model")
        return None
    model, verdict = open_model(arguments.model)
    left_open = model.guesses.answers if model.guesses else {}
    if overruled := {n: answer for n, answer in given.items() if n in left_open or n not in SPECS}:
        model, verdict = open_model(arguments.model, **overruled)
    tell(verdict)
    return model


def _save(model: Model, path: Path) -> None:
    save_model(model, path)
    tell(f"Saved {path}. {caveat(model.network, path)}".strip())


@contextmanager
def _progress() -> Iterator[Report]:
    with _bar(1) as bar:
        yield lambda done: bar.update(done - bar.n)


def _bar(total: int) -> "tqdm[NoReturn]":
    from tqdm import tqdm  # predict has no use for it, and every hundredth of a second shows

    layout = "{percentage:3.0f}% |{bar}| {remaining} left"
    on_screen = sys.stderr is not None and sys.stderr.isatty()
    return tqdm(total=total + 1e-9, bar_format=layout, leave=False, disable=not on_screen)

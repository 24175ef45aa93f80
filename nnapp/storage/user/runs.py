"""Stored runs. Each has a folder with its description, its metrics and its checkpoints."""

import json
import shutil
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from nnapp.errors import UserError
from nnapp.network.network import Network
from nnapp.progress import Report, silent
from nnapp.storage import limits
from nnapp.storage.files import (
    FileError,
    check_version,
    make_folder,
    patiently,
    read_text,
    reading,
    write_text,
    writing,
)
from nnapp.storage.networks import native
from nnapp.storage.networks.formats import load_model
from nnapp.storage.networks.model import Model, metrics_from, record_from, stored_record
from nnapp.storage.networks.recipe import Origin, Recipe, Stage
from nnapp.storage.resources import MNIST_TRAIN_SIZE
from nnapp.storage.user.home import home, new_name
from nnapp.training.holdout import DataRecord
from nnapp.training.settings import SPECS, Settings
from nnapp.training.trainer import EpochMetrics

VERSION = 2
KEEP_DELETED_SECONDS = 24 * 3600


@dataclass(frozen=True, eq=False)
class Moment:
    """A look at a run between two epochs."""

    epochs: float
    seen: int  # examples
    accuracy: float  # on a fixed sample
    network: Network | None = None  # never stored


@dataclass(eq=False)
class Run:
    """Its tuples and dictionary are replaced and never changed, so a shallow copy is a snapshot."""

    stages: tuple[Stage, ...]
    data: str | None = None  # a path, or None for MNIST
    as_stored: bool = False  # whether the data is left in its own conventions
    origin: Origin | None = None  # None for a new network
    name: str = ""  # given by the user
    varies: str = ""  # the setting that its sweep varied, if it was one of several
    colour: int = 0
    visible: bool = True
    outcome: str | None = ""  # what went wrong with it, if anything; None if that was never asked
    deleted_at: float | None = None
    id: str = field(default_factory=new_name)
    curve: tuple[EpochMetrics, ...] = ()  # one for each epoch, from 0
    early: tuple[Moment, ...] = ()  # within the first epoch
    latest: Moment | None = None  # within a later epoch that is under way
    tested: int = 0  # how many examples its scores are on, if that is known
    of_digits: bool = True
    checkpoints: tuple[int, ...] = ()
    in_memory: dict[int, Network] = field(default_factory=dict)  # of those, any not read from disk
    record_in_memory: DataRecord | None = None

    @property
    def settings(self) -> Settings:
        return self.stages[-1].settings

    @property
    def judged_on(self) -> str:
        """A sweep chooses a setting, so it goes by validation and leaves the test a test."""
        return "validation" if self.varies else "test"

    def accuracy(self, epoch: int = -1) -> float:
        return float(getattr(self.curve[epoch], f"{self.judged_on}_accuracy"))

    @property
    def stops(self) -> dict[float, int | Moment]:
        """The epochs and moments whose networks are at hand, by their distance in epochs."""
        moments = {
            m.epochs: m for m in (*self.early, self.latest) if m and m.network and self.checkpoints
        }
        return dict(sorted((moments | {epoch: epoch for epoch in self.checkpoints}).items()))

    @property
    def folder(self) -> Path:
        return home("runs", self.id)

    def snapshot(self) -> "Run":
        return replace(self)

    def forget_early_networks(self) -> None:
        self.early = tuple(replace(moment, network=None) for moment in self.early)

    def checkpoint_path(self, epoch: int) -> Path:
        return self.folder / f"epoch-{epoch}.npz"

    def network(self, epoch: int) -> Network:
        return self.in_memory.get(epoch) or load_model(self.checkpoint_path(epoch)).network

    def record(self) -> DataRecord | None:
        path = self.folder / "data.json"
        if self.record_in_memory or not path.exists():
            fallback = None if self.data else DataRecord(mnist_learnt=MNIST_TRAIN_SIZE)
            return self.record_in_memory or fallback
        with reading(path, "a record of a run's data", limits.NETWORK_FILE_BYTES):
            return record_from(json.loads(read_text(path)))

    def stage_of(self, epoch: int) -> Stage:
        return next((s for s in reversed(self.stages) if s.after_epoch < epoch), self.stages[0])

    def model(self, epoch: int, name: str = "") -> Model:
        stage = self.stage_of(epoch)
        curve = self.curve[: epoch + 1]
        stages = self.stages[: self.stages.index(stage) + 1]
        recipe = Recipe(stages, self.origin, self.data)
        return Model(name, self.network(epoch), stage.settings, curve, self.record(), recipe)

    @classmethod
    def of_model(cls, model: Model, path: Path) -> "Run | None":
        """The run that a network's file tells of, if any. Its data is looked for beside the file."""
        last, record = len(model.curve) - 1, model.record
        if not model.settings or last < 1 or [m.epoch for m in model.curve] != [*range(last + 1)]:
            return None
        unknown_data = "its data set" if record and record.digest else None
        recipe = model.recipe or Recipe((Stage(model.settings),), data=unknown_data)
        data = recipe.data and str(path.parent / Path(recipe.data).name)
        return cls(
            recipe.stages, data, model.learnt_as_stored, recipe.origin, path.stem, outcome=None,
            curve=model.curve, of_digits=model.network.for_digits, checkpoints=(last,),
            in_memory={last: model.network}, record_in_memory=record,
        )  # fmt: skip


_DESCRIPTION = {"data": str, "as_stored": bool, "name": str, "colour": int, "varies": str,
                "outcome": str, "deleted_at": float, "tested": int, "of_digits": bool}  # fmt: skip


def save_description(run: Run) -> None:
    write_text(make_folder(run.folder) / "run.json", _description(run))


def save_hidden(ids: list[str]) -> None:
    """One list for all runs, so that showing 500 of them is one write."""
    text = json.dumps({"version": VERSION, "hidden": ids})
    write_text(make_folder(home("runs")) / "hidden.json", text)


class ProgressWriter:
    """Brings a growing run's folder up to date, in an order that a crash cannot spoil."""

    def __init__(self) -> None:
        self._description = ""
        self._record: DataRecord | None = None
        self._lines = 0  # known to be whole in the file

    def save(self, run: Run) -> None:
        folder = make_folder(run.folder)
        if run.record_in_memory and run.record_in_memory is not self._record:
            write_text(folder / "data.json", json.dumps(stored_record(run.record_in_memory)))
            self._record = run.record_in_memory
        if (description := _description(run)) != self._description:
            save_description(run)
            self._description = description
        stored = _stored_epochs(run)
        for epoch, network in run.in_memory.items():
            if epoch not in stored or epoch >= max(self._lines, run.stages[-1].after_epoch + 1):
                with writing(run.checkpoint_path(epoch)) as file:
                    native.write(Model("", network), file)
        self._save_curve(run)
        for epoch in stored - set(run.checkpoints):
            with suppress(OSError):
                run.checkpoint_path(epoch).unlink()

    def _save_curve(self, run: Run) -> None:
        """A line counts once its line end is written, so a crash can only lose the one under way."""
        path, whole, self._lines = run.folder / "epochs.jsonl", self._lines, 0
        text = "".join(json.dumps(vars(metrics)) + "\n" for metrics in run.curve[whole:])
        if whole:
            try:
                with patiently(lambda: path.open("a", encoding="utf-8")) as file:
                    file.write(text)
            except OSError as error:
                raise FileError(path, f"could not be saved: {error.strerror}") from error
        else:
            write_text(path, text)
        self._lines = len(run.curve)


def load_all(report: Report = silent) -> tuple[list[Run], list[str]]:
    """The runs, oldest first, and a line about each that would not open."""
    runs, problems = [], []
    for path in sorted(home("runs").glob("*/run.json")):
        report(0)
        try:
            run = _load(path)
        except UserError as error:
            problems.append(str(error))
            continue
        if run.deleted_at is None and run.checkpoints:
            runs.append(run)
        elif run.deleted_at is not None and time.time() - run.deleted_at > KEEP_DELETED_SECONDS:
            shutil.rmtree(run.folder, ignore_errors=True)
    try:
        _hide(runs)
    except UserError as error:
        problems.append(str(error))
    return runs, problems


def _description(run: Run) -> str:
    stored = {"version": VERSION, "stages": [asdict(stage) for stage in run.stages]}
    stored |= {"origin": run.origin and asdict(run.origin)}
    stored |= {"early": [(moment.epochs, moment.seen, moment.accuracy) for moment in run.early]}
    return json.dumps(stored | {name: getattr(run, name) for name in _DESCRIPTION}, indent=1)


def _hide(runs: list[Run]) -> None:
    path = home("runs", "hidden.json")
    if path.exists():
        with reading(path, "a list of hidden runs", limits.NETWORK_FILE_BYTES):
            hidden = set(json.loads(read_text(path))["hidden"])
        for run in runs:
            run.visible = run.id not in hidden


def _stored_epochs(run: Run) -> set[int]:
    numbers = (file.stem.removeprefix("epoch-") for file in run.folder.glob("epoch-*.npz"))
    return {int(number) for number in numbers if number.isdecimal()}


def _load(path: Path) -> Run:
    with reading(path, "a stored run", limits.NETWORK_FILE_BYTES):
        stored = json.loads(read_text(path))
        check_version(stored["version"], VERSION)
        if stored["version"] == 1:
            stored = _from_version_1(stored, path.parent)
        recipe = Recipe.of(stored)
        if stored.get("varies", "") not in ("", *SPECS):
            raise ValueError("it varies an unknown setting")
        given = {n: None if stored[n] is None else kind(stored[n])
                 for n, kind in _DESCRIPTION.items() if n in stored}  # fmt: skip
        run = Run(recipe.stages, origin=recipe.origin, id=path.parent.name, **given)  # type: ignore[arg-type]
        run.visible = bool(stored.get("visible", True))
        run.early = tuple(Moment(float(e), int(n), float(a)) for e, n, a in stored.get("early", ()))
    log = path.with_name("epochs.jsonl")
    if run.deleted_at is None and log.exists() and log.stat().st_size:
        with reading(log, "a run's figures", limits.NETWORK_FILE_BYTES):
            *lines, _unfinished = read_text(log).split("\n")
            run.curve = tuple(metrics_from(json.loads(line)) for line in lines)
            if [metrics.epoch for metrics in run.curve] != [*range(len(lines))]:
                raise ValueError("its epochs are out of order")
        run.checkpoints = tuple(sorted(n for n in _stored_epochs(run) if n < len(lines)))
    return run


def _from_version_1(stored: dict[str, Any], folder: Path) -> dict[str, Any]:
    """It trained on data as stored, and kept no diagnosis. Its start may have left the disk."""
    origin, start = None, stored.get("start")
    if start and Path(start).name == "epoch-0.npz":
        origin = {"name": "an earlier run", "source": str(folder / "epoch-0.npz"), "steps": []}
    elif start:
        origin = {"name": Path(start).name, "source": start, "steps": []}
    outcome = stored.get("outcome") or None
    return stored | {"origin": origin, "as_stored": bool(stored.get("data")), "outcome": outcome}

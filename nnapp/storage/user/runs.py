"""Stored runs. Each has a folder with its description, its figures and its checkpoints."""

import json
import shutil
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from nnapp.errors import UserError
from nnapp.network.network import Network
from nnapp.storage import limits
from nnapp.storage.files import (
    FileError,
    check_version,
    make_folder,
    read_text,
    reading,
    write_text,
)
from nnapp.storage.networks.formats import load_model, save_model
from nnapp.storage.networks.model import Model, metrics_from
from nnapp.storage.user.home import home, new_name
from nnapp.training.settings import SPECS, Settings
from nnapp.training.trainer import EpochMetrics

VERSION = 1
KEEP_DELETED_SECONDS = 24 * 3600  # another window may still be using a deleted run


@dataclass(frozen=True)
class Stage:
    """One press of Start, or of Train more."""

    settings: Settings
    after_epoch: int = 0


@dataclass(eq=False)
class Run:
    stages: list[Stage]
    data: str | None = None  # a path, or None for MNIST
    start: str | None = None  # the network that it began from, if not a new one
    name: str = ""  # given by the user
    varies: str = ""  # the setting that its sweep varied, if it was one of several
    colour: int = 0
    visible: bool = True
    outcome: str = ""  # why it ended early, if it did
    deleted_at: float | None = None
    id: str = field(default_factory=new_name)
    curve: list[EpochMetrics] = field(default_factory=list)  # one for each epoch, from 0
    checkpoints: list[int] = field(default_factory=list)
    in_memory: dict[int, Network] = field(default_factory=dict)  # of those, any not read from disk

    @property
    def settings(self) -> Settings:
        return self.stages[-1].settings

    @property
    def folder(self) -> Path:
        return home("runs", self.id)

    def checkpoint_path(self, epoch: int) -> Path:
        return self.folder / f"epoch-{epoch}.npz"

    def network(self, epoch: int) -> Network:
        return self.in_memory.get(epoch) or load_model(self.checkpoint_path(epoch)).network


_DESCRIPTION = {"data": str, "start": str, "name": str, "colour": int, "visible": bool,
                "varies": str, "outcome": str, "deleted_at": float}  # fmt: skip


def save_description(run: Run) -> None:
    record = {"version": VERSION, "stages": [asdict(stage) for stage in run.stages]}
    record |= {name: getattr(run, name) for name in _DESCRIPTION}
    write_text(make_folder(run.folder) / "run.json", json.dumps(record, indent=1))


def save_checkpoint(run: Run, epoch: int, network: Network) -> None:
    save_model(Model("", network), run.checkpoint_path(epoch))


def append_figures(run: Run, figures: list[EpochMetrics]) -> None:
    """A line counts once its line end is written, so a crash can only lose the one under way."""
    path = run.folder / "epochs.jsonl"
    try:
        with path.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(vars(epoch)) + "\n" for epoch in figures)
    except OSError as error:
        raise FileError(path, f"could not be saved: {error.strerror}") from error


def load_all() -> tuple[list[Run], list[str]]:
    """The runs, oldest first, and a line about each that would not open."""
    runs, problems = [], []
    for path in sorted(home("runs").glob("*/run.json")):
        try:
            run = _load(path)
        except UserError as error:
            problems.append(str(error))
            continue
        if run.deleted_at is None and run.checkpoints:
            runs.append(run)
        elif run.deleted_at is not None and time.time() - run.deleted_at > KEEP_DELETED_SECONDS:
            shutil.rmtree(run.folder, ignore_errors=True)
    return runs, problems


def _load(path: Path) -> Run:
    with reading(path, "a stored run", limits.NETWORK_FILE_BYTES):
        record = json.loads(read_text(path))
        check_version(record["version"], VERSION)
        first, *later = (Stage(Settings(**s["settings"]), int(s["after_epoch"]))
                         for s in record["stages"])  # fmt: skip
        if record.get("varies", "") not in ("", *SPECS):
            raise ValueError("it varies an unknown setting")
        given = {
            n: kind(record[n]) for n, kind in _DESCRIPTION.items() if record.get(n) is not None
        }
        run = Run([first, *later], id=path.parent.name, **given)
    log = path.with_name("epochs.jsonl")
    if run.deleted_at is None and log.exists() and log.stat().st_size:
        with reading(log, "a run's figures", limits.NETWORK_FILE_BYTES):
            *lines, _unfinished = read_text(log).split("\n")
            run.curve = [metrics_from(json.loads(line)) for line in lines]
            if [figures.epoch for figures in run.curve] != [*range(len(lines))]:
                raise ValueError("its epochs are out of order")
        files = {file.name for file in run.folder.glob("*.npz")}
        run.checkpoints = [n for n in range(len(lines)) if run.checkpoint_path(n).name in files]
    return run

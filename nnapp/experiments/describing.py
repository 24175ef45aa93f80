"""Putting runs into tables and commands."""

import csv
import io
import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path

from nnapp.storage.networks.recipe import Origin
from nnapp.storage.user.runs import Run
from nnapp.training.presets import CLASSIC
from nnapp.training.settings import SPECS, flag, format_setting
from nnapp.training.trainer import EpochMetrics


def origin_of(run: Run, epoch: int, name: str) -> Origin:
    """How to make the run's network again, as it was at `epoch`."""
    return Origin(name, run.origin.source if run.origin else None, _steps(run, epoch, False))


def commands(run: Run) -> str:
    """The `nnapp train` lines that repeat a run, and before them any that made its start."""
    lines, model = [], run.origin and run.origin.source
    steps = _steps(run, len(run.curve) - 1, True)
    for number, step in enumerate(steps, 1):
        words = ["nnapp", "train", *step]
        words += ["--preset", "classic", "--model", model] if model else []
        model = "run.npz" if number == len(steps) else f"run-part-{number}.npz"
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        lines.append(join([*words, "--out", model]))
    return "\n".join(lines)


def _steps(run: Run, epoch: int, is_the_end: bool) -> tuple[tuple[str, ...], ...]:
    """The options of one `train` for each stage, up to `epoch`."""
    steps = [*(run.origin.steps if run.origin else ())]
    ends = [min(stage.after_epoch, epoch) for stage in run.stages[1:]] + [epoch]
    for stage, end in zip(run.stages, ends, strict=True):
        settings, done = stage.settings, end - stage.after_epoch
        if done < 1 and stage is not run.stages[0]:
            continue
        if not (is_the_end and end == epoch):  # what follows needs these weights, not the best
            settings = replace(settings, early_stopping=0)
        words = []
        for name in settings.differences(CLASSIC):
            words += [flag(name), *format_setting(getattr(settings, name)).split()]
        words += ["--stop-after", str(done)] if 0 <= done < settings.epochs else []
        words += ["--data", run.data] if run.data else []
        steps.append((*words, *["--as-stored"] * run.as_stored))
    return tuple(steps)


def settings_in_full(run: Run) -> str:
    """The main settings, and every other that is not the classic recipe's."""
    main = ("hidden", "epochs", "batch_size", "learning_rate", "cost", "seed")
    names = dict.fromkeys((*main, *run.settings.differences(CLASSIC)))
    words = [
        f"{SPECS[n].label.lower()} {format_setting(getattr(run.settings, n)) or 'none'}"
        for n in names
    ]
    words += [f"on {Path(run.data).name}"] if run.data else []
    words += [f"from {run.origin.name}"] if run.origin else []
    return ", ".join(words)


def figures_csv(runs: Sequence[Run], titles: dict[str, str]) -> str:
    columns = [field.name for field in fields(EpochMetrics) if field.name != "gradient_sizes"]
    layers = max((len(m.gradient_sizes) for run in runs for m in run.curve[:1]), default=0)
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["run", *columns, *(f"gradient_size_{n + 1}" for n in range(layers)), *SPECS])
    for run in runs:
        title = titles[run.id]
        if title.lstrip().startswith(("=", "+", "-", "@")):  # a spreadsheet would run it
            title = f"'{title}"
        settings = {
            stage: [format_setting(getattr(stage.settings, name)) for name in SPECS]
            for stage in run.stages
        }
        for figures in run.curve:
            row = [title, *(getattr(figures, name) for name in columns), *figures.gradient_sizes]
            row += [""] * (layers - len(figures.gradient_sizes))
            table.writerow(row + settings[run.stage_of(figures.epoch)])
    return text.getvalue()

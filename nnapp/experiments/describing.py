"""Putting runs into words, tables and commands."""

import csv
import io
import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import fields, replace

from nnapp.storage.user.runs import Run
from nnapp.training.presets import CLASSIC, PRESETS
from nnapp.training.settings import SPECS, Settings, flag, format_setting
from nnapp.training.trainer import EpochMetrics


def nearest_preset(settings: Settings) -> str:
    return min(PRESETS, key=lambda name: len(PRESETS[name].settings.differences(settings)))


def names(runs: Sequence[Run]) -> dict[str, str]:
    """A name for each run's id: the user's own, or else what sets it apart from its preset."""
    found: dict[str, str] = {}
    taken: dict[str, int] = {}
    for run in runs:
        name = run.name or _own_name(run)
        taken[name] = taken.get(name, 0) + 1
        found[run.id] = name if taken[name] == 1 else f"{name} ({taken[name]})"
    return found


def _own_name(run: Run) -> str:
    settings = run.stages[0].settings
    preset = nearest_preset(settings)
    differing = settings.differences(PRESETS[preset].settings)
    parts = [phrase(name, settings) for name in differing if name != run.varies]
    parts += [f"on {os.path.basename(run.data)}"] if run.data else []
    parts += [f"from {os.path.basename(run.start)}"] if run.start else []
    if preset != "classic" or not (parts or run.varies):
        parts.insert(0, preset)
    if not run.varies:
        return ", ".join(parts)
    return phrase(run.varies, settings) + (f" ({', '.join(parts)})" if parts else "")


def shortened(name: str, letters: int) -> str:
    """A run's name for where there is little room. A sweep's shared settings go first."""
    name = name if len(name) <= letters else name.partition(" (")[0]
    return name if len(name) <= letters else f"{name[: letters // 2]}…{name[1 - letters // 2 :]}"


def phrase(name: str, settings: Settings) -> str:
    """Such as "learning rate 0.3"."""
    label, value = SPECS[name].label, format_setting(getattr(settings, name))
    if name == "hidden":
        return f"hidden {value.replace(' ', '-')}" if value else "no hidden layer"
    return f"{label if label.isupper() else label.lower()} {value}"


def commands(run: Run) -> str:
    """The `nnapp train` lines that repeat a run, one for each time it was trained."""
    lines, model = [], run.start
    ends = [stage.after_epoch for stage in run.stages[1:]] + [len(run.curve) - 1]
    for number, (stage, end) in enumerate(zip(run.stages, ends, strict=True), 1):
        settings, done = stage.settings, end - stage.after_epoch
        if done < 1 and len(run.stages) > 1:
            continue
        if number < len(run.stages):  # the next stage needs the last weights, not the best
            settings = replace(settings, early_stopping=0)
        words = ["nnapp", "train"]
        for name in settings.differences(CLASSIC):
            words += [flag(name), *format_setting(getattr(settings, name)).split()]
        words += ["--stop-after", str(done)] if 0 < done < settings.epochs else []
        words += ["--data", run.data] if run.data else []
        words += ["--model", model] if model else []
        model = "run.npz" if number == len(run.stages) else f"run-part-{number}.npz"
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        lines.append(join([*words, "--out", model]))
    return "\n".join(lines)


def figures_csv(runs: Sequence[Run], titles: dict[str, str]) -> str:
    columns = [field.name for field in fields(EpochMetrics) if field.name != "gradient_sizes"]
    layers = max((len(run.settings.hidden) + 1 for run in runs), default=0)
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(["run", *columns, *(f"gradient_size_{n + 1}" for n in range(layers))])
    for run in runs:
        title = titles[run.id]
        if title.lstrip().startswith(("=", "+", "-", "@")):  # a spreadsheet would run it
            title = f"'{title}"
        for figures in run.curve:
            row = [title, *(getattr(figures, name) for name in columns), *figures.gradient_sizes]
            table.writerow(row + [""] * (layers - len(figures.gradient_sizes)))
    return text.getvalue()

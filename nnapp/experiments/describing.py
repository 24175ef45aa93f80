"""Putting runs into words, tables and commands."""

import csv
import io
import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import lru_cache

from nnapp.storage.user.runs import Origin, Run
from nnapp.training.presets import CLASSIC, PRESETS
from nnapp.training.settings import SPECS, Settings, flag, format_setting
from nnapp.training.trainer import EpochMetrics


def nearest_preset(settings: Settings) -> str:
    """A preset is named for its layers, so one with other layers is never near."""
    layers = (settings.filters, settings.hidden)
    alike = [n for n, p in PRESETS.items() if (p.settings.filters, p.settings.hidden) == layers]
    candidates = ["classic", *alike]
    return min(candidates, key=lambda name: len(PRESETS[name].settings.differences(settings)))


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
    return _name_for(run.stages[0].settings, run.varies, run.data, run.origin and run.origin.name)


@lru_cache(maxsize=4096)
def _name_for(settings: Settings, varies: str, data: str | None, origin: str | None) -> str:
    # The runs of a sweep over layers go by one preset, so that only their layers differ in name.
    preset = "classic" if varies == "hidden" else nearest_preset(settings)
    differing = settings.differences(PRESETS[preset].settings)
    parts = [phrase(name, settings) for name in differing if name != varies]
    parts += [f"on {os.path.basename(data)}"] if data else []
    parts += [f"from {origin}"] if origin else []
    if preset != "classic" or not (parts or varies):
        parts.insert(0, preset)
    if not varies:
        return ", ".join(parts)
    return phrase(varies, settings) + (f" ({', '.join(parts)})" if parts else "")


def shortened(name: str, letters: int) -> str:
    """A run's name for where there is little room. A sweep's shared settings go first."""
    name = name if len(name) <= letters else name.partition(" (")[0]
    return name if len(name) <= letters else f"{name[: letters // 2]}…{name[1 - letters // 2 :]}"


def phrase(name: str, settings: Settings) -> str:
    """Such as "learning rate 0.3"."""
    label, value = SPECS[name].label, format_setting(getattr(settings, name))
    if name in ("hidden", "filters"):
        none = "no hidden layer" if name == "hidden" else "no filters"
        return f"{name} {value.replace(' ', '-')}" if value else none
    return f"{label if label.isupper() else label.lower()} {value}"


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


def figures_csv(runs: Sequence[Run], titles: dict[str, str]) -> str:
    columns = [field.name for field in fields(EpochMetrics) if field.name != "gradient_sizes"]
    layers = max((len(m.gradient_sizes) for run in runs for m in run.curve[:1]), default=0)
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

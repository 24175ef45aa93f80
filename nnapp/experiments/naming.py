"""What a person would call a run, and would say of it."""

import os
from collections.abc import Sequence
from functools import lru_cache

from nnapp.storage.user.runs import Moment, Run
from nnapp.training.presets import PRESETS
from nnapp.training.settings import SPECS, Settings, format_setting
from nnapp.wording import counted, listed

MOST_PHRASES = 2
_PHRASES = {
    "learning_rate": "rate {}", "batch_size": "batches of {}", "cost": "{} cost", "output": "{} outputs",
    "activation": "{}", "optimiser": "{}", "schedule": "{} schedule", "initial_weights": "{} weights",
    "image_size": "{0}×{0} pixels", "filter_size": "{0}×{0} filters",
}  # fmt: skip
_SPELLINGS = {
    "relu": "ReLU",
    "leaky-relu": "leaky ReLU",
    "adam": "Adam",
    "sgd": "plain SGD",
    "he": "He",
}


def nearest_preset(settings: Settings) -> str:
    """A preset is named for its layers, so one with other layers is never near."""
    layers = (settings.filters, settings.hidden)
    alike = [n for n, p in PRESETS.items() if (p.settings.filters, p.settings.hidden) == layers]
    return min(["classic", *alike], key=lambda n: len(PRESETS[n].settings.differences(settings)))


def names(runs: Sequence[Run]) -> dict[str, str]:
    """A name for each run's id: the user's own, or else what sets it apart from its preset."""
    found: dict[str, str] = {}
    taken: dict[str, int] = {}
    for run in runs:
        origin = run.origin and run.origin.name
        name = run.name or _name_for(run.stages[0].settings, run.varies, run.data, origin)
        taken[name] = taken.get(name, 0) + 1
        found[run.id] = name if taken[name] == 1 else f"{name} ({taken[name]})"
    return found


@lru_cache(maxsize=4096)
def _name_for(settings: Settings, varies: str, data: str | None, origin: str | None) -> str:
    preset = nearest_preset(settings)
    differing = settings.differences(PRESETS[preset].settings)
    telling = [name for name in differing if name not in ("epochs", "seed")] or differing
    parts = [phrase(name, settings) for name in telling]
    name = ", ".join([*[preset] * (preset != "classic" or not parts), *parts][:MOST_PHRASES])
    if varies:
        name = phrase(varies, settings)
    elif origin:
        return f"More of {origin}"
    name += f" on {os.path.basename(data).partition('.')[0]}" if data else ""
    return name[0].upper() + name[1:]


def phrase(name: str, settings: Settings) -> str:
    """Such as "rate 0.3" or "100 and 30 neurons"."""
    value, label = getattr(settings, name), SPECS[name].label
    if name in ("hidden", "filters"):
        noun, none = ("neuron", "no hidden layer") if name == "hidden" else ("filter", "no filters")
        if len(value) > 2 and len(set(value)) == 1:
            return f"{len(value)} layers of {value[0]}"
        return listed([*map(str, value[:-1]), counted(value[-1], noun)]) if value else none
    if name in ("epochs", "train_size"):
        return (
            counted(value, "epoch" if name == "epochs" else "example") if value else "all examples"
        )
    pattern = _PHRASES.get(name, f"{label if label.isupper() else label.lower()} {{}}")
    return pattern.format(_SPELLINGS.get(value, format_setting(value)))


@lru_cache(maxsize=4096)
def layers_and_rate(settings: Settings) -> str:
    parts = ("filters",) * bool(settings.filters) + ("hidden", "learning_rate")
    return ", ".join(phrase(name, settings) for name in parts)


def recipe(run: Run) -> str:
    """All that sets it apart from the classic recipe."""
    differing = run.settings.differences(PRESETS["classic"].settings)
    others = [
        phrase(n, run.settings)
        for n in differing
        if n not in ("filters", "hidden", "learning_rate")
    ]
    data = [f"on {os.path.basename(run.data)}"] if run.data else []
    return ", ".join([layers_and_rate(run.settings), *others, *data])


def verdict(run: Run, accuracy: float) -> str:
    noun, out_of = "digits" if run.of_digits else "examples", 1000 if accuracy > 0.985 else 100
    if 0 < run.tested < out_of:
        return f"Reads {round(accuracy * run.tested)} of the {run.tested} {noun} that it has never seen."
    return f"Reads {round(accuracy * out_of):,} in {out_of:,} {noun} that it has never seen."


def stop_name(at: int | Moment) -> str:
    return f"{at.seen:,} seen" if isinstance(at, Moment) else f"Epoch {at}" if at else "Untrained"


def shortened(name: str, letters: int) -> str:
    return name if len(name) <= letters else f"{name[: letters // 2]}…{name[1 - letters // 2 :]}"

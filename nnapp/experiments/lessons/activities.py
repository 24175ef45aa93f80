"""What a lesson's step can run, and the figures that each kind of run gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nnapp.errors import UserError
from nnapp.experiments.samples import sample_for
from nnapp.explain.breaking import CHANGES, LEVELS, changed
from nnapp.explain.fooling import fool
from nnapp.explain.mapping import settling
from nnapp.explain.playground.hill import Hill, HillSettings, surface
from nnapp.explain.playground.plane import Plane, PlaneSettings
from nnapp.explain.playground.playing import Playable
from nnapp.explain.stepping import Step, half_trained
from nnapp.handwriting.reading import read_pixels
from nnapp.network.network import Network
from nnapp.storage.networks.formats import built_in
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import BUILT_IN_NETWORKS, mnist, mnist_part
from nnapp.training.examples import PER_LEVEL, Examples
from nnapp.training.scoring import score
from nnapp.training.settings import Settings
from nnapp.training.specs import Described, setting
from nnapp.training.trainer import Epoch, EpochMetrics, train

Figures = dict[str, float]
SHARE, COUNT, NUMBER, SIZE = "{:.1%}", "{:,.0f}", "{:.2f}", "{:.3g}"
STEP_COST, STEP_RATE = "quadratic", 0.5


@dataclass(frozen=True)
class Scene(Described):
    """For the views that show a finished network and a test digit."""

    # fmt: off
    network: str = setting("handwriting", "Network", "The one in use.", *BUILT_IN_NETWORKS)
    against: str = setting("classic", "Compare with", "A second one.", *BUILT_IN_NETWORKS)
    digit: int = setting(7, "Digit", "The test digit on the canvas.", 0, 9)
    layer: int = setting(0, "Layer", "Of the map, where 0 is the pixels.", 0, 20)
    change: str = setting("shift", "Change", "How the digit is broken.", *CHANGES)
    level: int = setting(3, "Level", "How far it is changed.", 0, LEVELS[-1])
    target: int = setting(3, "Target", "What the network is fooled into reading.", 0, 9)
    seed: int = setting(1, "Seed", "Picks the test digit, and fixes the map.", 0, 2**32 - 1)
    # fmt: on

    @property
    def model(self) -> Model:
        return built_in(self.network)

    @property
    def example(self) -> Examples:
        test = mnist_part("test")
        rows = np.flatnonzero(test.labels == self.digit)
        return test[rows[[(self.seed - 1) % len(rows)]]]


@dataclass(frozen=True, eq=False)
class Activity:
    settings: Any  # the dataclass that a step's `set` and `vary` fill in
    figures: dict[str, str]  # with how each is written
    run: Callable[[Any, int], Figures]  # given settings and a number of steps, with no window


def plane_figures(plane: Plane) -> Figures:
    training, test = plane.training, plane.test if plane.test.total else plane.training
    return {
        "right": training.right,
        "accuracy": training.right / training.total,
        "cost": training.cost,
        "test_accuracy": test.right / test.total,
        "test_cost": test.cost,
        "steps": plane.steps,
        "weights": _weights(plane.network),
    }


def hill_figures(hill: Hill) -> Figures:
    first, last, lowest = (
        hill.path.costs[0],
        hill.path.costs[-1],
        float(surface(hill.settings.cost).min()),
    )
    way_down = float(np.clip((first - last) / max(first - lowest, 1e-9), 0, 1))
    return {"first_cost": first, "cost": last, "way_down": way_down, "rises": hill.path.rises}


def run_figures(curve: Sequence[EpochMetrics]) -> Figures:
    last, sizes = curve[-1], curve[0].gradient_sizes
    return {
        "accuracy": last.validation_accuracy,
        "first_accuracy": curve[1].validation_accuracy,
        "train_accuracy": last.train_accuracy,
        "cost_rise": last.validation_cost / min(m.validation_cost for m in curve) - 1,
        "fading": sizes[-1] / max(sizes[0], 1e-12),
    }


def _weights(network: Network) -> int:
    return sum(theta.size for theta in network.thetas)


def _played(model: Playable, steps: int) -> Any:
    model.play(steps)
    while model.playing:
        model.advance()
    return model


def _trained(settings: Settings, _steps: int) -> Figures:
    return run_figures([e.metrics for e in train(settings, mnist()) if isinstance(e, Epoch)])


def _read(scene: Scene, _steps: int) -> Figures:
    network, image = scene.model.network, scene.example.image(0)
    outputs = read_pixels(network, image).characters[0].outputs
    return {
        "answer": int(outputs.argmax()),
        "output": float(outputs.max()),
        "pixels": image.size,
        "weights": _weights(network),
        "first_weights": network.thetas[0].size,
        "accuracy": score(network, mnist_part("test")).accuracy,
    }


def _stepped(scene: Scene, _steps: int) -> Figures:
    step = Step(half_trained(), scene.example.image(0), scene.digit, STEP_COST, STEP_RATE)
    nudged, found = step.checked_gradient(step.busiest(0), step.strongest_input(step.busiest(0)))
    return {
        "first_cost": step.cost_now,
        "cost": step.following.cost_now,
        "nudged": nudged,
        "backpropagated": found,
        "mismatch": abs(nudged - found) / max(abs(found), 1e-300),
        "weights": _weights(step.network),
    }


def _sample(scene: Scene) -> Examples:
    examples = sample_for(scene.model).examples
    assert examples
    return examples


def _mapped(scene: Scene, _steps: int) -> Figures:
    *_, found = settling(scene.model.network, scene.layer - 1, _sample(scene), seed=scene.seed)
    return {"agreement": found.agreement}


def _broken(scene: Scene, _steps: int) -> Figures:
    network, examples = scene.model.network, _sample(scene)
    broken = changed(examples, scene.change, scene.level)
    return {
        "first_accuracy": score(network, examples).accuracy,
        "accuracy": score(network, broken).accuracy,
        "other_accuracy": score(built_in(scene.against).network, broken).accuracy,
    }


def _fooled(scene: Scene, _steps: int) -> Figures:
    found = fool(scene.model.network, scene.example.image(0), scene.target)
    other = read_pixels(built_in(scene.against).network, found.after * PER_LEVEL).characters[0]
    return {
        "nudge": found.largest,
        "answer": int(found.outputs.argmax()),
        "output": float(found.outputs.max()),
        "other_answer": int(other.outputs.argmax()),
    }


def check_scene(view: str, settings: object) -> None:
    """Whatever no single setting can show to be wrong."""
    if isinstance(settings, PlaneSettings) and settings.problem == "own":
        raise UserError("problem cannot be own, since a learner may have no points")
    if isinstance(settings, Scene):
        if settings.layer > len(settings.model.network.layers):
            raise UserError(
                f"layer must be at most {len(settings.model.network.layers)} for {settings.network}"
            )
        if view == "fool-it" and settings.target == settings.digit:
            raise UserError("target must differ from digit")
        if view in ("fool-it", "break-it") and settings.against == settings.network:
            raise UserError("against must name another network")


PLANE = Activity(
    PlaneSettings,
    {
        "right": COUNT,
        "accuracy": SHARE,
        "cost": NUMBER,
        "test_accuracy": SHARE,
        "test_cost": NUMBER,
        "steps": COUNT,
        "weights": COUNT,
    },
    lambda settings, steps: plane_figures(_played(Plane(settings), steps)),
)
HILL = Activity(
    HillSettings,
    {"first_cost": NUMBER, "cost": NUMBER, "way_down": SHARE, "rises": COUNT},
    lambda settings, steps: hill_figures(_played(Hill(settings), steps)),
)
TRAINING = Activity(
    Settings,
    {
        "accuracy": SHARE,
        "first_accuracy": SHARE,
        "train_accuracy": SHARE,
        "cost_rise": SHARE,
        "fading": COUNT,
    },
    _trained,
)
READING = Activity(
    Scene,
    {
        "answer": COUNT,
        "output": NUMBER,
        "pixels": COUNT,
        "weights": COUNT,
        "first_weights": COUNT,
        "accuracy": SHARE,
    },
    _read,
)
VIEWS = {
    "playground": PLANE,
    "descent": HILL,
    **dict.fromkeys(("accuracy", "cost", "gradients"), TRAINING),
    **dict.fromkeys(("draw", "network", "weights"), READING),
    "learning-step": Activity(
        Scene,
        {
            "first_cost": SIZE,
            "cost": SIZE,
            "nudged": "{:.7g}",
            "backpropagated": "{:.7g}",
            "mismatch": SIZE,
            "weights": COUNT,
        },
        _stepped,
    ),
    "map": Activity(Scene, {"agreement": "{:.0%}"}, _mapped),
    "break-it": Activity(
        Scene, dict.fromkeys(("first_accuracy", "accuracy", "other_accuracy"), "{:.0%}"), _broken
    ),
    "fool-it": Activity(
        Scene,
        {"nudge": "{:.0%}", "answer": COUNT, "output": NUMBER, "other_answer": COUNT},
        _fooled,
    ),
}

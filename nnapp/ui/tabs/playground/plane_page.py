"""A small network learning to tell points apart, with every neuron on show."""

import itertools
from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QComboBox

from nnapp.explain.playground.plane import PERCEPTRON, Plane, PlaneSettings
from nnapp.explain.playground.problems import CORNERS, GATES, OWN, features_of
from nnapp.network.arrays import Floats
from nnapp.training.specs import specs_of
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.playground.network_card import NetworkCard
from nnapp.ui.tabs.playground.player import Player
from nnapp.ui.tabs.playground.points_card import PointsCard
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, captioned, combo, refill, show_value
from nnapp.ui.widgets.layout import (
    GAP,
    PADDING,
    STRETCH,
    WIDE_GAP,
    Card,
    column,
    holder,
    row,
    shared,
)
from nnapp.ui.widgets.painted import Curve
from nnapp.ui.widgets.plot import Plot
from nnapp.ui.widgets.segments import Segments
from nnapp.ui.widgets.series import Axis, Series, Stroke
from nnapp.ui.widgets.view import View

CELLS, EVERY = 100, 3  # across the plane; and of those, which a neuron's tile takes
FRAMES_A_CURVE = 5
_OFFERED: dict[str, dict[Any, str]] = {
    "activation": {
        "tanh": "Tanh",
        "sigmoid": "Sigmoid",
        "relu": "ReLU",
        "identity": "Linear",
        PERCEPTRON: "Perceptron",
    },
    "learning_rate": {
        rate: f"{rate:g}" for rate in (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
    },
    "batch_size": {1: "1", 3: "3", 10: "10", 30: "30", 10_000: "All"},
    "l2": {strength: f"{strength:g}" for strength in (0.0, 0.0001, 0.001, 0.003, 0.01, 0.03, 0.1)},
    "noise": {share: f"{share:.0%}" for share in (0.0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)},
    "held_out": {share: f"{share:.0%}" for share in (0.0, 0.25, 0.5, 0.75, 0.9)},
}
_PROBLEMS = {
    "and": ("Gates", "AND, OR, XOR and the like, on four points."),
    "line": ("Line", "Two groups that one straight line can part."),
    "corners": ("Corners", "Opposite corners belong together."),
    "ring": ("Ring", "One group surrounds the other."),
    "spiral": (
        "Spiral",
        "The hardest: try three layers of eight, a batch of 30, and the sines as inputs.",
    ),
    OWN: ("My points", "Place points of your own, or open a CSV file."),
}


class PlanePage(View):
    def __init__(self, state: State) -> None:
        super().__init__()
        playgrounds = self._playgrounds = state.playgrounds
        self._pointed: tuple[int, int] | None = None
        self._frames = 0
        self.problem = Segments(
            "Problem", _PROBLEMS, lambda: self._playgrounds.change_plane(problem=self.problem.value)
        )
        self.options = self.problem.framed()
        self.player = Player(
            playgrounds, lambda: playgrounds.plane, "Start again from new random weights."
        )
        specs, self.boxes = specs_of(PlaneSettings), dict[str, QComboBox]()
        for name, offered in _OFFERED.items():
            self.boxes[name] = combo(
                specs[name].label, specs[name].help, offered, partial(self._chosen, name)
            )
        fields = [captioned(box.accessibleName(), box) for box in self.boxes.values()]
        self._main, self._others = holder(row(*fields[:2])), holder(row(*fields[2:]))
        self.more = Button(
            "More", "Batch size, L2, noise and held-out points.", self.hurry, "link", "sliders"
        )
        self.more.setCheckable(True)
        self.network, self.points = NetworkCard(playgrounds), PointsCard(playgrounds)
        self.cost, self.function = Plot("Playground cost", "What learning tries to lower."), Curve()
        self._lower = Card(shared(row(self.cost, self.function), 3, 2), (PADDING, GAP))
        controls = Card(
            row(self.player, STRETCH, self._main, self._others, self.more), (PADDING, 4)
        )
        left = shared(column(self.network, self._lower, gap=WIDE_GAP), 2, 1)
        body = shared(row(left, self.points, gap=WIDE_GAP), 1, 1)
        self.setLayout(column(controls, body, grow=body, gap=WIDE_GAP))
        controls.setMinimumWidth(1)  # what does not fit goes behind More
        self._others.hide()
        self.network.wiring.pointed.connect(self._point_at)
        state.playground_changed.connect(self.invalidate)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def refresh(self) -> None:
        plane, settings = self._playgrounds.plane, self._playgrounds.plane.settings
        self._show_controls(plane)
        line = np.linspace(*plane.span, CELLS)
        grid = np.stack(np.meshgrid(line, line[::-1]), axis=-1).reshape(-1, 2)
        functions = ["identity", *(layer.activation for layer in plane.network.layers)]
        layers = [
            _leaning(a, f).reshape(-1, CELLS, CELLS)
            for a, f in zip(plane.activations(grid), functions, strict=True)
        ]
        self.network.show_network([_tiles(layer) for layer in layers])
        layer, neuron = self._pointed or (-1, 0)
        shown = (
            layers[layer][neuron]
            if layer < len(layers) and neuron < len(layers[layer])
            else layers[-1][0]
        )
        self.points.show_plane(theme.signed_image(shown, 3.2))
        self._frames += 1
        if not plane.playing or self._frames % FRAMES_A_CURVE == 0:
            self._show_cost(plane)
        self.function.setVisible(
            shows_function := not settings.hidden and self.width() > theme.px(900)
        )
        if shows_function:
            places = CORNERS if settings.problem in GATES else plane.points.places[:12]
            sums = (
                plane.network.run(features_of(places, settings.features)).last.z[0]
                if len(places)
                else np.empty(0)
            )
            self.function.show_function(
                sorted(("sigmoid", PERCEPTRON), key=lambda f: f != functions[-1]), sums
            )

    def _show_controls(self, plane: Plane) -> None:
        settings = plane.settings
        self.player.refresh()
        self.problem.show_value("and" if settings.problem in GATES else settings.problem)
        smooth = "sigmoid" if plane.is_perceptron else settings.activation
        lone = {smooth: "Sigmoid", PERCEPTRON: "Perceptron"}  # an output is one or the other
        refill(self.boxes["activation"], _OFFERED["activation"] if settings.hidden else lone)
        for name, box in self.boxes.items():
            show_value(box, getattr(settings, name))
        for name in ("batch_size", "l2"):
            self.boxes[name].setEnabled(not plane.is_perceptron)
        self.boxes["noise"].setEnabled(settings.problem not in (*GATES, OWN))
        self.boxes["held_out"].setEnabled(settings.problem not in GATES)
        needed = sum(
            part.sizeHint().width() + GAP for part in (self.player, self._main, self._others)
        )
        all_fit = needed + 3 * PADDING < self.width()
        self.more.setVisible(not all_fit)
        self._main.setVisible(all_fit or not self.more.isChecked())
        self._others.setVisible(all_fit or self.more.isChecked())
        self._lower.setVisible(self.height() > theme.px(390))

    def _show_cost(self, plane: Plane) -> None:
        steps, training, test = np.array(plane.curve).T
        series: dict[Hashable, Series] = {}
        if plane.test.total:
            series["test"] = Series(steps, test, Stroke("text", Qt.PenStyle.DashLine, 1))
        series["train"] = Series(steps, training, Stroke("accent", width=2))
        last = next(
            n * 10**power
            for power in itertools.count(1)
            for n in (1, 2, 5)
            if n * 10**power >= plane.steps
        )
        highest = np.ceil(max(training.max(), test.max(), 0.01) * 4) / 4
        title = f"{'Share of mistakes' if plane.is_perceptron else 'Cost'} {training[-1]:.2f}"
        title += f"; test (dashed) {test[-1]:.2f}" * bool(plane.test.total)
        self.cost.show_plot(
            title,
            Axis.linear(0, last, "{:,.0f}".format, 1, 2.5),
            Axis.linear(0, highest, count=2),
            series,
        )

    def _chosen(self, name: str) -> None:
        self._playgrounds.change_plane(**{name: self.boxes[name].currentData()})

    def _point_at(self, tile: tuple[int, int] | None) -> None:
        if tile != self._pointed:
            self._pointed = tile
            self.invalidate()


def _leaning(a: Floats, function: str) -> Floats:
    """From -1 for orange to 1 for blue."""
    if function in ("sigmoid", PERCEPTRON):
        return 2 * a - 1
    return a if function == "tanh" else a / np.maximum(np.abs(a).max(axis=1, keepdims=True), 1e-9)


def _tiles(layer: Floats) -> list[QImage]:
    small = layer[:, ::EVERY, ::EVERY]
    side, sheet = small.shape[1], theme.signed_image(np.vstack([*small]), 1.5)
    return [sheet.copy(0, number * side, side, side) for number in range(len(small))]

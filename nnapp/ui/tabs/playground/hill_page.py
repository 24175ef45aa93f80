"""Gradient descent, seen from above."""

from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent

from nnapp.explain.playground.hill import INPUTS, SATURATED, HillSettings
from nnapp.network.arrays import Floats
from nnapp.training.specs import specs_of
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.playground.hill_view import Fit, HillView
from nnapp.ui.tabs.playground.player import Player
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import (
    Button,
    Line,
    Switch,
    captioned,
    combo,
    note,
    show_value,
    titled,
)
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
from nnapp.ui.widgets.plot import Plot
from nnapp.ui.widgets.segments import Segments
from nnapp.ui.widgets.series import Axis, Series, Stroke
from nnapp.ui.widgets.view import View

_OFFERED: dict[str, dict[Any, str]] = {
    "learning_rate": {
        rate: f"{rate:g}" for rate in (0.03, 0.1, 0.3, 1.0, 3.0, 5.0, 10.0, 30.0, 100.0)
    },
    "batch_size": {len(INPUTS): "All 16 points", 4: "4 points", 2: "2 points", 1: "1 point"},
}
_COSTS = {
    "cross-entropy": ("Cross-entropy", "Steepest where the neuron is most wrong."),
    "quadratic": ("Quadratic", "Flat where the neuron is sure, even if it is wrong."),
}


class HillPage(View):
    def __init__(self, state: State) -> None:
        super().__init__()
        playgrounds, specs = state.playgrounds, specs_of(HillSettings)
        self._playgrounds = playgrounds
        self.cost = Segments(
            "Cost", _COSTS, lambda: self._playgrounds.change_hill(cost=self.cost.value)
        )
        self.saturate = Button(
            "Saturated start",
            "Start where the neuron says 0 to everything, and is sure of it.",
            lambda: self._playgrounds.change_hill(**SATURATED),
            "outline",
        )
        self.options = holder(row(self.saturate, self.cost.framed()))
        self.player = Player(
            playgrounds,
            lambda: playgrounds.hill,
            "Go back to the start, and clear the earlier paths.",
        )
        self.boxes = {
            name: combo(specs[name].label, specs[name].help, offered, partial(self._chosen, name))
            for name, offered in _OFFERED.items()
        }
        self.momentum = Switch("Momentum", specs["optimiser"].help, self._switched)
        fields = (captioned(box.accessibleName(), box) for box in self.boxes.values())
        controls = Card(row(self.player, STRETCH, *fields, self.momentum), (PADDING, 4))
        self.view, self.fit, self.figures = HillView(), Fit(), Line()
        self.curve = Plot(
            "Cost of each path", "The cost after each step. Earlier paths stay, to compare with."
        )
        about = note(
            "Each place is one weight and one bias, and ✕ is the best. Click to start there."
        )
        surface = Card(
            column(titled("The cost surface"), about, self.view, grow=self.view, gap=4),
            (PADDING, GAP),
        )
        self._neuron = Card(
            column(titled("The neuron"), self.figures, self.fit, grow=self.fit, gap=4),
            (PADDING, GAP),
        )
        side = shared(
            column(self._neuron, Card(column(self.curve), (PADDING, GAP)), gap=WIDE_GAP), 1, 1
        )
        body = shared(row(surface, side, gap=WIDE_GAP), 3, 2)
        self.setLayout(column(controls, body, grow=body, gap=WIDE_GAP))
        self.view.clicked.connect(self._start_at)
        state.playground_changed.connect(self.invalidate)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def refresh(self) -> None:
        hill, settings = self._playgrounds.hill, self._playgrounds.hill.settings
        self.player.refresh()
        self.cost.show_value(settings.cost)
        for name, box in self.boxes.items():
            show_value(box, getattr(settings, name))
        with QSignalBlocker(self.momentum):
            self.momentum.setChecked(settings.optimiser == "momentum")
        paths, (weight, bias) = [*hill.earlier, hill.path], hill.path.places[-1]
        self.view.show_paths(paths)
        self.fit.show_neuron(weight, bias)
        self.figures.setText(
            f"w = {weight:.2f}, b = {bias:.2f}, cost {hill.path.costs[-1]:.3f}".replace("-", "−")
        )
        self._neuron.setVisible(self.height() > theme.px(380))
        series: dict[Hashable, Series] = {}
        for number, path in enumerate(paths):
            if path.settings.cost == settings.cost:  # another cost is another measure
                is_current = path is hill.path
                stroke = (
                    Stroke("accent", width=2)
                    if is_current
                    else Stroke("outline", theme.DASHES[1 + number % 3], 1)
                )
                series[number] = Series(
                    np.arange(len(path.costs), dtype=float),
                    np.array(path.costs),
                    stroke,
                    path.name_among(paths),
                )
        last = max(len(line.x) - 1 for line in series.values())
        highest = max(line.y[0] for line in series.values()) * 1.15
        self.curve.show_plot(
            "Cost after each step",
            Axis.linear(0, max(-(-last // 50), 1) * 50, count=3),
            Axis.linear(0, highest, count=3),
            series,
        )

    def _start_at(self, place: Floats) -> None:
        self._playgrounds.change_hill(weight=place[0], bias=place[1])
        self._playgrounds.do(self._playgrounds.hill.play)

    def _chosen(self, name: str) -> None:
        self._playgrounds.change_hill(**{name: self.boxes[name].currentData()})

    def _switched(self) -> None:
        self._playgrounds.change_hill(optimiser="momentum" if self.momentum.isChecked() else "sgd")

"""The card with the plane on it, its score, and the tools for each kind of problem."""

from functools import partial

import numpy as np
from PySide6.QtGui import QImage

from nnapp.explain.playground.plane import Plane
from nnapp.explain.playground.problems import GATES, NO_POINTS, OWN, PLAIN
from nnapp.network.arrays import Floats
from nnapp.state.playgrounds import Playgrounds
from nnapp.storage import limits
from nnapp.ui.tabs.playground.plane_view import Legend, PlaneView
from nnapp.ui.widgets.controls import Button, Label, Line, combo, note, show_value
from nnapp.ui.widgets.dialogs import ask_to_open
from nnapp.ui.widgets.layout import GAP, PADDING, STRETCH, Card, column, holder, row
from nnapp.ui.widgets.segments import Segments

RUB_OUT = -1


class PointsCard(Card):
    def __init__(self, playgrounds: Playgrounds) -> None:
        layout = column(gap=4)
        super().__init__(layout, (PADDING, GAP))
        self._playgrounds, self.view = playgrounds, PlaneView()
        self.score, self.scored, self.remark = (
            Label(role="score", tone="accent"),
            Line(),
            note(),
        )
        self.gate = combo(
            "Gate", "The truth table to learn.", {name: name.upper() for name in GATES}
        )
        self.gate.currentIndexChanged.connect(
            lambda: self._playgrounds.change_plane(problem=self.gate.currentData())
        )
        self.ready_made = Button(
            "Ready-made",
            "Use weights that make this gate, with no learning.",
            partial(self._playgrounds.change_plane, weights="ready-made"),
            "outline",
        )
        self.adds = Segments("A click adds", {
            1: ("Blue", "Add blue points. The right button adds orange ones."),
            0: ("Orange", "Add orange points. The right button adds blue ones."),
            RUB_OUT: ("Rub out", "Take away the point that you click."),
        })  # fmt: skip
        kinds = ["Tables (*.csv *.tsv *.txt)", "Any file (*)"]
        ask = partial(ask_to_open, self, "Open points", kinds, playgrounds.open_points)
        opening = Button(
            "Open points",
            "Open a CSV file with x, y and a label in each row.",
            ask,
            "round",
            "table",
        )
        self.clear = Button(
            "Clear points",
            "Take away all your points. Undo brings them back.",
            partial(playgrounds.set_points, NO_POINTS, "clearing points"),
            "round",
            "bin",
        )
        self._gate_tools = holder(row(self.gate, self.ready_made, STRETCH))
        self._own_tools = holder(row(self.adds, STRETCH, opening, self.clear, gap=4))
        self._legend = Legend()
        for tools in (self._gate_tools, self._own_tools):
            tools.hide()
        layout.addLayout(row(self.score, self.scored, grow=self.scored))
        layout.addWidget(self.remark)
        layout.addWidget(self.view, 1)
        layout.addLayout(row(self._legend, self._gate_tools, self._own_tools))
        self.view.clicked.connect(self._clicked)
        self.view.dragged.connect(
            lambda *ends: playgrounds.do(playgrounds.plane.set_boundary, *ends)
        )

    def show_plane(self, image: QImage) -> None:
        plane = self._playgrounds.plane
        problem, tally = plane.settings.problem, plane.test if plane.test.total else plane.training
        self.score.setText(f"{tally.right:,} of {tally.total:,}")
        learnt = (
            f"test points right\n{plane.training.right:,} of {plane.training.total:,} in training"
        )
        self.scored.setText(learnt if plane.test.total else "points right")
        self.remark.setText(_remark(plane))
        self._legend.setVisible(problem not in (*GATES, OWN))
        self._gate_tools.setVisible(problem in GATES)
        self._own_tools.setVisible(problem == OWN)
        if problem in GATES:
            show_value(self.gate, problem)
        self.view.takes_points = problem == OWN
        self.view.show_plane(plane, image)

    def _clicked(self, place: Floats, other: bool) -> None:
        playgrounds, points = self._playgrounds, self._playgrounds.points
        if playgrounds.plane.settings.problem != OWN:
            return
        if self.adds.value == RUB_OUT:
            distances = np.hypot(*(points.places - place).T)
            if (kept := distances > min(distances.min(initial=1), 0.4)).sum() < len(points):
                playgrounds.set_points(points[kept], "rubbing out a point")
        elif len(points) < limits.POINTS:
            playgrounds.set_points(
                points.with_point(place, self.adds.value != other), "adding a point"
            )


def _remark(plane: Plane) -> str:
    settings = plane.settings
    if not len(plane.points):
        return "Click in the plane to add points, or open a CSV file."
    if plane.has_blown_up:
        return "The weights began to grow without limit. Lower the learning rate or L2."
    if plane.has_finished:
        return "It makes no mistake, so the perceptron rule has nothing to change."
    if plane.is_perceptron:
        if settings.hidden:
            return "No error passes back through a threshold, so only the output learns."
        return "At each mistake, the perceptron rule moves the line towards that point."
    if settings.features != PLAIN:
        return "With made features, even one neuron can draw a curve."
    if not settings.hidden:
        return "One neuron makes one straight cut. Drag it, or its handles."
    if settings.activation == "identity":
        return "Linear neurons add up to one straight cut, however many there are."
    return "Each dashed line is the cut of one neuron in the first layer."

"""Where networks come from: a neuron or two, on two inputs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QComboBox

from nnapp.explain import plane
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.playground.plane_view import GRID, PlaneView, regions
from nnapp.ui.tabs.playground.sliders import Sliders
from nnapp.ui.widgets.controls import Button, Label, captioned, choose, combo, narrow, note
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.layout import (
    GAP,
    PADDING,
    STRETCH,
    WIDE_GAP,
    Card,
    Panel,
    column,
    page,
    row,
    shared,
)
from nnapp.ui.widgets.painted import Curve
from nnapp.ui.widgets.view import View

FRAME_MS = 33
_FUNCTIONS = ["sigmoid", "threshold"]
_ABOUT_FUNCTIONS = {
    "sigmoid": "The sigmoid has a slope, so a small change of weight makes a small change of "
    "output. That tells each weight which way to move.",
    "threshold": "A hard threshold is flat on both sides of its jump. Its slope is 0, so a "
    "gradient has nothing to say about any weight.",
}
_ABOUT_DESIGNS = {
    plane.LONE: "One neuron can only cut the plane with one straight line.",
    plane.HIDDEN: "Each hidden neuron cuts the plane its own way, and the output combines the cuts.",
    plane.FEATURES: "Given x₁², x₂² and x₁x₂ as well, one neuron can draw a curve. For 784 pixels "
    f"that would take {plane.quadratic_features(784):,} such features.",
}


class PlaygroundTab(View):
    def __init__(self, state: State) -> None:
        super().__init__()
        play = self.playground = plane.Playground()
        self.problem = combo(
            "Problem", "The points that the network should tell apart.", plane.PROBLEMS
        )
        self.design = narrow(
            combo("Network", "What the network is made of.", [*_ABOUT_DESIGNS]), 12
        )
        self.function = narrow(combo(
            "Activation", "What a neuron does with its weighted sum.",
            {"sigmoid": "Sigmoid", "threshold": "Hard threshold (perceptron)"},
        ), 12)  # fmt: skip
        for box, change in ((self.problem, play.set_problem), (self.design, play.set_design),
                            (self.function, play.set_activation)):  # fmt: skip
            box.currentIndexChanged.connect(partial(self._chosen, box, change))
        self.adds = combo("A click adds", "The kind of point that a click in the plane adds.",
                          {True: "a blue 1", False: "an orange 0"})  # fmt: skip
        self.learn = Button(
            "Learn", "Let gradient descent find the weights.", self._learn, kind="primary"
        )
        scramble = Button(
            "New weights", "Start again from random weights.", partial(self._do, play.scramble)
        )
        self.status, self._about, self._about_function = (
            Label(role="title", wrap=True),
            note(),
            note(),
        )
        self.table = Label()
        self.table.setTextFormat(Qt.TextFormat.RichText)
        boxes = (self.problem, self.design, self.function, self.adds)
        choices = row(
            *(captioned(box.accessibleName(), box) for box in boxes), STRETCH, gap=WIDE_GAP
        )
        for control in (scramble, self.learn):
            choices.addWidget(control, alignment=Qt.AlignmentFlag.AlignBottom)
        left = column(
            self.status,
            self._about,
            self.table,
            self._about_function,
            STRETCH,
            note("This tiny network is its own, and not the network in use."),
        )
        self.plane_view, self.sliders, self.curve = PlaneView(), Sliders(), Curve()
        self.neurons = Gallery("Neurons", "What each neuron says; pick one to change it.", 40)
        self.neurons.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.neurons.setMinimumWidth(3 * 58 + 24)
        self._title = Label(role="strong", wrap=True)
        right = column(
            self.neurons,
            self._title,
            self.sliders,
            self.curve,
            STRETCH,
            grow=self.curve,
        )
        cards = row(
            Card(column(Panel(left, 220))),
            Card(column(self.plane_view)),
            state.folding(Card(column(Panel(right, 240)))),
            gap=WIDE_GAP,
        )
        self.setLayout(
            page(column(Card(choices, (PADDING, GAP)), shared(cards, 2, 5, 2), grow=cards))
        )
        self._frames = QTimer(self, interval=FRAME_MS)
        self._frames.timeout.connect(lambda: self._do(play.advance))
        self.plane_view.clicked.connect(
            lambda point, other: self._do(play.add_point, point, self.adds.currentData() != other)
        )
        self.sliders.moved.connect(lambda place, value: self._do(play.set_weight, place, value))
        self.neurons.chosen.connect(lambda number: self._do(play.select, number))

    def hideEvent(self, event: QHideEvent) -> None:
        self._do(self.playground.stop)

    def refresh(self) -> None:
        toy, (layer, number) = self.playground.toy, self.playground.neuron
        function = toy.network.output
        layers = toy.activations(GRID)
        images = [regions(a) for layer_values in layers for a in layer_values]
        hidden = len(images) - 1
        self.plane_view.show_plane(images[-1], toy.points, toy.targets)
        self.neurons.setVisible(bool(hidden))
        self.neurons.fill(len(images), images.__getitem__, lambda n: _name(n, hidden))
        self.neurons.setFixedHeight(self.neurons.gridSize().height() * (1 + (hidden > 2)) + 8)
        self.neurons.select(layer * hidden + number)
        inputs = [_name(n, hidden) for n in range(hidden)] if layer else toy.input_names
        which = "The output neuron" if layer else f"Hidden neuron {_name(number, hidden)}"
        gate = toy.gate(layer, number) if self.playground.problem in plane.TRUTH else ""
        self._title.setText((which if hidden else "The neuron") + (f": {gate}" if gate else ""))
        self.sliders.show_neuron(toy.network.thetas[layer][number], inputs)
        sums = toy.network.run(toy.inputs(plane.CORNERS)).layers[layer].z[number]
        self.curve.show_function(sorted(_FUNCTIONS, key=lambda name: name != function), sums)
        about = _ABOUT_DESIGNS[self.playground.design]
        if hidden == 2 and all(gates := [toy.gate(0, 0), toy.gate(0, 1), toy.gate(1, 0)]):
            about = "h₁ is {} and h₂ is {}. The output is the {} of those two.".format(*gates)
        self._about.setText(about)
        self._about_function.setText(_ABOUT_FUNCTIONS[function])
        self.learn.setText("Stop" if self.playground.learning else "Learn")
        self.learn.setEnabled(len(toy.points) > 0)
        self.status.setText(self._progress())
        self.table.setText(self._truth_table())

    def _progress(self) -> str:
        toy = self.playground.toy
        if not len(toy.points):
            return "Click in the plane to add some points."
        text = f"{toy.correct()} of {len(toy.points)} points right"
        text += f" after {self.playground.steps:,} steps." if self.playground.steps else "."
        if self.playground.steps >= plane.MOST_STEPS and toy.correct() < len(toy.points):
            if toy.network.output == "threshold":
                return f"{text} No weight has moved: every gradient is 0."
            lone = self.playground.design == plane.LONE
            return f"{text} {'No line was found that parts them.' if lone else 'Try new weights.'}"
        return text

    def _truth_table(self) -> str:
        wanted = plane.TRUTH.get(self.playground.problem)
        if wanted is None:
            return ""
        rows = [["<b>x₁</b>", "<b>x₂</b>", "<b>wanted</b>", "<b>output</b>", ""]]
        for (x1, x2), y, a in zip(
            plane.CORNERS, wanted, self.playground.toy.outputs(), strict=True
        ):
            rows.append([f"{x1:g}", f"{x2:g}", str(y), f"{a:.2f}", "✓" if (a > 0.5) == y else "✗"])
        cells = ("".join(f"<td align=center>{cell}</td>" for cell in cells) for cells in rows)
        return f"<table cellpadding=5><tr>{'</tr><tr>'.join(cells)}</tr></table>"

    def _learn(self) -> None:
        self._do(self.playground.stop if self.playground.learning else self.playground.learn)

    def _chosen(self, box: QComboBox, change: Callable[[str], None], _index: int) -> None:
        self._do(change, box.currentData())

    def _do(self, change: Callable[..., None], *values: object) -> None:
        change(*values)
        if self.playground.learning != self._frames.isActive():
            (self._frames.start if self.playground.learning else self._frames.stop)()
        for box, value in (
            (self.problem, self.playground.problem),
            (self.design, self.playground.design),
        ):
            with QSignalBlocker(box):
                choose(box, value)
        self.invalidate()


def _name(number: int, hidden: int) -> str:
    return f"h{'₁₂₃₄₅'[number]}" if number < hidden else "out"

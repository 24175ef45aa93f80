"""One learning step, page by page."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from nnapp.explain.explaining import Explainer, Place, places
from nnapp.explain.inspecting import error_links, gradient_links, strongest_links
from nnapp.explain.stepping import Step, Stepper
from nnapp.explain.tracing import INPUT, Neuron
from nnapp.network.arrays import Floats
from nnapp.training.settings import SPECS
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.inside.accuracy import AccuracyChange
from nnapp.ui.tabs.inside.diagram import Scene, glow
from nnapp.ui.widgets.controls import (
    Button,
    Label,
    Switch,
    caption,
    captioned,
    combo,
    described,
    narrow,
    note,
    say,
)
from nnapp.ui.widgets.layout import GAP, STRETCH, column, row, shared

LINKS = 50


class StepPanel(QWidget):
    changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self.step: Step | None = None  # the one on show
        self.stepper = Stepper(state.network.model.network)
        emit = self.changed.emit
        self.source = narrow(combo(
            "Network to step", "A finished network has almost nothing left to learn.",
            {False: "Half-trained 784-15-10", True: "The network in use"}, emit,
        ), 14)  # fmt: skip
        self.label = combo(
            "Right answer",
            "What the network should say.",
            [],
            emit,
        )
        self.cost = narrow(combo("Cost", SPECS["cost"].help, SPECS["cost"].choices, emit), 8)
        spec = SPECS["learning_rate"]
        self.rate = described(QDoubleSpinBox(decimals=4), spec.label, spec.help)
        self.rate.setRange(spec.low, spec.high)
        self.rate.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.rate.setValue(0.5)
        self.rate.valueChanged.connect(lambda: emit())
        self.theta = Switch("Θ notation", "Fold each layer's biases into one matrix, Theta.", emit)
        narrow(self.label, 2)
        self.rate.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        options = shared(
            row(
                captioned("Answer", self.label),
                captioned("Cost", self.cost),
                captioned("Rate", self.rate),
                gap=4,
            ),
            1,
            2,
            0,
        )

        self.back = Button("Back", "Go back one part of the step.", lambda: self._turn(-1))
        self.next = Button("Next", "Go on to the next part.", lambda: self._turn(1), kind="primary")
        self._count, self.title, self.meaning = (
            caption(),
            Label(role="strong", wrap=True),
            note(),
        )
        self.equation = Label(role="question", tone="accent", wrap=True)
        self.numbers = Label(role="navigation", wrap=True)
        for label in (self.equation, self.numbers):
            label.setTextFormat(Qt.TextFormat.RichText)
        self._count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.take = Button(
            "Take the step", "Change the weights; press again to repeat.", self._take
        )
        self.restore = Button(
            "Restore all", "Put every weight back as it was.", self._restore, "round", "undo"
        )
        self.check = Button("Check", "Nudge the selected weight, and measure the "
                            "slope of the cost.", self._check)  # fmt: skip
        self.outcome, self.checked, self.accuracy = (
            Label(wrap=True),
            Label(wrap=True),
            AccuracyChange(state),
        )
        layout = column(
            row(self.back, self._count, self.next, grow=self._count),
            self.title, self.meaning, self.equation, self.numbers, self.theta, STRETCH,
            self.checked, self.outcome, self.accuracy,
            row(self.take, self.check, self.restore, gap=4), options, self.source,
        )  # fmt: skip
        layout.setSpacing(GAP)
        self.setLayout(layout)

    @property
    def steps_network_in_use(self) -> bool:
        return bool(self.source.currentData())

    def pick(self, picked: Neuron) -> None:
        if self.step:
            self.stepper.pick(self.step, picked)

    def show_step(self, image: Floats) -> Scene:
        stepper, network = self.stepper, self.stepper.network
        label, cost, rate = self.label.currentData(), self.cost.currentData(), self.rate.value()
        step = self.step = Step(network, image, label, cost, rate)
        explainer = Explainer(step, *stepper.weight(step), self.theta.isChecked())
        order = places(network)
        place, page = order[stepper.page], explainer.page(order[stepper.page])
        self._count.setText(f"{stepper.page + 1} of {len(order)}")
        for label_widget, text in zip((self.title, self.equation, self.numbers, self.meaning), page,
                                      strict=True):  # fmt: skip
            label_widget.setText(text)
        self.next.setText("Again" if stepper.page == len(order) - 1 else "Next")
        self.restore.setEnabled(bool(stepper.taken))
        self.checked.hide()
        original = stepper.original
        self.accuracy.compare(original, network)
        for widget in (self.accuracy, self.outcome):
            widget.setVisible(bool(stepper.taken))
        if stepper.taken:
            first, steps = replace(step, network=original), "step" + "s" * (stepper.taken > 1)
            self.outcome.setText(
                f"Cost after {stepper.taken} {steps}: {first.cost_now:.4g} → {step.cost_now:.4g}"
            )
        return _scene(explainer, place)

    def _turn(self, direction: int) -> None:
        self.stepper.turn(direction, len(places(self.stepper.network)))
        self.changed.emit()

    def _take(self) -> None:
        if self.step and self.stepper.take(self.step):
            self.changed.emit()
        elif self.step:
            say(self.checked, "That step would blow the weights up. Lower the learning rate.")

    def _restore(self) -> None:
        self.stepper.restore()
        self.changed.emit()

    def _check(self) -> None:
        if self.step:
            measured, found = self.step.checked_gradient(*self.stepper.weight(self.step))
            say(self.checked, f"By nudging: {measured:.7g}\nBy backpropagation: {found:.7g}")


def _scene(explainer: Explainer, place: Place) -> Scene:
    step, kind, neuron = explainer.step, place.kind, explainer.focus(place)
    trace = step.following.trace if kind == "result" else step.trace
    layer, last = neuron.layer, trace.last
    values, links, caption = [glow(a) for a in trace.a], [], "Each neuron glows with its activation"
    lit: set[int] | None = {layer}
    if kind in ("output_error", "error", "gradient", "update"):
        first = 0 if kind in ("gradient", "update") else layer
        values[first:] = [d / (np.abs(d).max() or 1) for d in trace.delta[first:]]
        caption = "Errors: blue is too high, orange too low"
    if kind == "input":
        lit, caption = {INPUT}, "Click a pixel or a neuron to pick a weight"
    elif kind in ("sum", "pooling"):
        lit = {layer - 1, layer}
        values[layer] = trace.z[layer] / (np.abs(trace.z[layer]).max() or 1)
        links = [k for k in strongest_links(trace, LINKS * (last + 1), neuron) if k.layer == layer]
        caption = "Sums: blue is positive, orange negative"
    elif kind == "error":
        lit, links = {layer, layer + 1}, error_links(trace, layer + 1, LINKS)
    elif kind in ("gradient", "update"):
        links = [
            k for n in range(last + 1) for k in gradient_links(trace, n, 2 * LINKS // (last + 1))
        ]
        lit, caption = None, "Gradients: blue is positive, orange negative"
        if kind == "update":
            links = [link._replace(strength=-link.strength) for link in links]
            caption = "Blue weights rise, orange ones fall"
    elif kind == "result":
        lit, links = None, strongest_links(trace, 2 * LINKS)
    source = explainer.source if neuron == explainer.neuron else None
    return Scene(step.network, step.image, values, links, caption, neuron, source, lit)

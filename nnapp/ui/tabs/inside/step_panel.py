"""One learning step, page by page."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QWidget

from nnapp.explain.explaining import Explainer, Place, places
from nnapp.explain.inspecting import Neuron, error_links, gradient_links, strongest_links
from nnapp.explain.stepping import Step
from nnapp.network.arrays import Floats
from nnapp.network.network import Network
from nnapp.training.settings import SPECS
from nnapp.ui.tabs.inside.accuracy import AccuracyChange
from nnapp.ui.tabs.inside.diagram import INPUT, Scene, glow
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import (
    STRETCH,
    Label,
    button,
    check_box,
    column,
    combo,
    described,
    narrow,
    note,
    primary,
    row,
    say,
)

LINKS = 50


class StepPanel(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.step: Step | None = None
        self.network: Network | None = None  # a step replaces it, so `_original` never changes
        self._original: Network | None = None
        self._weight: tuple[Neuron, int] | None = None
        self._explainer: Explainer | None = None
        self._page, self._taken = 0, 0
        emit = self.changed.emit
        self.source = narrow(combo(
            "Network to step", "A finished network has almost nothing left to learn.",
            ["Half-trained 784-15-10", "The network in use"], emit,
        ), 14)  # fmt: skip
        self.label = combo(
            "Right answer", "The digit that the network should say.", "0123456789", emit
        )
        self.cost = narrow(combo("Cost", SPECS["cost"].help, SPECS["cost"].choices, emit), 8)
        spec = SPECS["learning_rate"]
        self.rate = described(QDoubleSpinBox(decimals=4), spec.label, spec.help)
        self.rate.setRange(spec.low, spec.high)
        self.rate.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.rate.setValue(0.5)
        self.rate.valueChanged.connect(lambda: emit())
        self.theta = check_box(
            "Θ notation", "Fold each layer's biases into one matrix, Theta.", emit
        )
        options = QFormLayout()
        options.setVerticalSpacing(4)
        options.addRow(self.source)
        options.addRow("Right answer", row(self.label, self.theta, STRETCH))
        options.addRow("Cost", self.cost)
        options.addRow("Learning rate", self.rate)

        self.back = button("Back", "Go back one part of the step.", lambda: self._turn(-1))
        self.next = primary(button("Next", "Go on to the next part.", lambda: self._turn(1)))
        self._count, self.title, self.meaning = (
            Label(colour=theme.muted),
            Label(bold=True, wrap=True),
            note(),
        )
        self.equation = Label(wrap=True, colour=theme.accent)
        self.numbers = Label(wrap=True)
        for label in (self.equation, self.numbers):
            label.setTextFormat(Qt.TextFormat.RichText)
        self._count.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.take = button(
            "Take the step", "Change the weights; press again to repeat.", self._take
        )
        self.undo = button("Undo all", "Put every weight back as it was.", self._undo)
        self.check = button("Check this gradient", "Nudge the selected weight, and measure the "
                            "slope of the cost.", self._check)  # fmt: skip
        self.outcome, self.checked, self.accuracy = (
            Label(wrap=True),
            Label(wrap=True),
            AccuracyChange(),
        )
        layout = column(
            options, row(self.back, self._count, self.next, grow=self._count),
            self.title, self.equation, self.numbers, self.meaning, STRETCH,
            self.checked, self.outcome, self.accuracy, self.check, row(self.take, self.undo), margin=8,
        )  # fmt: skip
        layout.setSpacing(5)
        self.setLayout(layout)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """On a large screen the equations grow, for the back of the room."""
        room = min(self.width() / 19, self.height() / 34) / self.fontMetrics().height()
        zoom = max(int(room * 4) / 4, 1)
        sizes = {self.title: 1, self.equation: 1.45, self.numbers: 1.15, self.meaning: 1}
        for label, scale in sizes.items():
            label.set_scale(scale * zoom)

    @property
    def steps_network_in_use(self) -> bool:
        return self.source.currentIndex() == 1

    def begin(self, network: Network) -> Network:
        """The copy being stepped, which starts afresh if this is another network."""
        if network is not self._original or self.network is None:
            if not self._original or network.sizes != self._original.sizes:
                self._weight, self._page = None, 0
            self._original, self.network, self._taken = network, network, 0
        return self.network

    def pick(self, picked: Neuron) -> None:
        """A pixel changes where the selected weight starts, and a neuron where it ends."""
        if self.step and self._explainer:
            neuron, source = self._explainer.neuron, self._explainer.source
            if picked.layer == INPUT:
                self._weight = neuron if neuron.layer == 0 else self.step.busiest(0), picked.number
            elif picked.layer == neuron.layer + 1:
                self._weight = picked, neuron.number
            else:
                same = picked.layer == neuron.layer
                self._weight = picked, source if same else self.step.strongest_input(picked.layer)

    def show_step(self, network: Network, image: Floats) -> Scene:
        label, cost, rate = self.label.currentIndex(), self.cost.currentText(), self.rate.value()
        step = self.step = Step(network, image, label, cost, rate)
        weight = self._weight or (step.busiest(0), step.strongest_input(0))
        self._explainer = explainer = Explainer(step, *weight, self.theta.isChecked())
        order = places(len(network.thetas))
        place, page = order[self._page], explainer.page(order[self._page])
        self._count.setText(f"{self._page + 1} of {len(order)}")
        for label_widget, text in zip((self.title, self.equation, self.numbers, self.meaning), page,
                                      strict=True):  # fmt: skip
            label_widget.setText(text)
        self.next.setText("Again" if self._page == len(order) - 1 else "Next")
        self.undo.setEnabled(bool(self._taken))
        self.checked.hide()
        original = self._original or network
        self.accuracy.compare(original, network)
        for widget in (self.accuracy, self.outcome):
            widget.setVisible(bool(self._taken))
        if self._taken:
            first, steps = replace(step, network=original), "step" + "s" * (self._taken > 1)
            self.outcome.setText(
                f"Cost after {self._taken} {steps}: {first.cost_now:.4g} → {step.cost_now:.4g}"
            )
        return _scene(explainer, place)

    def _turn(self, direction: int) -> None:
        if self.network:
            self._page = (self._page + direction) % len(places(len(self.network.thetas)))
            self.changed.emit()

    def _take(self) -> None:
        if self.step and self.network and self._explainer:
            self._weight = self._explainer.neuron, self._explainer.source
            with np.errstate(all="ignore"):
                after = replace(self.step, network=self.network).following
                if not (after.network.is_finite() and abs(after.cost_now) < 1e12):
                    say(
                        self.checked,
                        "That step would blow the weights up. Lower the learning rate.",
                    )
                    return
            self.network, self._taken = after.network, self._taken + 1
            self.changed.emit()

    def _undo(self) -> None:
        self.network, self._taken = self._original, 0
        self.changed.emit()

    def _check(self) -> None:
        if self.step and (explainer := self._explainer):
            measured, found = self.step.checked_gradient(explainer.neuron, explainer.source)
            say(self.checked, f"By nudging: {measured:.7g}\nBy backpropagation: {found:.7g}")


def _scene(explainer: Explainer, place: Place) -> Scene:
    step, kind, neuron = explainer.step, place.kind, explainer.focus(place)
    flow = step.following.flow if kind == "result" else step.flow
    layer, last = neuron.layer, len(flow.a) - 1
    values, links, caption = [glow(a) for a in flow.a], [], "Each neuron glows with its activation"
    lit: set[int] | None = {layer}
    if kind in ("output_error", "error", "gradient", "update"):
        first = 0 if kind in ("gradient", "update") else layer
        values[first:] = [d[:, 0] / (np.abs(d).max() or 1) for d in flow.delta[first:]]
        caption = "Errors: blue is too high, orange too low"
    if kind == "input":
        lit, caption = {INPUT}, "Click a pixel or a neuron to pick a weight"
    elif kind == "sum":
        lit = {layer - 1, layer}
        values[layer] = flow.z[layer][:, 0] / (np.abs(flow.z[layer]).max() or 1)
        links = [k for k in strongest_links(flow, LINKS * (last + 1), neuron) if k.layer == layer]
        caption = "Sums: blue is positive, orange negative"
    elif kind == "error":
        lit, links = {layer, layer + 1}, error_links(flow, layer + 1, LINKS)
    elif kind in ("gradient", "update"):
        links = [
            k for n in range(last + 1) for k in gradient_links(flow, n, 2 * LINKS // (last + 1))
        ]
        lit, caption = None, "Gradients: blue is positive, orange negative"
        if kind == "update":
            links = [link._replace(strength=-link.strength) for link in links]
            caption = "Blue weights rise, orange ones fall"
    elif kind == "result":
        lit, links = None, strongest_links(flow, 2 * LINKS)
    source = explainer.source if neuron == explainer.neuron else None
    return Scene(step.image, values, links, caption, neuron, source, lit)

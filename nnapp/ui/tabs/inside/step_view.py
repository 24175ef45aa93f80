"""One learning step, page by page."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox

from nnapp.explain.explaining import Explainer, Place, places
from nnapp.explain.inspecting import error_links, gradient_links, strongest_links
from nnapp.explain.stepping import Step, Stepper, half_trained
from nnapp.explain.tracing import INPUT, Neuron
from nnapp.network.arrays import Floats
from nnapp.network.network import Network
from nnapp.state.derived import Derived
from nnapp.state.input import ReadyPixels
from nnapp.training.classes import same_class
from nnapp.training.settings import SPECS
from nnapp.ui.tabs.inside.accuracy import AccuracyChange
from nnapp.ui.tabs.inside.diagram import Diagram, Scene, glow
from nnapp.ui.tabs.inside.subject import InsideView, Subject
from nnapp.ui.widgets.controls import (
    Button,
    Label,
    Line,
    Switch,
    captioned,
    combo,
    described,
    narrow,
    refill,
    say,
    show_value,
)
from nnapp.ui.widgets.layout import GAP, PADDING, STRETCH, Card, column, holder, row, shared
from nnapp.ui.widgets.painted import Dashes
from nnapp.wording import counted

LINKS = 50


class StepView(InsideView):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.step: Step | None = None  # the one on show
        self.stepper, self.diagram = Stepper(subject.network), Diagram()
        self._half_trained: Derived[Network] = self.derived()
        self._offered: object = None
        self.source = narrow(combo(
            "Network to step", "A finished network has almost nothing left to learn.",
            {False: "Half-trained 784-15-10", True: "The network in use"}, self.hurry,
        ), 17)  # fmt: skip
        self.label = combo(
            "Right answer",
            "What the network should say.",
            [],
            self.hurry,
        )
        self.cost = narrow(combo("Cost", SPECS["cost"].help, SPECS["cost"].choices, self.hurry), 8)
        spec = SPECS["learning_rate"]
        self.rate = described(QDoubleSpinBox(decimals=4), spec.label, spec.help)
        self.rate.setRange(spec.low, spec.high)
        self.rate.setStepType(QDoubleSpinBox.StepType.AdaptiveDecimalStepType)
        self.rate.setValue(0.5)
        self.rate.valueChanged.connect(self.hurry)
        self.theta = Switch(
            "Θ notation", "Fold each layer's biases into one matrix, Theta.", self.hurry
        )
        self.rate.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.options = holder(row(self.source))
        pair = shared(
            row(captioned("Answer", narrow(self.label, 2)), captioned("Rate", self.rate), gap=4),
            1,
            1,
        )
        self.side = Card(column(pair, captioned("Cost", self.cost), STRETCH))
        self.back = Button("Back", "Go back one part of the step.", lambda: self._turn(-1))
        self.next = Button("Next", "Go on to the next part.", lambda: self._turn(1), kind="primary")
        self.title, self.meaning = (
            Label(role="question", wrap=True),
            Label(role="lesson", wrap=True),
        )
        self.equation, self.numbers = (
            Label(role="question", tone="accent", wrap=True),
            Label(wrap=True),
        )
        for label in (self.equation, self.numbers):
            label.setTextFormat(Qt.TextFormat.RichText)
        self.take = Button(
            "Take the step", "Change the weights of a copy; press again to repeat.", self._take
        )
        self.restore = Button(
            "Restore all", "Put every weight back as it was.", self._restore, "round", "undo"
        )
        self.check = Button(
            "Check", "Nudge the selected weight, and measure the slope of the cost.", self._check
        )
        self.outcome, self.checked, self.accuracy = (
            Label(wrap=True),
            Label(wrap=True),
            AccuracyChange(subject.state),
        )
        self._progress, self.notice = Dashes(), Line()
        words = column(
            row(self.title, self.back, self.next, grow=self.title),
            self.meaning,
            self._progress,
            gap=4,
        )
        formulae = column(row(self.equation, self.theta, grow=self.equation), self.numbers, gap=2)
        doing = row(self.take, self.check, self.restore, self.notice, grow=self.notice, gap=6)
        results = row(self.outcome, self.accuracy, self.checked)
        self.setLayout(
            row(
                Card(
                    column(words, self.diagram, formulae, results, doing, grow=self.diagram, gap=4),
                    (PADDING, GAP),
                )
            )
        )
        self.diagram.picked.connect(self._pick)

    def refresh(self) -> None:
        in_use = self.subject.network
        self.source.setVisible(in_use.for_digits)
        network: Network | None = in_use
        if in_use.for_digits and not self.source.currentData():
            network = self._half_trained.get("once", lambda handle: half_trained())
        if not network:
            return
        self.stepper.begin(network)
        seen = self.subject.character(self.stepper.network)
        self.subject.was_read.emit(seen)
        self._offer_label(in_use)
        other = "a half-trained 784-15-10 network" if network is not in_use else "a changed copy"
        self.notice.setText(
            f"Showing {other}, and not the one in use." * (self.stepper.network is not in_use)
        )
        self._show_step(seen.image)

    def start_over(self, cost: str, rate: float) -> None:
        """On the half-trained network's first page."""
        self.stepper = Stepper(self.subject.network)
        show_value(self.source, False)
        show_value(self.cost, cost)
        self.rate.setValue(rate)
        self.hurry()

    def checking_the_gradient(self) -> Iterator[None]:
        """Turn to its page and press Check, yielding until the view is ready for each."""
        while self.is_stale or self._half_trained.busy:
            yield
        self.stepper.page = [place.kind for place in places(self.stepper.network)].index("gradient")
        self.hurry()
        while self.is_stale:
            yield
        self._check()

    def _show_step(self, image: Floats) -> None:
        stepper, network = self.stepper, self.stepper.network
        label, cost, rate = self.label.currentData(), self.cost.currentData(), self.rate.value()
        step = self.step = Step(network, image, label, cost, rate)
        explainer = Explainer(step, *stepper.weight(step), self.theta.isChecked())
        order = places(network)
        place, page = order[stepper.page], explainer.page(order[stepper.page])
        self._progress.show_progress(stepper.page + 1, len(order))
        for words, text in zip(
            (self.title, self.equation, self.numbers, self.meaning), page, strict=True
        ):
            words.setText(text)
        self.next.setText("Again" if stepper.page == len(order) - 1 else "Next")
        self.restore.setEnabled(bool(stepper.taken))
        self.checked.hide()
        self.accuracy.compare(stepper.original, network)
        for widget in (self.accuracy, self.outcome):
            widget.setVisible(bool(stepper.taken))
        if stepper.taken:
            first = replace(step, network=stepper.original)
            self.outcome.setText(
                f"Cost after {counted(stepper.taken, 'step')}: {first.cost_now:.4g} → {step.cost_now:.4g}"
            )
        self.diagram.show_scene(_scene(explainer, place))

    def _offer_label(self, network: Network) -> None:
        """A digit's own label is the right answer. Without one, its reading stands in."""
        shown, classes = self.subject.state.input, network.classes
        seen = shown.character or self.subject.character(network)
        refill(self.label, dict(enumerate(classes)))
        strokes = seen.mark.strokes if seen.mark else ()
        library = self.subject.state.drawings.read_by(network)
        named = library.find(strokes) if library and strokes and not shown.pen_is_down else None
        given = (
            shown.content.label if isinstance(shown.content, ReadyPixels) else named and named.label
        )
        known = (n for n, name in enumerate(classes) if given and same_class(given, name))
        label = next(known, int(seen.outputs.argmax()))
        if (
            shown.content,
            label,
            classes,
        ) != self._offered:  # otherwise the user's own choice stands
            self._offered = shown.content, label, classes
            show_value(self.label, label)

    def _pick(self, picked: Neuron) -> None:
        if self.step and self.step.network is self.stepper.network:
            self.stepper.pick(self.step, picked)
            self.hurry()

    def _turn(self, direction: int) -> None:
        self.stepper.turn(direction, len(places(self.stepper.network)))
        self.hurry()

    def _take(self) -> None:
        if self.step and self.stepper.take(self.step):
            self.hurry()
        elif self.step:
            say(self.checked, "That step would blow the weights up. Lower the learning rate.")

    def _restore(self) -> None:
        self.stepper.restore()
        self.hurry()

    def _check(self) -> None:
        if self.step:
            measured, found = self.step.checked_gradient(*self.stepper.weight(self.step))
            say(self.checked, f"By nudging: {measured:.7g}.  By backpropagation: {found:.7g}")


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
    flow = {"sum": 1, "pooling": 1, "error": -1}.get(kind, 0)
    source = explainer.source if neuron == explainer.neuron else None
    return Scene(step.network, step.image, values, links, caption, neuron, source, lit, flow=flow)

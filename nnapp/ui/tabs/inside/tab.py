"""Look inside the network in use, or follow one step of learning."""

import numpy as np
from PySide6.QtCore import QEvent, QSignalBlocker
from PySide6.QtWidgets import QTabWidget

from nnapp.explain.inspecting import Neuron, pixel_evidence, strongest_links
from nnapp.explain.stepping import half_trained
from nnapp.network.arrays import Floats
from nnapp.network.network import Network, Pass
from nnapp.storage.resources import mnist_part
from nnapp.training.examples import resized
from nnapp.ui.state import State
from nnapp.ui.tabs.inside.diagram import INPUT, Diagram, Scene, glow
from nnapp.ui.tabs.inside.neuron_panel import NeuronPanel, as_square
from nnapp.ui.tabs.inside.step_panel import StepPanel
from nnapp.ui.tasks import Task
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.canvas import Canvas
from nnapp.ui.widgets.controls import (
    GAP,
    STRETCH,
    Label,
    Panel,
    button,
    column,
    combo,
    heading,
    holder,
    note,
    row,
)
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.painted import CENTRE, ImageView
from nnapp.ui.widgets.view import View

LINKS = 96
NEURON, STEP = 0, 2  # places among the modes


class InsideTab(View):
    def __init__(self, state: State) -> None:
        super().__init__(pause_ms=25)
        self._state = state
        self._selected: Neuron | None = None
        self._half_trained: Network | None = None
        self._in_gallery: Network | None = None
        self._guessed = -1
        self.canvas = Canvas(
            state, "Draw here, and watch.\nA test digit stands in\nuntil you do.", 9
        )
        self.answer = Label(scale=2, bold=True, colour=theme.accent)
        self.answer.setAlignment(CENTRE)
        tip = "More ink on a blue pixel speaks for this digit, and on an orange one against it."
        self.evidence = ImageView("Evidence", tip, 9).fill_width()
        self.digit = combo("Evidence for", "The digit that the heat map is about.",
                           ["the answer", *"0123456789"], self.hurry)  # fmt: skip
        left = column(
            self.canvas, button("Clear", "Empty the canvas.", state.clear), self.answer,
            row(heading("For and against"), STRETCH), self.digit, self.evidence,
        )  # fmt: skip
        left.setSpacing(4)
        left.setStretch(0, 1)

        self.diagram, self.step_panel = Diagram(), StepPanel()
        self.neuron_panel = NeuronPanel(state.model.network)
        self.gallery = Gallery(
            "First-layer weights", "Each neuron's weights; click to select it.", 56
        )
        self.modes = QTabWidget(documentMode=True)
        self.modes.addTab(Panel(column(self.neuron_panel), 36), "Neuron")
        about = note("The pattern that each first-layer neuron looks for.")
        self.modes.addTab(
            holder(column(about, self.gallery, grow=self.gallery, margin=GAP)), "Weights"
        )
        self.modes.addTab(Panel(column(self.step_panel), 36), "Learning step")
        layout = row(left, self.diagram, self.modes, margin=GAP + 4)
        for place, share in enumerate((3, 11, 5)):
            layout.setStretch(place, share)
        self.setLayout(layout)

        self.preparing = Task(self)
        self.preparing.done.connect(self._prepared)
        self.diagram.picked.connect(self._pick)
        self.gallery.chosen.connect(lambda number: self._pick(Neuron(0, number)))
        self.modes.currentChanged.connect(self.hurry)
        self.neuron_panel.edited.connect(self._pick)
        self.step_panel.changed.connect(self.hurry)
        state.reading_changed.connect(self.invalidate)

    def refresh(self) -> None:
        network, stepping = self._state.model.network, self.modes.currentIndex() == STEP
        self._guess_label()
        if stepping and not self.step_panel.steps_network_in_use:
            if self._half_trained is None:
                self.preparing.start(lambda line: half_trained())
                return
            network = self._half_trained
        image = self._image(network.side)
        if stepping:
            network = self.step_panel.begin(network)
            self.diagram.show_scene(self.step_panel.show_step(network, image))
            flow = network.run(image.reshape(1, -1))
        else:
            self.neuron_panel.begin(network)
            flow = self.neuron_panel.network.run(image.reshape(1, -1))
            self._show_living(flow, image)
        outputs, threshold = flow.a[-1][:, 0], network.threshold or 0
        self.answer.setText(str(outputs.argmax()) if outputs.max() >= threshold else "?")
        digit = (
            self.digit.currentIndex() - 1 if self.digit.currentIndex() else int(outputs.argmax())
        )
        # Bare paper is paler, so that the drawing shows through.
        evidence = pixel_evidence(flow.network, image, digit) * (0.35 + 0.65 * image)
        self.evidence.set_image(theme.signed_image(evidence))

    def changeEvent(self, event: QEvent) -> None:
        self._in_gallery = None
        super().changeEvent(event)

    def _show_living(self, flow: Pass, image: Floats) -> None:
        original, selected = self.neuron_panel.original, self._selected
        if (
            not selected
            or selected.layer >= len(flow.a)
            or selected.number >= len(flow.a[selected.layer])
        ):
            selected = Neuron(0, int(flow.z[0].argmax()))
        if self.modes.currentIndex() == NEURON:
            self.neuron_panel.show_neuron(flow, selected)
        elif original is not self._in_gallery:
            self._in_gallery, weights = original, original.weights[0]
            self.gallery.fill(len(weights), lambda number: as_square(weights[number]))
        self.diagram.show_scene(Scene(
            image, [glow(a) for a in flow.a], strongest_links(flow, LINKS, selected),
            "The strongest links: blue excites, orange calms", selected, off=self.neuron_panel.off,
        ))  # fmt: skip

    def _image(self, side: int) -> Floats:
        character = self._state.character
        image = character.image if character else mnist_part("test").image(0)
        return np.reshape(resized(image.reshape(1, -1), side), (side, side))

    def _guess_label(self) -> None:
        """Offer the reading as the right answer, until the user says otherwise."""
        character = self._state.character
        guess = int(character.outputs.argmax() if character else mnist_part("test").labels[0])
        if guess != self._guessed:
            self._guessed = guess
            with QSignalBlocker(self.step_panel.label):
                self.step_panel.label.setCurrentIndex(guess)

    def _pick(self, neuron: Neuron) -> None:
        if self.modes.currentIndex() == STEP:
            self.step_panel.pick(neuron)
        elif neuron.layer != INPUT:
            self._selected = neuron
        self.hurry()

    def _prepared(self, network: Network) -> None:
        self._half_trained = network
        self.hurry()

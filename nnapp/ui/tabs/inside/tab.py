"""Look inside the network in use, or follow one step of learning."""

from PySide6.QtCore import QEvent, QSignalBlocker
from PySide6.QtWidgets import QTabWidget

from nnapp.explain.inspecting import pixel_evidence, strongest_links
from nnapp.explain.stepping import half_trained
from nnapp.explain.tracing import INPUT, Neuron, Trace
from nnapp.handwriting.reading import Character, read_pixels, reread
from nnapp.network.network import Network
from nnapp.state.input import ReadyPixels
from nnapp.storage.resources import mnist_part
from nnapp.training.classes import same_class
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.inside.diagram import Diagram, Scene, glow
from nnapp.ui.tabs.inside.neuron_panel import NeuronPanel, as_squares
from nnapp.ui.tabs.inside.step_panel import StepPanel
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.canvas import Canvas
from nnapp.ui.widgets.controls import (
    GAP,
    STRETCH,
    Label,
    Panel,
    button,
    choose,
    column,
    combo,
    heading,
    holder,
    narrow,
    note,
    refill,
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
        self._offered: object = None
        self.canvas = Canvas(
            state, "Draw here, and watch.\nA test digit stands in\nuntil you do.", 9
        )
        self.answer = Label(scale=2, bold=True, colour=theme.accent)
        self.answer.setAlignment(CENTRE)
        self.answer.setMinimumWidth(1)  # a long name is no reason to widen the column
        tip = "More ink on a blue pixel speaks for this digit, and on an orange one against it."
        self.evidence = ImageView("Evidence", tip, 9).fill_width()
        self.digit = combo("Evidence for", "The digit that the heat map is about.",
                           [], self.hurry)  # fmt: skip
        narrow(self.digit, 9)
        left = column(
            self.canvas, button("Clear", "Empty the canvas.", state.input.clear), self.answer,
            row(heading("For and against"), STRETCH), self.digit, self.evidence,
        )  # fmt: skip
        left.setSpacing(4)
        left.setStretch(0, 1)

        self.diagram, self.step_panel = Diagram(), StepPanel(state)
        self.neuron_panel = NeuronPanel(state)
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

        self._preparing = state.workers.job()
        self.diagram.picked.connect(self._pick)
        self.gallery.chosen.connect(self._pick_row)
        self.modes.currentChanged.connect(self.hurry)
        self.neuron_panel.edited.connect(self._pick)
        self.step_panel.changed.connect(self.hurry)
        state.reading_changed.connect(self.invalidate)
        state.drawings_changed.connect(self.invalidate)

    def refresh(self) -> None:
        network, stepping = self._state.network.model.network, self.modes.currentIndex() == STEP
        refill(self.digit, {None: "the answer"} | dict(enumerate(network.classes)))
        self._offer_label(network.classes)
        self.step_panel.source.setVisible(network.for_digits)
        if stepping and network.for_digits and not self.step_panel.steps_network_in_use:
            if self._half_trained is None:
                self._preparing.start(lambda handle: half_trained(), self._prepared)
                return
            network = self._half_trained
        if stepping:
            self.step_panel.stepper.begin(network)
            network = self.step_panel.stepper.network
        else:
            self.neuron_panel.begin(network)
            network = self.neuron_panel.experiments.network
        character = self._state.input.character
        seen = reread(network, character) if character else _stand_in(network)
        image = seen.image
        if stepping:
            self.diagram.show_scene(self.step_panel.show_step(image))
        else:
            self._show_living(Trace(network, image))
        self.answer.setText(seen.name)
        chosen = self.digit.currentData()
        digit = int(seen.outputs.argmax()) if chosen is None else chosen
        # Bare paper is paler, so that the drawing shows through.
        evidence = pixel_evidence(network, image, digit) * (0.35 + 0.65 * image)
        self.evidence.set_image(theme.signed_image(evidence))

    def changeEvent(self, event: QEvent) -> None:
        self._in_gallery = None
        super().changeEvent(event)

    def _show_living(self, trace: Trace) -> None:
        original, selected = self.neuron_panel.experiments.original, self._selected
        if (
            not selected
            or selected.layer >= len(trace.a)
            or selected.number >= len(trace.a[selected.layer])
        ):
            selected = Neuron(0, int(trace.z[0].argmax()))
        if self.modes.currentIndex() == NEURON:
            self.neuron_panel.show_neuron(trace, selected)
        elif original is not self._in_gallery:
            self._in_gallery, weights = original, original.weights[0]
            self.gallery.fill(len(weights), lambda number: as_squares(weights[number]))
        self.diagram.show_scene(Scene(
            trace.network, trace.image, [glow(a) for a in trace.a],
            strongest_links(trace, LINKS, selected),
            "The strongest links: blue excites, orange calms", selected,
            off=self.neuron_panel.experiments.off,
        ))  # fmt: skip

    def _offer_label(self, classes: tuple[str, ...]) -> None:
        """A digit's own label is the right answer. Without one, its reading stands in."""
        content, character = self._state.input.content, self._state.input.character
        seen = character or _stand_in(self._state.network.model.network)
        refill(self.step_panel.label, dict(enumerate(classes)))
        strokes = character.mark.strokes if character and character.mark else ()
        named = (
            self._state.drawings.find(strokes)
            if strokes and not self._state.input.pen_is_down
            else None
        )
        given = content.label if isinstance(content, ReadyPixels) else named and named.label
        known = (n for n, name in enumerate(classes) if given and same_class(given, name))
        label = next(known, int(seen.outputs.argmax()))
        if (content, label, classes) != self._offered:  # otherwise the user's own choice stands
            self._offered = content, label, classes
            with QSignalBlocker(self.step_panel.label):
                choose(self.step_panel.label, label)

    def _pick(self, neuron: Neuron) -> None:
        if self.modes.currentIndex() == STEP:
            self.step_panel.pick(neuron)
        elif neuron.layer != INPUT:
            self._selected = neuron
        self.hurry()

    def _pick_row(self, row: int) -> None:
        """A first-layer neuron, or the middle of a filter's map."""
        _, rows, columns = self.neuron_panel.experiments.original.shapes[1]
        self._pick(Neuron(0, (row * rows + rows // 2) * columns + columns // 2))

    def _prepared(self, network: Network) -> None:
        self._half_trained = network
        self.hurry()


def _stand_in(network: Network) -> Character:
    image = mnist_part("test").image(0) * network.for_digits
    return read_pixels(network, image).characters[0]

"""Look inside the network in use, or follow one step of learning."""

from PySide6.QtCore import QEvent, QSignalBlocker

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
    Button,
    Label,
    Line,
    Views,
    caption,
    choose,
    combo,
    heading,
    narrow,
    note,
    refill,
    say,
)
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.layout import GAP, WIDE_GAP, Card, Panel, column, holder, page, row, shared
from nnapp.ui.widgets.painted import ImageView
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
        hint = "Draw here, and watch. A test digit stands in until you do."
        self.canvas = Canvas(state.input, state.input_changed, state.reading_changed, hint, 6)
        self.answer = Line(role="score", tone="accent")
        clear = Button("Clear", "Empty the canvas. Key: Escape.", state.input.clear, "round", "bin")
        drawing = Card(
            column(
                heading("Your drawing"),
                self.canvas,
                row(state.folding(caption("It reads")), self.answer, clear, grow=self.answer),
                grow=self.canvas,
            )
        )
        tip = "More ink on a blue pixel speaks for this answer, and on an orange one against it."
        self.evidence = ImageView("Evidence", tip, 4)
        self.digit = narrow(
            combo("Evidence for", "The answer that the heat map is about.", [], self.hurry), 9
        )
        evidence = Card(
            column(heading("For and against"), self.digit, self.evidence, grow=self.evidence)
        )
        self.diagram, self.step_panel, self.neuron_panel = (
            Diagram(),
            StepPanel(state),
            NeuronPanel(state),
        )
        self.gallery = Gallery(
            "First-layer weights", "Each neuron's weights; click to select it.", 56
        )
        about = note("The pattern that each first-layer neuron or filter looks for.")
        weights = holder(column(about, self.gallery, grow=self.gallery))
        self.modes = Views("What to look at", {
            "Neuron": (Panel(column(self.neuron_panel), 290), "One neuron in close-up."),
            "Weights": (weights, "The first layer's patterns."),
            "Learning step": (Panel(column(self.step_panel), 290), "One step of learning, part by part."),
        })  # fmt: skip
        self.notice = Label(role="caption", tone="notice", wrap=True)
        left = shared(column(drawing, state.folding(evidence), gap=WIDE_GAP), 1, 1)
        middle = Card(column(self.notice, self.diagram, grow=self.diagram), (GAP, GAP))
        right = Card(column(self.modes.bar, self.modes, grow=self.modes), (WIDE_GAP, WIDE_GAP))
        self.setLayout(shared(page(row(left, middle, right)), 4, 11, 6))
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
        in_use = network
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
        seen = (
            reread(network, self._state.input.reading, self._state.input.selected)
            if character
            else _stand_in(network)
        )
        image = seen.image
        if stepping:
            self.diagram.show_scene(self.step_panel.show_step(image))
        else:
            self._show_living(Trace(network, image))
        self.answer.setText(seen.name)
        other = (
            "a half-trained 784-15-10 network"
            if stepping and self.step_panel.stepper.original is not in_use
            else "a changed copy"
        )
        say(self.notice, f"Showing {other}, and not the network in use." * (network is not in_use))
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
        library = self._state.drawings.read_by(self._state.network.model.network)
        named = (
            library.find(strokes)
            if library and strokes and not self._state.input.pen_is_down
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

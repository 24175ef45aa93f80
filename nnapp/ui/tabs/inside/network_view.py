"""The network in use at work on the drawing: its main neurons, all of them, or its first weights."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QImage, QResizeEvent

from nnapp.experiments.samples import Sample
from nnapp.explain.inspecting import pixel_evidence, strongest_links
from nnapp.explain.pathway import Column, pathway
from nnapp.explain.responses import favourites
from nnapp.explain.tracing import INPUT, Neuron, Trace, layer_name, row_of
from nnapp.network.arrays import Integers
from nnapp.network.dense import Dense
from nnapp.network.network import Network
from nnapp.state.derived import Derived
from nnapp.training.examples import PER_LEVEL, Examples
from nnapp.ui.tabs.inside.diagram import Diagram, Scene, glow
from nnapp.ui.tabs.inside.feature_maps import FeatureMaps
from nnapp.ui.tabs.inside.mattered import Mattered
from nnapp.ui.tabs.inside.neuron_panel import NeuronPanel, as_squares
from nnapp.ui.tabs.inside.subject import InsideView, Subject
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import (
    Button,
    Label,
    Line,
    combo,
    heading,
    narrow,
    note,
    refill,
    say,
    show_value,
)
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.layout import GAP, PADDING, WIDE_GAP, Card, Panel, column, row, shared
from nnapp.ui.widgets.painted import ImageView
from nnapp.ui.widgets.segments import Segments

LINKS, FEW = 96, 5
_DETAILS = {
    "few": ("Main neurons", "The few that mattered most for this drawing."),
    "all": ("All", "Every neuron, and the strongest links."),
    "weights": ("Weights", "The pattern that each neuron of the first layer looks for."),
}
_FILTERS = {"weights": ("Filters", "Each filter, and the map that it makes of the drawing.")}


class NetworkView(InsideView):
    crowded = Signal(bool)  # whether it needs the drawing's room too

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self._selected: Neuron | None = None
        self._in_gallery: object = None
        self._favourites: Derived[list[Integers]] = self.derived()
        self.detail = Segments("How much to show", _DETAILS, self.hurry)
        self.options = self.detail.framed()
        tip = "More ink on a blue pixel speaks for this answer, and on an orange one against it."
        self.evidence = ImageView("Evidence", tip, 3)
        self.digit = narrow(
            combo("Evidence for", "The answer that the heat map is about.", [], self.hurry), 9
        )
        key = Line("Ink on blue is for")
        self.side = Card(
            column(
                heading("For and against"),
                self.digit,
                self.evidence,
                key,
                grow=self.evidence,
                gap=4,
            )
        )
        self.mattered, self.diagram, self.maps = Mattered(), Diagram(), FeatureMaps()
        self.gallery = Gallery(
            "First-layer weights", "Each neuron's weights; click to select it.", 56
        )
        self.layer = narrow(
            combo("Layer of maps", "Which layer's maps to show.", [], self._layer_chosen), 9
        )
        self.title, self.about = Line(role="title", tone=""), note()
        self.notice = Label(role="caption", tone="notice", wrap=True)
        self._pictures = (self.mattered, self.diagram, self.gallery, self.maps)
        self.panel = NeuronPanel(subject)
        self.fold = Button(
            "Back to the drawing", "Close this close-up.", self.deselect, "link", "back"
        )
        self._panel_card = Card(
            column(self.fold, Panel(column(self.panel), 270), gap=2), (WIDE_GAP, WIDE_GAP)
        )
        pictures = row(*self._pictures)
        main = Card(
            column(
                row(self.title, self.layer, grow=self.title),
                self.about,
                self.notice,
                pictures,
                grow=pictures,
                gap=4,
            ),
            (PADDING, GAP),
        )
        self.setLayout(shared(row(main, self._panel_card, gap=WIDE_GAP), 7, 3))
        for hidden in (*self._pictures[1:], self.layer):
            hidden.hide()
        for source in (
            self.mattered.picked,
            self.diagram.picked,
            self.maps.picked,
            self.panel.edited,
        ):
            source.connect(self._pick)
        self.gallery.chosen.connect(lambda number: self._pick(Neuron(0, number)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def refresh(self) -> None:
        in_use, sample = self.subject.network, self.subject.sample
        if in_use.sizes != self.panel.experiments.original.sizes:
            self._selected = None
        self.panel.begin(in_use)
        network, has_maps = self.panel.experiments.network, not isinstance(in_use.layers[0], Dense)
        seen = self.subject.character(network)
        self.subject.was_read.emit(seen)
        trace = Trace(network, seen.image)
        columns = pathway(trace, FEW, FEW, 3)
        self.detail.refill(_DETAILS | _FILTERS if has_maps else _DETAILS)
        shown = {
            "few": self.mattered,
            "all": self.diagram,
            "weights": self.maps if has_maps else self.gallery,
        }[self.detail.value]
        selected = self._selected or _main_neuron(trace, columns)
        if shown is self.maps and isinstance(network.layers[selected.layer], Dense):
            selected = _main_neuron(trace, columns)
        examples = sample and sample.examples
        liked = (
            self._favourites.get(
                (in_use, examples), lambda handle: favourites(in_use, examples, handle.check)
            )
            if examples
            else None
        )
        for picture in self._pictures:
            picture.setVisible(picture is shown)
        self.layer.setVisible(shown is self.maps)
        if shown is self.mattered:
            self._name("The neurons that mattered most", _about_tiles(network, sample))
            self.mattered.show_path(
                trace, columns, selected, partial(_picture, trace, examples or None, liked)
            )
        elif shown is self.diagram:
            self._name("Every neuron", "")
            links = strongest_links(trace, LINKS, selected)
            self.diagram.show_scene(
                Scene(
                    network,
                    trace.image,
                    [glow(a) for a in trace.a],
                    links,
                    "The strongest links: blue excites, orange calms",
                    selected,
                    off=self.panel.experiments.off,
                )
            )
        elif shown is self.maps:
            self._show_maps(trace, selected)
        else:
            self._show_weights(in_use)
        say(
            self.notice,
            "Showing a changed copy, and not the network in use." * (network is not in_use),
        )
        # Where there is no room for both, the close-up waits until it is asked for.
        is_asked_for = self.subject.is_narrow and bool(self._selected) and shown is not self.maps
        self._panel_card.setVisible(is_asked_for or not self.subject.is_narrow)
        self.fold.setVisible(is_asked_for)
        self.crowded.emit(is_asked_for)
        self.panel.show_neuron(trace, selected, selected == self._selected)
        self.panel.show_favourites(
            sample, liked[selected.layer][row_of(network, selected)] if liked else None
        )
        self._show_evidence(trace)

    def deselect(self) -> None:
        self._pick(Neuron(INPUT, 0))

    def _name(self, title: str, about: str) -> None:
        self.title.setText(title)
        say(self.about, about)

    def _show_maps(self, trace: Trace, cell: Neuron) -> None:
        network = trace.network
        refill(
            self.layer,
            {
                n: layer_name(network, n)
                for n, layer in enumerate(network.layers)
                if not isinstance(layer, Dense)
            },
        )
        show_value(self.layer, cell.layer)
        self.maps.show_maps(trace, cell)
        what = "Each small filter slides over the drawing, and makes the map beside it."
        what = (
            what
            if cell.layer == 0
            else f"Each map is made from those of {layer_name(network, cell.layer - 1).lower()}."
        )
        self._name(
            "Filters and their maps",
            f"{what} Point at a cell: this one's sum is {trace.z[cell.layer][cell.number]:.2f}.".replace(
                "is -", "is −"
            ),
        )

    def _show_weights(self, network: Network) -> None:
        self._name(
            "What the first layer looks for",
            "Ink on blue excites a neuron, and ink on orange calms it.",
        )
        if (network, theme.look.dark, theme.look.scale) != self._in_gallery:
            self.gallery.set_side(theme.px(64))
            self._in_gallery, weights = (
                (network, theme.look.dark, theme.look.scale),
                network.weights[0],
            )
            self.gallery.fill(len(weights), lambda number: as_squares(weights[number]))

    def _show_evidence(self, trace: Trace) -> None:
        refill(self.digit, {None: "the answer"} | dict(enumerate(trace.network.classes)))
        chosen = self.digit.currentData()
        output = int(trace.a[-1].argmax()) if chosen is None else chosen
        # Bare paper is paler, so that the drawing shows through.
        evidence = pixel_evidence(trace.network, trace.image, output) * (0.35 + 0.65 * trace.image)
        self.evidence.set_image(theme.signed_image(evidence))

    def _layer_chosen(self) -> None:
        if trace := self.maps.trace:
            layer = self.layer.currentData()
            self._pick(Neuron(layer, int(trace.a[layer].argmax())))

    def _pick(self, neuron: Neuron) -> None:
        self._selected = None if neuron.layer == INPUT else neuron
        self.hurry()


def _main_neuron(trace: Trace, columns: list[Column]) -> Neuron:
    """The first layer's, since its weights are a picture."""
    if len(columns) == 1:
        return Neuron(0, int(trace.a[0].argmax()))
    return Neuron(0, int(columns[0].neurons[np.abs(columns[1].wires).sum(axis=0).argmax()]))


def _picture(
    trace: Trace, examples: Examples | None, liked: list[Integers] | None, neuron: Neuron
) -> QImage:
    network = trace.network
    if not isinstance(network.layers[neuron.layer], Dense):
        own = trace.a[neuron.layer].reshape(network.shapes[neuron.layer + 1])[
            row_of(network, neuron)
        ]
        return theme.signed_image(own, None, theme.well())
    if neuron.layer == 0:
        return as_squares(network.weights[0][neuron.number])
    if not (examples and liked):
        return QImage()
    return theme.ink_image(
        1.4 * PER_LEVEL * examples.images[liked[neuron.layer][neuron.number]].mean(axis=0)
    )


def _about_tiles(network: Network, sample: Sample | None) -> str:
    if len(network.layers) == 1:
        return "There is no hidden layer, so each output weighs the pixels directly."
    first = "weights" if isinstance(network.layers[0], Dense) else "maps"
    is_deep = (
        any(isinstance(layer, Dense) for layer in network.layers[1:-1])
        and sample
        and sample.examples
    )
    deeper = (
        f", and deeper ones the {sample.noun} that excite them most" if sample and is_deep else ""
    )
    return f"The first tiles show {first}{deeper}."

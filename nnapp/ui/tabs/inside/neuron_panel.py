"""One neuron in close-up, and experiments on a copy of its network."""

import re
from dataclasses import replace
from math import isqrt

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from nnapp.experiments.samples import Sample
from nnapp.explain.inspecting import Experiments
from nnapp.explain.responses import FAVOURITES
from nnapp.explain.tracing import Neuron, Trace, layer_name, neuron_name
from nnapp.network.arrays import Floats, Integers
from nnapp.network.convolution import Convolution
from nnapp.network.dense import Dense
from nnapp.network.network import Network
from nnapp.network.pooling import Pooling
from nnapp.network.shapes import Shape
from nnapp.training.examples import Examples
from nnapp.ui.tabs.inside.accuracy import AccuracyChange
from nnapp.ui.tabs.inside.grids import mosaic
from nnapp.ui.tabs.inside.subject import Subject
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, Label, Switch, caption, described, note
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.layout import STRETCH, column, row
from nnapp.ui.widgets.painted import CENTRE, Curve, ImageView


class NeuronPanel(QWidget):
    edited = Signal(object)  # the neuron on show

    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self.experiments = self._set_aside = Experiments(subject.network)
        self._neuron = Neuron(0, 0)
        self._liked: Examples | None = None
        self.title, self.sums, self.curve = (
            Label(role="strong", wrap=True),
            Label(role="caption", wrap=True),
            Curve(),
        )
        self.likes = note()
        self.favourites = Gallery(
            "Favourites", "The examples that excite it most. Click one to try it.", 34
        )
        self.favourites.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.favourites.chosen.connect(lambda n: self._liked and subject.look_at(self._liked, n))
        self.inputs = ImageView("Its input", "What this neuron hears.", 3)
        self.weights = ImageView(
            "Weights", "Blue inputs excite this neuron; orange ones calm it.", 3
        )
        self.products = ImageView("Weights times input", "What each input adds to the sum.", 3)
        self._heard = caption()
        pictures = row(gap=4)
        for view, words in (
            (self.inputs, self._heard),
            (self.weights, caption("× weights")),
            (self.products, caption("= terms")),
        ):
            pair = column(view.fill_width(), gap=2)
            pair.addWidget(words, alignment=CENTRE)
            pictures.addLayout(pair, 1)
        self.bias = described(
            QDoubleSpinBox(), "Bias", "Try another bias for this neuron, on a copy."
        )
        self.bias.setRange(-1e6, 1e6)
        self.bias.setSingleStep(0.5)
        self.bias.valueChanged.connect(self._bias_changed)
        self.switch = Switch(
            "Off", "See what the network does without this neuron.", self._switched
        )
        self.restore = Button("Restore all", "Undo every experiment.", self._restore)
        self.accuracy = AccuracyChange(subject.state)
        controls = row(Label("Bias"), self.bias, self.switch, STRETCH)
        self.setLayout(
            column(
                self.title,
                self.likes,
                self.favourites,
                pictures,
                self.sums,
                self.curve,
                controls,
                row(self.restore, STRETCH),
                self.accuracy,
                STRETCH,
                grow=self.curve,
                gap=6,
            )
        )

    def begin(self, network: Network) -> None:
        """The last experiments wait, in case their network comes back into use."""
        present, aside = self.experiments, self._set_aside
        if network is not present.original:
            self.experiments = aside if aside.original is network else Experiments(network)
            self._set_aside = present if present.network is not present.original else aside

    def show_neuron(self, trace: Trace, neuron: Neuron, was_chosen: bool) -> None:
        (layer, number), network = neuron, trace.network
        self._neuron, own = neuron, network.layers[layer]
        main = f"What mattered most in {layer_name(network, layer).lower()}"
        self.title.setText(
            neuron_name(network, neuron) if was_chosen or layer == trace.last else main
        )
        self._heard.setText("Input" if isinstance(own, Dense) else "Patch")
        wires, bias = trace.wires(neuron), trace.bias(neuron)
        heard = trace.inputs_to(layer)[wires.sources]
        products = wires.weights * heard
        for view, values in (
            (self.inputs, heard),
            (self.weights, wires.weights),
            (self.products, products),
        ):
            if isinstance(own, Convolution):  # a square for each map that it reads
                cells = np.zeros_like(own.theta[:1])
                cells[0, wires.columns] = values
                view.set_image(as_squares(replace(own, theta=cells).weights[0]))
            else:
                view.set_image(as_squares(values))
        z, function = trace.z[layer][number : number + 1], own.activation
        sums = (
            f"terms {products.sum():.2f} + bias {bias:.2f} = {z[0]:.2f}\n"
            f"{function}({z[0]:.2f}) = {trace.a[layer][number]:.3f}"
        )
        if isinstance(own, Pooling):
            sums = f"The {'largest' if own.kind == 'max' else 'mean'} of its window is {z[0]:.3f}"
        self.sums.setText(re.sub(r"-(?=\d)", "−", sums))
        self.curve.setVisible(function != "softmax" and not isinstance(own, Pooling))
        self.curve.show_function([function], z)
        with QSignalBlocker(self.bias), QSignalBlocker(self.switch):
            if abs(self.bias.value() - bias) > 0.005:  # leave alone what is being typed
                self.bias.setValue(bias)
            self.switch.setChecked(self.experiments.is_off(neuron))
        self.bias.setEnabled(not (self.experiments.is_off(neuron) or isinstance(own, Pooling)))
        self.restore.setVisible(network is not self.experiments.original)
        self.accuracy.compare(self.experiments.original, network)

    def show_favourites(self, sample: Sample | None, rows: Integers | None) -> None:
        """With no `rows`, they are still being found."""
        self.likes.setText(
            sample.why_none or f"The {sample.noun} that excite it most" if sample else " "
        )
        self.favourites.setVisible(not (sample and sample.why_none))
        liked = self._liked = (
            sample.examples[rows] if sample and sample.examples and rows is not None else None
        )
        side = max((self.width() - 12) // FAVOURITES - 6, 12)
        self.favourites.set_side(side)
        self.favourites.setFixedHeight(side + 10)
        self.favourites.fill(
            len(liked or ()), lambda n: theme.ink_image(liked.image(n)) if liked else QImage()
        )

    def _bias_changed(self, bias: float) -> None:
        self.experiments.set_bias(self._neuron, bias)
        self.edited.emit(self._neuron)

    def _switched(self) -> None:
        self.experiments.switch(self._neuron)
        self.edited.emit(self._neuron)

    def _restore(self) -> None:
        self.experiments = self._set_aside = Experiments(self.experiments.original)
        self.edited.emit(self._neuron)


def as_squares(values: Floats) -> QImage:
    """A first-layer neuron's weights make a picture, and a filter's make one for each map."""
    if values.ndim == 1:
        side = isqrt(len(values) - 1) + 1
        values = np.pad(values, (0, side * side - len(values))).reshape(1, side, side)
    width, cells = mosaic(Shape(*values.shape), isqrt(len(values) - 1) + 1)
    tiles = np.full(width * width, np.nan)
    tiles[cells] = values.ravel()
    return theme.signed_image(tiles.reshape(width, width), float(np.abs(values).max()) * 0.8 or 1)

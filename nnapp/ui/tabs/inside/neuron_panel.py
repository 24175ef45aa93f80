"""One neuron in close-up, and experiments on a copy of its network."""

from math import isqrt

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from nnapp.explain.inspecting import Experiments, Neuron, contributions
from nnapp.network.arrays import Floats
from nnapp.network.network import Network, Pass
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.inside.accuracy import AccuracyChange
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import (
    STRETCH,
    Label,
    button,
    check_box,
    column,
    described,
    heading,
    row,
)
from nnapp.ui.widgets.painted import CENTRE, Curve, ImageView


class NeuronPanel(QWidget):
    edited = Signal(object)  # the neuron on show

    def __init__(self, state: State) -> None:
        super().__init__()
        self.experiments = Experiments(state.network.model.network)
        self._neuron = Neuron(0, 0)
        self.title, self.sums, self.curve = heading(""), Label(wrap=True), Curve()
        self.weights = ImageView(
            "Weights", "Blue inputs excite this neuron; orange ones calm it.", 7
        )
        self.products = ImageView("Weights times input", "What each input adds to the sum.", 7)
        pictures = row()
        for view, caption in ((self.weights, "Weights"), (self.products, "Weights × input")):
            pair = column(view.fill_width())
            pair.setSpacing(2)
            pair.addWidget(Label(caption, colour=theme.muted), alignment=CENTRE)
            pictures.addLayout(pair)
        self.bias = described(
            QDoubleSpinBox(), "Bias", "Try another bias for this neuron, on a copy."
        )
        self.bias.setRange(-1e6, 1e6)
        self.bias.setSingleStep(0.5)
        self.bias.valueChanged.connect(self._bias_changed)
        self.switch = check_box(
            "Off", "See what the network does without this neuron.", self._switched
        )
        self.restore = button("Restore all", "Undo every experiment.", self._restore)
        self.accuracy = AccuracyChange(state)
        controls = row(Label("Bias"), self.bias, self.switch, STRETCH)
        self.setLayout(column(self.title, pictures, self.sums, self.curve, controls,
                              row(self.restore, STRETCH), self.accuracy, STRETCH, grow=self.curve,
                              margin=8))  # fmt: skip

    def begin(self, network: Network) -> None:
        """Drop any experiments, if this is another network."""
        if network is not self.experiments.original:
            self.experiments = Experiments(network)

    def show_neuron(self, flow: Pass, neuron: Neuron) -> None:
        (layer, number), network = neuron, flow.network
        self._neuron = neuron
        is_output = layer == len(network.thetas) - 1
        place = f"Neuron {number} of hidden layer {layer + 1}"
        self.title.setText(f"The output neuron for {number}" if is_output else place)
        products, bias = contributions(flow, neuron), float(network.biases[layer][number])
        self.weights.set_image(as_square(network.weights[layer][number]))
        self.products.set_image(as_square(products))
        z, function = flow.z[layer][number], network.functions[layer]
        self.sums.setText(
            f"sum {products.sum():.2f} + bias {bias:.2f} = {z[0]:.2f}\n"
            f"{function}({z[0]:.2f}) = {flow.a[layer][number, 0]:.3f}".replace("-", "−")
        )
        self.curve.setVisible(function != "softmax")  # it has no curve of its own
        self.curve.show_function([function], z)
        with QSignalBlocker(self.bias), QSignalBlocker(self.switch):
            if abs(self.bias.value() - bias) > 0.005:  # leave alone what is being typed
                self.bias.setValue(bias)
            self.switch.setChecked(neuron in self.experiments.off)
        self.bias.setEnabled(neuron not in self.experiments.off)
        self.restore.setEnabled(network is not self.experiments.original)
        self.accuracy.compare(self.experiments.original, network)

    def _bias_changed(self, bias: float) -> None:
        self.experiments.set_bias(self._neuron, bias)
        self.edited.emit(self._neuron)

    def _switched(self) -> None:
        self.experiments.switch(self._neuron)
        self.edited.emit(self._neuron)

    def _restore(self) -> None:
        self.experiments = Experiments(self.experiments.original)
        self.edited.emit(self._neuron)


def as_square(values: Floats) -> QImage:
    """A first-layer neuron's weights make a picture. Any others are simply laid out in rows."""
    side = isqrt(len(values) - 1) + 1
    return theme.signed_image(np.pad(values, (0, side * side - len(values))).reshape(side, side))

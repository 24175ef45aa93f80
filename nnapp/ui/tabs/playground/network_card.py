"""The card on which the playground's network is built and its weights are set."""

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDoubleSpinBox, QMenu

from nnapp.explain.playground.plane import LARGEST_WEIGHT, MOST_LAYERS
from nnapp.explain.playground.problems import FEATURES, feature_name
from nnapp.state.playgrounds import Playgrounds
from nnapp.ui.tabs.playground.wiring import Counter, Wiring, weight_name
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, Label, Line, action, described, slider
from nnapp.ui.widgets.layout import GAP, PADDING, STRETCH, Card, column, holder, row
from nnapp.wording import counted

REACH = 30  # of the slider, which moves most finely near 0
_POSITIONS = np.linspace(-1, 1, 201)
_WEIGHTS = np.round(REACH * _POSITIONS * np.abs(_POSITIONS), 2)


class NetworkCard(Card):
    def __init__(self, playgrounds: Playgrounds) -> None:
        layout = column(gap=4)
        super().__init__(layout, (PADDING, GAP))
        self._playgrounds, self.wiring = playgrounds, Wiring()
        inputs = Button(
            "Inputs", "Give the network features made from x and y.", kind="dashed", icon="plus"
        )
        inputs.setMenu(menu := QMenu(self))
        self.features = {
            name: action(menu, feature_name(name), self._features_chosen) for name in FEATURES
        }
        for choice in self.features.values():
            choice.setCheckable(True)
        self.layers = Counter("layer", 0, MOST_LAYERS)
        self._hint = Line("Click a wire to set its weight.")
        self._name = Label(role="strong")
        self.slider = slider(
            "Weight slider", "Drag to change the weight.", len(_WEIGHTS) - 1, self._slid
        )
        self.value = described(QDoubleSpinBox(singleStep=0.1), "Weight", "Type the weight.")
        self.value.setKeyboardTracking(False)
        self.value.setRange(-LARGEST_WEIGHT / 2, LARGEST_WEIGHT / 2)
        self.value.valueChanged.connect(self._set_weight)
        self._editor = holder(row(self._name, self.slider, self.value, grow=self.slider))
        self._editor.hide()
        layout.addLayout(row(inputs, STRETCH, self.layers))
        layout.addWidget(self.wiring, 1)
        layout.addLayout(row(self._hint, self._editor))
        self.layers.changed.connect(self._count_layers)
        self.wiring.resized_layer.connect(self._resize_layer)
        self.wiring.picked.connect(self._show_weight)

    def show_network(self, pictures: list[list[QImage]]) -> None:
        plane = self._playgrounds.plane
        count = len(plane.settings.hidden)
        self.layers.show_count(
            count, counted(count, "hidden layer") if count else "No hidden layer"
        )
        for name, choice in self.features.items():
            choice.setChecked(name in plane.settings.features)
            choice.setEnabled(plane.settings.features != (name,))
        self.wiring.show_network(plane, pictures)
        self._show_weight()

    def _show_weight(self) -> None:
        which = self.wiring.selected
        self._hint.setFixedHeight(self.value.sizeHint().height())
        self._hint.setVisible(not which)
        self._editor.setVisible(bool(which))
        self.wiring.update()
        if which:
            weight = self._playgrounds.plane.weight(which)
            self._name.setText(f"{'Weight' if which.column else 'Bias'} {weight_name(which)}")
            self.value.setFixedWidth(theme.px(96))
            with QSignalBlocker(self.slider), QSignalBlocker(self.value):
                self.value.setValue(weight)
                if _WEIGHTS[self.slider.value()] != weight:
                    self.slider.setValue(int(np.abs(_WEIGHTS - weight).argmin()))

    def _slid(self) -> None:
        self._set_weight(_WEIGHTS[self.slider.value()])

    def _set_weight(self, value: float) -> None:
        plane, which = self._playgrounds.plane, self.wiring.selected
        if (
            which
            and which.layer < len(thetas := plane.network.thetas)
            and np.less(which[1:], thetas[which.layer].shape).all()
        ):
            self._playgrounds.do(plane.set_weight, which, value)

    def _features_chosen(self) -> None:
        if chosen := [name for name, choice in self.features.items() if choice.isChecked()]:
            self._playgrounds.change_plane(features=chosen)

    def _count_layers(self, count: int) -> None:
        hidden = self._playgrounds.plane.settings.hidden
        self._playgrounds.change_plane(hidden=(*hidden, hidden[-1] if hidden else 4)[:count])

    def _resize_layer(self, number: int, neurons: int) -> None:
        hidden = self._playgrounds.plane.settings.hidden
        self._playgrounds.change_plane(
            hidden=[neurons if n == number else size for n, size in enumerate(hidden)]
        )

"""A slider for each of one neuron's weights, and for its bias."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from nnapp.network.arrays import Floats
from nnapp.ui.widgets.controls import Label, described

MOST = 6
STEPS = 10  # for each unit of weight
REACH = 30


class Sliders(QWidget):
    moved = Signal(int, float)  # the column of Theta, where 0 is the bias

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(3)
        self.rows: dict[int, tuple[Label, QSlider, Label]] = {}
        for line, number in enumerate([*range(1, MOST), 0]):
            tip = "How much this input counts." if number else "How readily the neuron fires."
            name = f"Weight {number}" if number else "Bias"
            slider = described(QSlider(Qt.Orientation.Horizontal), name, tip)
            slider.setSingleStep(STEPS // 2)
            slider.valueChanged.connect(partial(self._moved, number))
            self.rows[number] = Label(), slider, Label()
            for place, widget in enumerate(self.rows[number]):
                grid.addWidget(widget, line, place)

    def show_neuron(self, theta: Floats, inputs: list[str]) -> None:
        names = ["bias", *inputs]
        for number, (name, slider, value) in self.rows.items():
            for widget in (name, slider, value):
                widget.setVisible(number < len(theta))
            if number < len(theta):
                name.setText(names[number])
                value.setText(f"{theta[number]:.1f}".replace("-", "−"))
                value.setMinimumWidth(self.fontMetrics().horizontalAdvance("−000.0"))
                reach = int(max(REACH, abs(theta[number])) * STEPS)
                with QSignalBlocker(slider):
                    slider.setRange(-reach, reach)
                    slider.setValue(round(theta[number] * STEPS))

    def _moved(self, number: int, position: int) -> None:
        self.moved.emit(number, position / STEPS)

"""The outputs, as bars. If there is no room for all, the strongest are shown."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSizePolicy

from nnapp.handwriting.reading import Character
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import Painted, rounded, width_of, write

WORTH_A_FIGURE = 0.1


class Bars(Painted):
    def __init__(self) -> None:
        super().__init__(
            "The outputs", "How strongly each output neuron fires, from 0 to 1.", (13, 6)
        )
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.outputs: dict[str, float] = {}

    def show_outputs(self, classes: tuple[str, ...], character: Character | None) -> None:
        values = character.outputs.tolist() if character else [0.0] * len(classes)
        self.outputs = dict(zip(classes, values, strict=True))
        self.update()

    def draw(self, painter: QPainter) -> None:
        widest = min(width_of(max(self.outputs, key=len, default=""), "strong"), theme.px(80))
        strongest = sorted(self.outputs, key=lambda name: -self.outputs[name])
        fitting = strongest[: self.width() // (widest + theme.px(10))]
        shown = [name for name in self.outputs if name in fitting]
        pitch, height = self.width() / (len(shown) or 1), self.height() - 1.2 * self.line
        places = {name: QRectF(n * pitch, 0, pitch, height) for n, name in enumerate(shown)}
        for name, place in places.items():
            value, inset = self.outputs[name], max(2, (pitch - theme.px(48)) / 2)
            track, is_top = place.adjusted(inset, 0, -inset, 0), name == strongest[0] and value > 0
            rounded(painter, track, theme.well(), radius=6)
            track.setTop(height - max(value * (height - self.line), 2))
            rounded(
                painter,
                track,
                theme.mix(theme.well(), theme.accent(), 1 if is_top else 0.2 + value),
                radius=min(6, track.height() / 2),
            )
            below = QRectF(place.left(), height, pitch, 1.2 * self.line)
            write(
                painter, below, name, "strong" if is_top else "body", "text" if is_top else "muted"
            )
        for name in fitting[:2]:
            if (value := self.outputs[name]) >= WORTH_A_FIGURE:
                width, top = width_of("0.00"), (1 - value) * (height - self.line)
                left = min(max(places[name].center().x() - width / 2, 0), self.width() - width)
                write(painter, QRectF(left, top, width, self.line), f"{value:.2f}")

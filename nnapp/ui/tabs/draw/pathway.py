"""A few neurons of each layer, lit by the character on show."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QSizePolicy

from nnapp.explain.pathway import Column
from nnapp.handwriting.reading import Character
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import Painted, rounded, width_of, write

COLOURED = 8  # wires into each layer; the weaker ones are only sketched in


class PathwayView(Painted):
    def __init__(self) -> None:
        tip = "A neuron is greener the more it fires. A blue wire excites, and an orange one calms."
        super().__init__("Which neurons light up", tip, (12, 6))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.columns: list[Column] = []
        self._character: Character | None = None

    def show_columns(self, columns: list[Column], character: Character | None) -> None:
        self.columns, self._character = columns, character
        self.update()

    def draw(self, painter: QPainter) -> None:
        if not self.columns:
            return
        character, side = self._character, theme.px(34)
        names = [character.classes[n] if character else "" for n in self.columns[-1].neurons]
        end = min(max(side, *(width_of(name, "title") + 12 for name in names)), self.width() / 4)
        picture = QRectF(0, (self.height() - side) / 2, side, side)
        across = np.linspace(side, self.width() - end / 2 - 1, len(self.columns) + 1)[1:].tolist()
        places = [[QPointF(side, self.height() / 2)] * self.columns[0].wires.shape[1]]
        for x, layer in zip(across, self.columns, strict=True):
            count = len(layer.neurons)
            places.append([QPointF(x, self.height() * (n + 0.5) / count) for n in range(count)])
        self._draw_wires(painter, places)
        rounded(painter, picture, theme.well())
        if character:
            painter.drawImage(picture, theme.ink_image(character.image))
        radius = min(self.height() / 14, theme.px(9), (across[0] - side) / 3)
        for layer, centres in zip(self.columns, places[1:], strict=True):
            for number, (glow, centre) in enumerate(zip(layer.glow.tolist(), centres, strict=True)):
                glow, is_output = glow * bool(character), layer is self.columns[-1]
                area = QRectF(0, 0, *(end, side) if is_output else (2 * radius, 2 * radius))
                area.moveCenter(centre)
                glow = (
                    (1 if glow > 0.5 else glow / 2) if is_output else glow
                )  # so that its name is legible
                rim = QPen(theme.accent() if glow > 0.1 else theme.outline())
                rounded(
                    painter,
                    area,
                    theme.mix(theme.paper(), theme.accent(), glow),
                    rim,
                    area.height() / 2,
                )
                if is_output:
                    write(
                        painter, area, names[number], "title", "on_accent" if glow == 1 else "text"
                    )

    def _draw_wires(self, painter: QPainter, places: list[list[QPointF]]) -> None:
        painter.setPen(QPen(theme.faint(), 0))
        painter.drawLines(
            [
                QLineF(a, b)
                for starts, ends in pairwise(places)
                for a in starts[: 1 if starts is places[0] else None]
                for b in ends
            ]
        )
        for layer, (starts, ends) in zip(self.columns, pairwise(places), strict=True):
            wires = layer.wires * bool(self._character)
            if starts is places[0]:
                wires = layer.glow[:, None] * bool(self._character) / 2
            weakest = float(np.sort(np.abs(wires), axis=None)[-COLOURED:][0])
            for target, source in np.argwhere(np.abs(wires) >= max(weakest, 0.03)).tolist():
                strength = float(wires[target, source])
                colour = theme.outline() if starts is places[0] else theme.signed(strength)
                painter.setPen(QPen(colour, 2.2 * abs(strength) if abs(strength) > 0.55 else 0))
                painter.drawLine(starts[source], ends[target])

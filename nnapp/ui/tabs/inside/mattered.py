"""The few neurons that mattered most for this drawing, each pictured by what it looks for."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPen

from nnapp.explain.pathway import Column
from nnapp.explain.tracing import INPUT, Neuron, Trace, short_name
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import (
    ARROWS,
    Painted,
    centred,
    paint_image,
    paint_wire,
    rounded,
    width_of,
    wire,
    write,
)

FAINTEST = 0.08  # of the strongest wire into its layer


class Mattered(Painted):
    picked = Signal(object)

    def __init__(self) -> None:
        tip = "Blue wires excite, orange ones calm, and bars show firing. Click, or use the arrow keys."
        super().__init__("The neurons that mattered most", tip, (12, 9))
        self.expanding()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.trace: Trace | None = None
        self.columns: list[Column] = []
        self._selected = Neuron(0, 0)
        self._pictures: dict[Neuron, QImage] = {}

    def show_path(
        self,
        trace: Trace,
        columns: list[Column],
        selected: Neuron,
        picture: Callable[[Neuron], QImage],
    ) -> None:
        self.trace, self.columns, self._selected = trace, columns, selected
        hidden = (
            Neuron(n, int(k)) for n, column in enumerate(columns[:-1]) for k in column.neurons
        )
        self._pictures = {neuron: picture(neuron) for neuron in hidden}
        self.update()

    def tiles(self) -> dict[Neuron, QRectF]:
        room = QRectF(self.rect()).adjusted(3, 2.4 * self.line, -3, -3)
        pitch = room.width() / (len(self.columns) + 1)
        most = max((len(column.neurons) for column in self.columns), default=1)
        side = min(0.62 * pitch, room.height() / most - 12, 6 * self.line)
        drawing = min(0.9 * pitch, 2 * side)
        tiles = {
            Neuron(INPUT, 0): centred(QPointF(room.left() + pitch / 2, room.center().y()), drawing)
        }
        for layer, column in enumerate(self.columns):
            step = room.height() / most
            for place, number in enumerate(column.neurons.tolist()):
                y = room.center().y() + (place - (len(column.neurons) - 1) / 2) * step
                tiles[Neuron(layer, number)] = centred(
                    QPointF(room.left() + (layer + 1.5) * pitch, y), side
                )
        return tiles

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for neuron, tile in self.tiles().items():
            if tile.contains(event.position()):
                self.picked.emit(neuron)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self.columns and (move := ARROWS.get(event.key()))):
            super().keyPressEvent(event)
            return
        layer, number = self._selected
        place = int(self.columns[layer].neurons.searchsorted(number)) + move[1]
        layer = (layer + move[0]) % len(self.columns)
        neurons = self.columns[layer].neurons
        self.picked.emit(Neuron(layer, int(neurons[place % len(neurons)])))

    def draw(self, painter: QPainter) -> None:
        if not (trace := self.trace):
            return
        tiles = self.tiles()
        layers = [
            [t for n, t in tiles.items() if n.layer == layer]
            for layer in range(INPUT, len(self.columns))
        ]
        self._draw_wires(painter, layers)
        rounded(painter, layers[0][0], theme.well())
        paint_image(painter, layers[0][0], theme.ink_image(trace.image))
        for layer, column in enumerate(self.columns):
            for number, glow in zip(column.neurons.tolist(), column.glow.tolist(), strict=True):
                neuron = Neuron(layer, number)
                if layer == trace.last:
                    self._draw_output(painter, tiles[neuron], trace, number)
                else:
                    self._draw_hidden(painter, tiles[neuron], self._pictures[neuron], glow)
                if neuron == self._selected:
                    rounded(
                        painter,
                        tiles[neuron].adjusted(-2, -2, 2, 2),
                        None,
                        QPen(theme.ink(), 2),
                        10,
                    )
        pitch = self.width() / len(layers)
        for layer, (tile, *others) in enumerate(layers, INPUT):
            title, size = (
                centred(QPointF(tile.center().x(), self.line / 2), pitch, self.line),
                trace.network.sizes[layer + 1],
            )
            name = short_name(trace.network, layer)
            write(painter, title, name if width_of(name) <= pitch else name.split()[-1][:3])
            count = f"{size:,}" if layer == INPUT else f"{1 + len(others)} of {size:,}"
            if width_of(count) <= pitch:
                write(painter, title.translated(0, self.line), count, "caption", "muted")

    def _draw_wires(self, painter: QPainter, layers: list[list[QRectF]]) -> None:
        for column, sources, targets in zip(self.columns, layers, layers[1:], strict=False):
            for row, target in zip(column.wires.tolist(), targets, strict=True):
                end = QPointF(target.left(), target.center().y())
                for strength, source in zip(row, sources, strict=False):
                    start = QPointF(source.right(), source.center().y())
                    if sources is layers[0]:
                        painter.strokePath(wire(start, end), QPen(theme.outline(), 0))
                    elif abs(strength) > FAINTEST:
                        paint_wire(painter, start, end, strength * abs(strength))

    def _draw_hidden(self, painter: QPainter, tile: QRectF, picture: QImage, glow: float) -> None:
        rounded(painter, tile, theme.well())
        if not picture.isNull():
            paint_image(painter, tile, picture)
        bar = QRectF(tile.left() + 4, tile.bottom() + 4, tile.width() - 8, 4)
        rounded(painter, bar, theme.faint(), radius=2)
        bar.setWidth(bar.width() * min(glow, 1))
        rounded(painter, bar, theme.accent(), radius=2)

    def _draw_output(self, painter: QPainter, tile: QRectF, trace: Trace, number: int) -> None:
        outputs = trace.a[-1]
        is_answer = number == outputs.argmax()
        token = "on_accent" if is_answer else "muted"
        rounded(painter, tile, theme.accent() if is_answer else theme.well())
        has_room = tile.height() > 2.4 * self.line
        name = trace.network.classes[number]
        role = "question" if has_room and width_of(name, "question") < tile.width() else "caption"
        write(painter, tile.translated(0, -0.45 * self.line * has_room), name, role, token)
        if has_room:
            write(
                painter,
                tile.translated(0, 0.7 * self.line),
                f"{outputs[number]:.2f}",
                "caption",
                token,
            )

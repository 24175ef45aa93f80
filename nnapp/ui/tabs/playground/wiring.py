"""The playground's network: each neuron's picture of the plane, and the wires between them."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise, zip_longest
from math import tanh

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen, QResizeEvent
from PySide6.QtWidgets import QFrame

from nnapp.explain.playground.plane import MOST_LAYERS, MOST_NEURONS, Plane, PlaneSettings, Weight
from nnapp.explain.playground.problems import GATES, feature_name, gate_of
from nnapp.network.arrays import Floats
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, Label
from nnapp.ui.widgets.layout import row
from nnapp.ui.widgets.painted import (
    ARROWS,
    CENTRE,
    RIGHT,
    Painted,
    centred,
    paint_image,
    paint_wire,
    rounded,
    width_of,
    wire,
    write,
)

MOST_CURVED = 48  # curves paint far more slowly than lines
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def weight_name(which: Weight) -> str:
    return f"w{which.column}".translate(_LOWERED) if which.column else "b"


class Counter(QFrame):
    changed = Signal(int)

    def __init__(self, noun: str, least: int, most: int) -> None:
        super().__init__()
        self._limits, self._count, self.words = (least, most), 0, Label(role="strong")
        self.words.setAlignment(CENTRE)
        self.fewer, self.more = (
            Button(
                f"{verb} a {noun}",
                f"{verb} a {noun}, and start again.",
                partial(self._step, by),
                "small",
                icon,
            )
            for verb, by, icon in (("Remove", -1, "minus"), ("Add", 1, "plus"))
        )
        self.setLayout(row(self.fewer, self.words, self.more, margin=2, gap=5))

    def show_count(self, count: int, words: str) -> None:
        self._count = count
        self.words.setText(words)
        self.fewer.setEnabled(count > self._limits[0])
        self.more.setEnabled(count < self._limits[1])

    def _step(self, by: int) -> None:
        self.changed.emit(self._count + by)


class Wiring(Painted):
    picked = Signal(object)  # a Weight, or None
    pointed = Signal(object)  # a tile's column and row, or None
    resized_layer = Signal(int, int)

    def __init__(self) -> None:
        tip = (
            "Each tile is one neuron's view. Blue wires are positive. Click, or use the arrow keys."
        )
        super().__init__("The network's wiring", tip, (14, 7))
        self.expanding()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.selected: Weight | None = None
        self._thetas: list[Floats] = []
        self._settings = PlaneSettings()
        self._pictures: list[list[QImage]] = []
        self.counters = [Counter("neuron", 1, MOST_NEURONS) for _ in range(MOST_LAYERS)]
        for number, counter in enumerate(self.counters):
            counter.setParent(self)
            counter.hide()
            counter.changed.connect(partial(self.resized_layer.emit, number))

    def show_network(self, plane: Plane, pictures: list[list[QImage]]) -> None:
        is_new = [*map(len, pictures)] != [*map(len, self._pictures)]
        self._thetas, self._settings, self._pictures = (
            plane.network.thetas,
            plane.settings,
            pictures,
        )
        if is_new:
            self.selected = None
            self._place_counters()
        self.update()

    def tiles(self) -> list[list[QRectF]]:
        """For the inputs, and then for each layer."""
        counts, line = [*map(len, self._pictures)], self.line
        top = theme.px(30) if len(counts) > 2 else 0
        room = QRectF(self.rect()).adjusted(width_of("sin x") + 4, top + 2, -2, -2)
        widest = min(room.width() / len(counts) * 0.55, 4.2 * line)
        columns = []
        for number, count in enumerate(counts):
            x = room.left() + widest / 2 + number * (room.width() - widest) / (len(counts) - 1)
            pitch = min(room.height() / count, 2.2 * widest)
            side = min(pitch - (line + 2 if self._has_gates else 3), widest)
            middles = (room.center().y() + (n - (count - 1) / 2) * pitch for n in range(count))
            columns.append(
                [centred(QPointF(x, y - self._has_gates * line / 2), max(side, 6)) for y in middles]
            )
        return columns

    def wires(self) -> Iterator[tuple[Weight, QPointF, QPointF]]:
        columns = self.tiles()
        for layer, (sources, targets) in enumerate(pairwise(columns)):
            starts = [QPointF(tile.right(), tile.center().y()) for tile in sources]
            for neuron, tile in enumerate(targets):
                end = QPointF(tile.left(), tile.center().y())
                for column, start in enumerate(starts, 1):
                    yield Weight(layer, neuron, column), start, end

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_counters()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        tile = self._tile_at(event.position())
        self._pick(
            Weight(tile[0] - 1, tile[1], 0) if tile and tile[0] else self._wire_at(event.position())
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointed.emit(self._tile_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self._thetas and (move := ARROWS.get(event.key()))):
            super().keyPressEvent(event)
            return
        thetas, now = self._thetas, self.selected or Weight(0, 0, 0)
        layer = (now.layer + move[0]) % len(thetas)
        place = 1 if move[0] else now.neuron * thetas[layer].shape[1] + now.column + move[1]
        self._pick(Weight(layer, *divmod(place % thetas[layer].size, thetas[layer].shape[1])))

    def draw(self, painter: QPainter) -> None:
        if not self._thetas:
            return
        wires, columns = [*self.wires()], self.tiles()
        is_curved, is_lone = len(wires) <= MOST_CURVED, len(columns) == 2
        for which, start, end in wires:
            if which == self.selected:
                painter.strokePath(self._path(start, end, is_curved), QPen(theme.ink(), 8))
                painter.strokePath(self._path(start, end, is_curved), QPen(theme.paper(), 5))
            paint_wire(
                painter,
                start,
                end,
                tanh(self._thetas[which.layer][which[1:]] / (3 if is_curved else 6)),
                is_curved,
            )
        for number, (tiles, pictures) in enumerate(zip(columns, self._pictures, strict=True)):
            for neuron, (tile, picture) in enumerate(zip(tiles, pictures, strict=True)):
                radius, is_picked = (
                    min(tile.width() / 5, 8),
                    self.selected == (number - 1, neuron, 0),
                )
                paint_image(painter, tile, picture, radius)
                rounded(
                    painter,
                    tile,
                    None,
                    QPen(theme.ink(), 3) if is_picked else QPen(theme.outline(), 0),
                    radius,
                )
                below = centred(
                    QPointF(tile.center().x(), tile.bottom() + self.line / 2 + 1), 90, self.line
                )
                if not number:
                    beside = QRectF(0, tile.top(), tile.left() - 5, tile.height())
                    write(
                        painter,
                        beside,
                        feature_name(self._settings.features[neuron]),
                        "caption",
                        "text",
                        RIGHT,
                    )
                elif self._has_gates:
                    write(painter, below, gate_of(self._thetas[number - 1][neuron]), "caption")
        if is_lone:
            self._write_weights(painter, wires, columns[1][0])

    @property
    def _has_gates(self) -> bool:
        return self._settings.problem in GATES and max(map(len, self._pictures)) <= 2

    def _write_weights(
        self,
        painter: QPainter,
        wires: list[tuple[Weight, QPointF, QPointF]],
        neuron: QRectF,
    ) -> None:
        places = {which: wire(start, end).pointAtPercent(0.25) for which, start, end in wires}
        places[Weight(0, 0, 0)] = QPointF(neuron.center().x(), neuron.top() - 0.7 * self.line)
        for which, place in places.items():
            words = f"{weight_name(which)} = {self._thetas[which.layer][which[1:]]:.2f}".replace(
                "-", "−"
            )
            label = centred(place, width_of(words) + 8, self.line)
            label.moveLeft(
                min(max(label.left(), wires[0][1].x() + 3), self.width() - label.width())
            )
            rounded(painter, label, theme.paper())
            write(painter, label, words)

    def _path(self, start: QPointF, end: QPointF, is_curved: bool) -> QPainterPath:
        if is_curved:
            return wire(start, end)
        path = QPainterPath(start)
        path.lineTo(end)
        return path

    def _tile_at(self, position: QPointF) -> tuple[int, int] | None:
        tiles = (
            (n, k, tile) for n, column in enumerate(self.tiles()) for k, tile in enumerate(column)
        )
        return next(((n, k) for n, k, tile in tiles if tile.contains(position)), None)

    def _wire_at(self, position: QPointF) -> Weight | None:
        wires, distances = [*self.wires()], {}
        for which, start, end in wires:
            if start.x() <= position.x() <= end.x():
                path = self._path(start, end, len(wires) <= MOST_CURVED)
                distances[which] = min(
                    QLineF(path.pointAtPercent(n / 40), position).length() for n in range(41)
                )
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest and distances[nearest] < 12 else None

    def _pick(self, which: Weight | None) -> None:
        self.selected = which
        self.picked.emit(which)

    def _place_counters(self) -> None:
        columns = self.tiles() if self._pictures else []
        for counter, tiles in zip_longest(self.counters, columns[1:-1]):
            counter.setVisible(bool(tiles))
            if tiles:
                pitch = columns[1][0].center().x() - columns[0][0].center().x()
                counter.show_count(len(tiles), str(len(tiles)))
                counter.words.setVisible(pitch > theme.px(76))
                counter.adjustSize()
                counter.move(round(tiles[0].center().x() - counter.width() / 2), 0)

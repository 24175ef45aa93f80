"""The network as a picture: the input image, each layer's neurons, and the links that matter."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent, QPainter, QPen

from nnapp.explain.inspecting import Link
from nnapp.explain.tracing import INPUT, Neuron
from nnapp.network.arrays import Floats
from nnapp.network.network import Network
from nnapp.ui.tabs.inside.grids import MOST_CIRCLES, Grid, laid_out
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import ARROWS, CENTRE, Painted

JOURNEY_MS, JOURNEYS = (
    1100,
    3.5,
)  # the arrows come to rest half-way, where a still picture shows them
MOST_ARROWS = 24


@dataclass(frozen=True)
class Scene:
    network: Network
    image: Floats
    values: list[Floats]  # for each layer, from -1 to 1
    links: list[Link]
    caption: str
    selected: Neuron | None = None
    source: int | None = None  # with `selected`, picks out one weight
    lit: set[int] | None = None  # the layers in the spotlight, if not all
    off: frozenset[Neuron] = frozenset()
    flow: int = (
        0  # 1 if values are travelling forward along the links, and -1 if errors are going back
    )


class Diagram(Painted):
    picked = Signal(object)  # a Neuron; in layer INPUT it is a pixel

    def __init__(self) -> None:
        tip = "Click a neuron, or use the arrow keys, with Shift to change layer."
        super().__init__("Network diagram", tip, (12, 7))
        self.expanding()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.scene: Scene | None = None
        self.travel = QVariantAnimation(self, startValue=0.0, endValue=JOURNEYS)
        self.travel.setDuration(int(JOURNEY_MS * JOURNEYS))
        self.travel.valueChanged.connect(lambda: self.update())

    def show_scene(self, scene: Scene | None) -> None:
        before, self.scene = self.scene, scene
        if not (scene and before and (scene.flow, scene.lit) == (before.flow, before.lit)):
            self.travel.stop()
            if scene and scene.flow:
                self.travel.start()
        self.update()

    def hideEvent(self, event: QHideEvent) -> None:
        self.travel.stop()

    def grids(self) -> dict[int, Grid]:
        if self.scene is None:
            return {}
        line = self.line
        names = min(
            max(map(self.fontMetrics().horizontalAdvance, self.scene.network.classes)), 6 * line
        )
        room = QRectF(self.rect()).adjusted(line, 2.2 * line, -1.2 * line - names, -2 * line)
        return laid_out(self.scene.network, room, line)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for layer, grid in self.grids().items():
            if (number := grid.number_at(event.position())) is not None:
                self.picked.emit(Neuron(layer, number))
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move, grids = ARROWS.get(event.key()), self.grids()
        if not (move and self.scene and self.scene.selected):
            super().keyPressEvent(event)
            return
        layer, number = self.scene.selected
        grid, shift = grids[layer], event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        columns = (
            grid.columns if grid.cells is None else self.scene.network.shapes[layer + 1].columns
        )
        if move[0] and (shift or not 0 <= number % columns + move[0] < columns):
            layer = (layer + move[0]) % (len(grids) - 1)
            self.picked.emit(Neuron(layer, number * grids[layer].count // grid.count))
        else:
            self.picked.emit(Neuron(layer, (number + move[0] + move[1] * columns) % grid.count))

    def draw(self, painter: QPainter) -> None:
        painter.setFont(theme.font("caption"))
        scene, grids, line = self.scene, self.grids(), self.line
        if scene is None:
            return
        last = len(scene.values) - 1
        for layer, grid in grids.items():
            if grid.count > MOST_CIRCLES or layer == INPUT:
                painter.setOpacity(self._opacity(layer))
                self._draw_block(painter, grid, scene, layer)
        painter.setOpacity(1)
        self._draw_links(painter, scene, grids)
        self._draw_arrows(painter, scene, grids)
        for layer, grid in grids.items():
            if grid.count <= MOST_CIRCLES and layer != INPUT:
                self._draw_circles(
                    painter,
                    grid,
                    scene.values[layer],
                    layer,
                    scene.network.classes * (layer == last),
                )
        spacing = min(
            b.area.center().x() - a.area.center().x() for a, b in pairwise(grids.values())
        )
        for layer, grid in grids.items():
            kind = "pixels" if layer == INPUT else "outputs" if layer == last else "neurons"
            painter.setPen(theme.ink() if scene.lit and layer in scene.lit else theme.muted())
            title = QRectF(grid.area.center().x() - 100, 0.6 * line, 200, line)
            if layer == last:
                title.moveRight(min(title.right(), self.width() + 100 - 2.4 * line))
            count = grid.count
            if grid.cells is not None:
                count, kind = scene.network.shapes[layer + 1].maps, "maps"
            painter.drawText(
                title, CENTRE, f"{count} {kind * (spacing > len(kind) * 0.8 * line)}".strip()
            )
        painter.setPen(theme.muted())
        caption = self.fontMetrics().elidedText(
            scene.caption, Qt.TextElideMode.ElideRight, self.width() - 8
        )
        painter.drawText(QRectF(0, self.height() - 1.6 * line, self.width(), line), CENTRE, caption)
        self._draw_selection(painter, scene, grids)

    def _opacity(self, layer: int) -> float:
        return 0.3 if self.scene and self.scene.lit and layer not in self.scene.lit else 1

    def _draw_block(self, painter: QPainter, grid: Grid, scene: Scene, layer: int) -> None:
        area = grid.area
        if layer == INPUT:
            painter.drawImage(area, theme.ink_image(scene.image))
            painter.setPen(theme.mix(theme.faint(), theme.muted(), 0.3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(area)
            return
        if grid.cells is not None:
            cells = np.full(grid.rows * grid.columns, np.nan, np.float32)
            cells[grid.cells] = scene.values[layer]
            painter.drawImage(
                area, theme.signed_image(cells.reshape(-1, grid.columns), 1, theme.well())
            )
            return
        spare = grid.rows * grid.columns - grid.count
        values = np.pad(scene.values[layer], (0, spare)).reshape(-1, grid.columns)
        painter.drawImage(area, theme.signed_image(values, 1, theme.well()))
        pitch, paper = grid.pitch, theme.paper()
        painter.fillRect(QRectF(area.right() - spare * pitch, area.bottom() - pitch,
                                spare * pitch + 1, pitch + 1), paper)  # fmt: skip
        if pitch > 3:
            painter.setPen(QPen(paper, 1))
            xs = (area.left() + pitch * n for n in range(1, grid.columns))
            ys = (area.top() + pitch * n for n in range(1, grid.rows))
            painter.drawLines([QLineF(x, area.top(), x, area.bottom()) for x in xs]
                              + [QLineF(area.left(), y, area.right(), y) for y in ys])  # fmt: skip

    def _draw_links(self, painter: QPainter, scene: Scene, grids: dict[int, Grid]) -> None:
        colours = {True: theme.signed(1), False: theme.signed(-1)}
        for link in sorted(scene.links, key=lambda link: abs(link.strength)):
            strength, colour = abs(link.strength), colours[link.strength > 0]
            colour.setAlphaF(0.12 + 0.68 * strength)
            # Lines one pixel wide are drawn far faster than any others.
            painter.setPen(QPen(colour, 2.6 * strength if strength > 0.6 else 0))
            painter.drawLine(grids[link.layer - 1].centre(link.source),
                             grids[link.layer].centre(link.target))  # fmt: skip

    def _draw_arrows(self, painter: QPainter, scene: Scene, grids: dict[int, Grid]) -> None:
        is_moving = self.travel.state() == QVariantAnimation.State.Running
        along = self.travel.currentValue() % 1 if is_moving else 0.5
        painter.setPen(QPen(theme.paper(), 0))
        for link in sorted(scene.links * abs(scene.flow), key=lambda link: abs(link.strength))[
            -MOST_ARROWS:
        ]:
            ends = [
                grids[link.layer - 1].centre(link.source),
                grids[link.layer].centre(link.target),
            ]
            way = QLineF(*ends[:: scene.flow])
            tip, unit = way.pointAt(along), way.unitVector()
            back = QPointF(unit.dx(), unit.dy()) * theme.px(9 + 11 * abs(link.strength))
            aside = QPointF(-back.y(), back.x()) * 0.4
            painter.setBrush(theme.signed(link.strength))
            painter.drawPolygon([tip, tip - back + aside, tip - back - aside])

    def _draw_circles(
        self, painter: QPainter, grid: Grid, values: Floats, layer: int, names: tuple[str, ...]
    ) -> None:
        radius, opacity, paper, line = (
            grid.pitch * 0.43,
            self._opacity(layer),
            theme.paper(),
            self.line,
        )
        rim = theme.mix(paper, theme.muted(), 0.7 * opacity)
        for number, value in enumerate(values.tolist()):
            centre = grid.centre(number)
            painter.setPen(QPen(rim, 0))
            painter.setBrush(theme.mix(paper, theme.signed(value), min(abs(value), 1) * opacity))
            painter.drawEllipse(centre, radius, radius)
            if names:
                painter.setPen(theme.mix(paper, theme.ink(), opacity))
                place = QRectF(centre.x() + radius + 6, centre.y() - line, self.width(), 2 * line)
                painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, names[number])

    def _draw_selection(self, painter: QPainter, scene: Scene, grids: dict[int, Grid]) -> None:
        painter.setPen(QPen(theme.ink(), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for layer, number in scene.off:
            centre, arm = grids[layer].centre(number), max(grids[layer].pitch * 0.3, 3)
            for tip in (QPointF(arm, arm), QPointF(arm, -arm)):
                painter.drawLine(centre - tip, centre + tip)
        if scene.selected:
            layer, number = scene.selected
            ends = [(grids[layer], number)]
            if scene.source is not None:
                ends.append((grids[layer - 1], scene.source))
                painter.setPen(QPen(theme.ink(), 1.5, Qt.PenStyle.DashLine))
                painter.drawLine(grids[layer].centre(number), grids[layer - 1].centre(scene.source))
            for grid, which in ends:
                radius = max(grid.pitch * 0.5 + 1, 6)
                for pen in (QPen(theme.paper(), 4), QPen(theme.ink(), 2)):
                    painter.setPen(pen)
                    painter.drawEllipse(grid.centre(which), radius, radius)


def glow(a: Floats) -> Floats:
    """One example's activations, brought within -1 to 1."""
    return a / max(float(np.abs(a).max()), 1)

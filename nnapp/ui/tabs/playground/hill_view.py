"""The cost over one neuron's weight and bias, as a contour map; and that neuron beside its points."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPen, QPolygonF

from nnapp.explain.playground import hill
from nnapp.explain.playground.hill import Path
from nnapp.training.examples import scaled
from nnapp.ui.tabs.playground.chart import Chart, paint_point
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import (
    LEFT,
    RIGHT,
    Painted,
    centred,
    paint_image,
    rounded,
    width_of,
    write,
)

BANDS = 13
MOST_DOTS = 150


class HillView(Chart):
    def __init__(self) -> None:
        super().__init__(
            "The cost surface",
            "The deeper the green, the lower the cost. A click, or Enter, starts there.",
        )
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.ranges = np.array([hill.WEIGHTS, hill.BIASES])
        self.paths: list[Path] = []

    def show_paths(self, paths: list[Path]) -> None:
        """The last is the one under way."""
        self.paths = paths
        self.update()

    def area(self) -> QRectF:
        return QRectF(self.rect()).adjusted(2 * self.line, 2, -2, -1.4 * self.line)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.area().contains(event.position()):
            self.clicked.emit(self.place_of(event.position()), False)

    def draw(self, painter: QPainter) -> None:
        if not self.paths:
            return
        area, line, cost = self.area(), self.line, self.paths[-1].settings.cost
        rounded(painter, area, theme.well(), radius=12)
        paint_image(painter, area, _contours(cost, theme.look.dark), 12)
        for value in (-4, 0, 4):
            place = self.at(value, value)
            write(
                painter,
                QRectF(place.x() - line, area.bottom(), 2 * line, 1.4 * line),
                f"{value}".replace("-", "−"),
                "caption",
                "muted",
            )
            write(
                painter,
                QRectF(0, place.y() - line, area.left() - 6, 2 * line),
                f"{value}".replace("-", "−"),
                "caption",
                "muted",
                RIGHT,
            )
        write(
            painter,
            QRectF(area.right() - 200, area.bottom(), 200, 1.4 * line),
            "weight w",
            "caption",
            "text",
            RIGHT,
        )
        write(painter, QRectF(0, 0, area.left(), line), "bias", "caption", "text", LEFT)
        write(painter, QRectF(0, line, area.left(), line), "b", "caption", "text", LEFT)
        rows, columns = hill.surface(cost).shape
        row, column = divmod(int(hill.surface(cost).argmin()), columns)
        lowest = area.topLeft() + QPointF(
            (column + 0.5) / columns * area.width(), (row + 0.5) / rows * area.height()
        )
        write(painter, centred(lowest, 2 * line), "✕", "title")
        painter.save()
        painter.setClipRect(area)
        for number, path in enumerate(self.paths):
            self._draw_path(painter, path, number)
        painter.restore()
        self.draw_cursor(painter)

    def _draw_path(self, painter: QPainter, path: Path, number: int) -> None:
        is_current, area = path is self.paths[-1], self.area()
        points = [self.at(*place) for place in path.places]
        colour = theme.ink() if is_current else theme.muted()
        dashes = Qt.PenStyle.SolidLine if is_current else theme.DASHES[1 + number % 3]
        painter.setPen(QPen(colour, 0, dashes))  # a wide one would take many frames to paint
        painter.drawPolyline(QPolygonF(points))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for point in points[:MOST_DOTS]:
            painter.drawEllipse(point, *[2.6 if is_current else 1.6] * 2)
        rounded(painter, centred(points[0], 11), theme.paper(), QPen(colour, 2))
        inside = area.adjusted(8, 8, -8, -8)
        end = QPointF(
            min(max(points[-1].x(), inside.left()), inside.right()),
            min(max(points[-1].y(), inside.top()), inside.bottom()),
        )
        rounded(painter, centred(end, 17 if is_current else 11), colour, QPen(theme.paper(), 2), 9)
        if is_current and end != points[-1]:
            label = centred(end, width_of("off the map") + 12, self.line + 4)
            label.moveCenter(end + (inside.center() - end) * 0.2)
            rounded(painter, label, theme.paper())
            write(painter, label, "off the map")


@lru_cache(maxsize=2)
def _contours(cost: str, is_dark: bool) -> QImage:
    """The bands are closer near the bottom, so that the valley's shape shows."""
    costs = hill.surface(cost)
    heights = scaled(((costs - costs.min()) / np.ptp(costs))[None].astype(np.float32), 760)[0]
    levels = np.sqrt(heights.clip(0)) * BANDS
    steepness = np.hypot(*np.gradient(levels)) + 1e-6
    lines = (1 - np.abs(levels - np.rint(levels)) / steepness).clip(0) * (levels > 0.5)
    depth = (1 - np.floor(levels) / BANDS).clip(0) ** 2
    return theme.ink_image(0.5 * depth + 0.25 * lines, "accent")


class Fit(Painted):
    def __init__(self) -> None:
        tip = "The neuron's output for each input, beside the targets: 1 for blue and 0 for orange."
        super().__init__("The neuron and its points", tip, (9, 4))
        self.expanding()
        self._place = (0.0, 0.0)

    def show_neuron(self, weight: float, bias: float) -> None:
        self._place = weight, bias
        self.update()

    def draw(self, painter: QPainter) -> None:
        rounded(painter, QRectF(self.rect()), theme.well())
        area, last = (
            QRectF(self.rect()).adjusted(1.8 * self.line, 14, -12, -14),
            hill.INPUTS[-1] + 0.1,
        )

        def at(x: float, y: float) -> QPointF:
            return QPointF(area.left() + x / last * area.width(), area.bottom() - y * area.height())

        for y in (0, 1):
            write(
                painter,
                centred(QPointF(0.8 * self.line, at(0, y).y()), self.line),
                str(y),
                "caption",
                "muted",
            )
        inputs = np.linspace(0, last, 50)
        painter.setPen(QPen(theme.accent(), 2.5))
        painter.drawPolyline(QPolygonF([*map(at, inputs, hill.outputs_at(*self._place, inputs))]))
        for x, target in zip(hill.INPUTS.tolist(), hill.TARGETS.tolist(), strict=True):
            paint_point(painter, at(x, target), theme.px(11), bool(target))

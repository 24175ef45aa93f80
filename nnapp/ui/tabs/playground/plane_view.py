"""The plane, coloured by what a neuron says at each place, with the points on it."""

from itertools import product

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QSizePolicy

from nnapp.explain.playground.plane import Plane
from nnapp.explain.playground.problems import GATES
from nnapp.network.arrays import Floats
from nnapp.ui.tabs.playground.chart import Chart, paint_point
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import LEFT, Painted, centred, paint_image, rounded, width_of, write

GRIP = 12  # pixels within which the boundary can be taken hold of


class PlaneView(Chart):
    dragged = Signal(object, object)  # two places that a lone neuron's line should run through

    def __init__(self) -> None:
        tip = "Blue is where the network says 1. On your own points, a click or Enter adds one."
        super().__init__("The plane", tip)
        self.setMouseTracking(True)
        self.plane: Plane | None = None
        self.takes_points = False
        self._image, self._points, self._points_of = QImage(), QPixmap(), object()
        self._handles: Floats = np.empty((0, 2))  # while they are held
        self._held: tuple[Floats, Floats, Floats] | None = None  # handles, which move, and the grip

    def show_plane(self, plane: Plane, image: QImage) -> None:
        self.plane, self._image, self.ranges = plane, image, np.array([plane.span] * 2)
        self.update()

    def handles(self) -> Floats:
        """Two places on a lone neuron's line, with blue on the left from the first to the second."""
        plane = self.plane
        if self._held or not plane or plane.settings.hidden or not len(plane.cuts):
            return self._handles if self._held else np.empty((0, 2))
        return self._along(plane.cuts[0], 0.27)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position, moving = event.position(), self._gripped(event.position())
        if moving is not None and event.button() == Qt.MouseButton.LeftButton:
            self._handles = self.handles()
            self._held = self._handles, moving, self.place_of(position)
        elif self.area().contains(position):
            self.clicked.emit(self.place_of(position), event.button() == Qt.MouseButton.RightButton)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held:
            handles, moving, grip = self._held
            self._handles = handles + moving[:, None] * (self.place_of(event.position()) - grip)
            self.dragged.emit(*self._handles)
        elif self._gripped(event.position()) is not None:
            self.setCursor(Qt.CursorShape.SizeAllCursor)
        else:
            self.setCursor(
                Qt.CursorShape.CrossCursor if self.takes_points else Qt.CursorShape.ArrowCursor
            )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        self.update()

    def draw(self, painter: QPainter) -> None:
        if not (plane := self.plane):
            return
        area, handles = self.area(), self.handles()
        paint_image(painter, area, self._image, 12)
        painter.save()
        painter.setClipRect(area)
        painter.setPen(
            QPen(theme.ink(), 2) if len(handles) else QPen(theme.muted(), 0, Qt.PenStyle.DashLine)
        )
        for cut in plane.cuts:
            if len(ends := self._along(cut, 1)):
                painter.drawLine(self.at(*ends[0].tolist()), self.at(*ends[1].tolist()))
        painter.restore()
        if plane.settings.problem in GATES:
            self._draw_corners(painter, plane)
        else:
            painter.drawPixmap(0, 0, self._painted_points(plane))
        for handle in filter(area.contains, (self.at(*place) for place in handles.tolist())):
            rounded(painter, centred(handle, 15), theme.paper(), QPen(theme.ink(), 2))
        self.draw_cursor(painter)

    def _along(self, theta: Floats, reach: float) -> Floats:
        """The places on a neuron's line that are `reach` of the plane's width from its middle."""
        length, middle = np.hypot(*theta[1:]), self.ranges.mean(axis=1)
        width = np.ptp(self.ranges[0])
        if not length or abs(away := (theta[0] + theta[1:] @ middle) / length) > width:
            return np.empty((0, 2))
        x, y = theta[1:] / length
        ends: Floats = middle - away * np.array([x, y]) + np.outer([-1, 1], [y, -x]) * reach * width
        return ends

    def _gripped(self, position: QPointF) -> Floats | None:
        """For each handle, 1 if a drag from here would move it."""
        ends = [self.at(*handle) for handle in self.handles().tolist()]
        if not ends:
            return None
        near = np.array([QLineF(end, position).length() < GRIP for end in ends], float)
        along, offset = QLineF(*ends).unitVector(), position - ends[0]
        is_on_line = abs(along.dx() * offset.y() - along.dy() * offset.x()) < GRIP / 2
        return near if near.any() else np.ones(2) if is_on_line and not self.takes_points else None

    def _draw_corners(self, painter: QPainter, plane: Plane) -> None:
        """The gate's truth table, each row beside its own point."""
        points, side, line = plane.points, theme.px(28), self.line
        outputs = plane.activations(points.places)[-1][0].tolist()
        for (x, y), target, output in zip(
            points.places.tolist(), points.targets, outputs, strict=True
        ):
            centre, is_right = self.at(x, y), (output > 0.5) == target
            paint_point(painter, centre, side, bool(target))
            painter.setFont(theme.font("strong"))
            painter.setPen(theme.paper() if target or theme.look.dark else theme.ink())
            painter.drawText(centred(centre, side), Qt.AlignmentFlag.AlignCenter, f"{target:g}")
            says = f"{output:g}" if plane.is_perceptron else f"{output:.2f}"
            words = f"{x:g}, {y:g} → {says} {'✓' if is_right else '✕'}"
            label = centred(
                centre + QPointF(0, side * (-1.1 if y else 1.1)), width_of(words) + 14, line + 4
            )
            rounded(painter, label, theme.paper())
            write(painter, label, words, "caption", "text" if is_right else "wrong")

    def _painted_points(self, plane: Plane) -> QPixmap:
        ratio = self.devicePixelRatioF()
        source = (plane.points, plane.settings.held_out, self.size(), ratio, theme.look.dark)
        if source != self._points_of:
            self._points_of, self._points = source, self.blank_sheet()
            side = max(self.area().width() / (80 if len(plane.points) > 600 else 44), 4)
            stamps = {kind: _stamp(side, ratio, *kind) for kind in product((False, True), repeat=2)}
            kinds = zip((plane.points.targets > 0).tolist(), plane.held_out.tolist(), strict=True)
            corner, low = self.area().bottomLeft() - QPointF(side, side), plane.span[0]
            offsets = (plane.points.places - low) * self.area().width() / np.ptp(plane.span)
            with QPainter(self._points) as painter:
                for (x, y), kind in zip(offsets.tolist(), kinds, strict=True):
                    painter.drawPixmap(corner + QPointF(x, -y), stamps[kind])
        return self._points


def _stamp(side: float, ratio: float, is_blue: bool, is_hollow: bool) -> QPixmap:
    """One point, in the middle of a square twice its size."""
    stamp = QPixmap(round(2 * side * ratio), round(2 * side * ratio))
    stamp.setDevicePixelRatio(ratio)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_point(painter, QPointF(side, side), side, is_blue, is_hollow)
    return stamp


class Legend(Painted):
    def __init__(self) -> None:
        super().__init__("Legend", "Test points are never learnt from.", (9, 1.6))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def draw(self, painter: QPainter) -> None:
        left, side = 6.0, theme.px(11)
        for words, is_hollow in (("Training", False), ("Test", True)):
            for is_blue in (True, False):
                paint_point(painter, QPointF(left, self.height() / 2), side, is_blue, is_hollow)
                left += side + 4
            write(
                painter,
                QRectF(left - 4, 0, width_of(words), self.height()),
                words,
                "caption",
                "muted",
                LEFT,
            )
            left += width_of(words) + side + 4

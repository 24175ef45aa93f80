"""The drawing surface. It shows the shared sketch, or the picture or digit that stands in for it."""

from functools import lru_cache

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QHideEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QSizePolicy

from nnapp.handwriting.ink import Box
from nnapp.handwriting.sketch import PAGE, PEN_WIDTH, Sketch
from nnapp.network.arrays import Floats
from nnapp.state.input import Picture, ReadyPixels
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import CENTRE, Painted

DRAG_PIXELS = 10
MOST_BOXES = 1500  # more would only hide the picture


class Canvas(Painted):
    def __init__(self, state: State, hint: str, lines: float = 10) -> None:
        tip = "Draw with the mouse, a pen or a finger; the right button rubs out a stroke."
        super().__init__("Drawing canvas", tip, (lines, lines))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.erasing = False
        self._input, self._hint = state.input, hint
        self._pressed_at: QPointF | None = None  # on a picture, until the pen has moved
        self._eraser_at = (0.0, 0.0)
        self._view = QTransform()  # from the ink's units to the widget's
        self._ink: QPixmap | None = None  # what has been painted so far; None when out of date
        # Every movement is inked, but those that arrive together are read together.
        self._reader = QTimer(self, singleShot=True, interval=0)
        self._reader.timeout.connect(lambda: state.input.read_ink())
        state.input_changed.connect(self._input_changed)
        state.reading_changed.connect(lambda: self.update())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._input.pen_is_down:
            return
        if self._is_erasing(event):
            self._eraser_at = self._point(event.position())
            self.mouseMoveEvent(event)
        elif event.button() != Qt.MouseButton.LeftButton:
            return
        elif isinstance(self._input.content, Sketch):
            self._press_pen(event.position())
        elif (hit := self._mark_at(event)) is not None:
            self._input.select(hit)
        else:  # a click leaves a picture alone, and only a real stroke takes its place
            self._pressed_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        start = self._pressed_at
        if start is not None and (event.position() - start).manhattanLength() > DRAG_PIXELS:
            self._pressed_at = None
            self._press_pen(start)
        if self._input.pen_is_down:
            self._input.move_pen(self._point(event.position()))
            self._paint_latest()
        elif self._is_erasing(event):
            before, self._eraser_at = self._eraser_at, self._point(event.position())
            self._input.erase_along(before, self._eraser_at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = None
        if self._input.pen_is_down and event.button() == Qt.MouseButton.LeftButton:
            last = tuple(self._input.sketch.pieces[-1].strokes[0][-1])
            if self._point(event.position()) != last:
                self.mouseMoveEvent(event)
            self._lift()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._input.pen_is_down:
            self._lift()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._ink = None

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._ink = None

    def draw(self, painter: QPainter) -> None:
        self.draw_card(painter)
        painter.drawPixmap(0, 0, self._painted_ink())
        if self._input.is_empty:
            painter.setPen(theme.muted())
            painter.drawText(self.rect(), CENTRE | Qt.TextFlag.TextWordWrap, self._hint)
        marks, selected = self._input.writing.marks, self._input.selected
        if isinstance(self._input.content, Sketch):  # a picture's boxes are painted with it, once
            self._draw_boxes(painter)
        if len(marks) > 1 and selected < len(marks):
            painter.setPen(QPen(theme.accent(), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(self._box(selected), 4, 4)

    def _draw_boxes(self, painter: QPainter) -> None:
        count = len(self._input.writing.marks)
        painter.setPen(theme.mix(theme.accent(), theme.paper(), 0.55))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, count < 20)
        for number in range(count if count <= MOST_BOXES else 0):
            painter.drawRoundedRect(self._box(number), 4, 4)

    def _press_pen(self, position: QPointF) -> None:
        if not isinstance(self._input.content, Sketch):
            self._look_at(Box(-PAGE / 2, -PAGE / 2, PAGE / 2, PAGE / 2), 1)
            self._ink = None
        else:
            self._painted_ink()
        area = self._view.inverted()[0].mapRect(QRectF(self.rect()))
        page = Box(area.left(), area.top(), area.right(), area.bottom())
        self._input.press_pen(self._point(position), page)
        self._paint_latest()

    def _lift(self) -> None:
        self._paint_latest(lifted=True)
        ink, size = self._ink, self.size()
        self._input.lift_pen()
        # Ours is up to date, and the view should not jump under the pen.
        self._ink = ink if size == self.size() else None

    def _input_changed(self) -> None:
        self._reader.stop()
        self._ink = None
        self.update()

    def _is_erasing(self, event: QMouseEvent) -> bool:
        buttons = event.buttons()
        return bool(buttons & Qt.MouseButton.RightButton) or (self.erasing and bool(buttons))

    def _point(self, position: QPointF) -> tuple[float, float]:
        point = self._view.inverted()[0].map(position)
        return point.x(), point.y()

    def _box(self, number: int) -> QRectF:
        mark = self._input.writing.marks[number]
        box, room = mark.box, mark.pen_width * self._view.m11() / 2 + 4
        area = self._view.mapRect(QRectF(box.left, box.top, box.width, box.height))
        return area.adjusted(-room, -room, room, room)

    def _mark_at(self, event: QMouseEvent) -> int | None:
        x, y = self._point(event.position())
        room = 6 / self._view.m11()
        for number, mark in enumerate(self._input.writing.marks):
            left, top, right, bottom = mark.box
            if left - room <= x <= right + room and top - room <= y <= bottom + room:
                return number
        return None

    def _paint_latest(self, lifted: bool = False) -> None:
        stroke = self._input.sketch.pieces[-1].strokes[0]
        with QPainter(self._painted_ink()) as painter:
            self._take_pen(painter)
            _paint_stroke(painter, stroke, len(stroke) - 1, lifted)
        if not lifted:
            self._reader.start()

    def _take_pen(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setTransform(self._view)
        pen = QPen(theme.ink(), PEN_WIDTH)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)

    def _painted_ink(self) -> QPixmap:
        ratio, given = self.devicePixelRatioF(), self._input.content
        if self._ink is not None and self._ink.devicePixelRatio() == ratio:
            return self._ink
        self._ink = QPixmap(self.size() * ratio)
        self._ink.setDevicePixelRatio(ratio)
        self._ink.fill(Qt.GlobalColor.transparent)
        with QPainter(self._ink) as painter:
            if not isinstance(given, Sketch):
                image = (
                    _decoded(given) if isinstance(given, Picture) else theme.ink_image(given.image)
                )
                self._look_at(Box(0, 0, image.width(), image.height()), 0.96)
                smooth = not isinstance(given, ReadyPixels)
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
                painter.drawImage(self._view.mapRect(QRectF(image.rect())), image)
                self._draw_boxes(painter)
            else:
                boxes = [piece.box for piece in self._input.sketch.pieces]
                across = max([PAGE / 2, *(max(-b.left, b.right) + 2 * PEN_WIDTH for b in boxes)])
                down = max([PAGE / 2, *(max(-b.top, b.bottom) + 2 * PEN_WIDTH for b in boxes)])
                self._look_at(Box(-across, -down, across, down), 1)
                self._take_pen(painter)
                for piece in self._input.sketch.pieces:
                    _paint_stroke(painter, piece.strokes[0], 0, True)
        return self._ink

    def _look_at(self, area: Box, fill: float) -> None:
        scale = fill * min(self.width() / area.width, self.height() / area.height)
        self._view = QTransform().translate(self.width() / 2, self.height() / 2).scale(scale, scale)
        self._view.translate(-area.centre[0], -area.centre[1])


@lru_cache(maxsize=1)
def _decoded(picture: Picture) -> QImage:
    return QImage.fromData(picture.jpeg)


def _paint_stroke(painter: QPainter, stroke: Floats, first: int, lifted: bool) -> None:
    """Curve from the middle of each step to the middle of the next, from point `first` on."""
    points = [QPointF(x, y) for x, y in stroke[max(first - 2, 0) :].tolist()]
    if first == 0:
        painter.drawPoint(points[0])  # a path with no length paints nothing
    path = QPainterPath(points[0] if first < 2 else (points[0] + points[1]) / 2)
    for number in range(1 if first < 2 else 2, len(points)):
        path.quadTo(points[number - 1], (points[number - 1] + points[number]) / 2)
        if number % 8 == 0:  # a long path that crosses itself is very slow to fill
            painter.drawPath(path)
            path = QPainterPath(path.currentPosition())
    if lifted:
        path.lineTo(points[-1])
    painter.drawPath(path)

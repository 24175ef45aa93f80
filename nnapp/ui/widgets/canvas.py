"""The drawing surface. It shows the shared sketch, or the picture or digit that stands in for it."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, SignalInstance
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

from nnapp.handwriting.ink import Box
from nnapp.handwriting.sketch import PAGE, PEN_WIDTH, Sketch
from nnapp.network.arrays import Floats
from nnapp.state.input import CurrentInput, Picture, ReadyPixels
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import CENTRE, Painted, rounded

DRAG_PIXELS = 8
MOST_BOXES = 1500  # more would only hide the picture


class Canvas(Painted):
    def __init__(
        self,
        shown: CurrentInput,
        changed: SignalInstance,
        read: SignalInstance,
        hint: str,
        lines: float = 8,
    ) -> None:
        """`changed` and `read` are the signals of the input that is `shown`."""
        tip = "Draw with the mouse, a pen or a finger; the right button rubs out a stroke."
        super().__init__("Drawing canvas", tip, (lines, lines))
        self.expanding()
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.erasing = False
        self._input, self.hint = shown, hint
        self._pressed_at: QPointF | None = None  # until the pen has moved, if that may be a click
        self._eraser_at = (0.0, 0.0)
        self._view = QTransform()  # from the ink's units to the widget's
        self._ink: QPixmap | None = None  # what has been painted so far; None when out of date
        # Every movement is inked, but those that arrive together are read together.
        self._reader = QTimer(self, singleShot=True, interval=0)
        self._reader.timeout.connect(lambda: shown.read_ink())
        changed.connect(self._input_changed)
        read.connect(lambda: self.update())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._input.pen_is_down:
            return
        if self._is_erasing(event):
            self._eraser_at = self._point(event.position())
            self.mouseMoveEvent(event)
        elif event.button() != Qt.MouseButton.LeftButton:
            return
        elif (
            isinstance(self._input.content, Sketch) and self.character_at(event.position()) is None
        ):
            self._press_pen(event.position())
        else:  # a click picks a character or leaves a picture alone, and only a real stroke inks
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
        clicked, self._pressed_at = self._pressed_at, None
        if clicked is not None and (number := self.character_at(clicked)) is not None:
            self.pick(number)
        elif self._input.pen_is_down and event.button() == Qt.MouseButton.LeftButton:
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
        if event.type() == QEvent.Type.StyleChange:
            self._ink = None

    def pick(self, number: int) -> None:
        self._input.select(number)

    def draw(self, painter: QPainter) -> None:
        ink = self._painted_ink()
        self.draw_beneath(painter)
        painter.drawPixmap(0, 0, ink)
        if self._input.is_empty:
            painter.setPen(theme.muted())
            painter.drawText(
                self.rect().adjusted(8, 0, -8, 0), CENTRE | Qt.TextFlag.TextWordWrap, self.hint
            )

    def draw_beneath(self, painter: QPainter) -> None:
        rounded(painter, QRectF(self.rect()), theme.well(), radius=12)
        if len(self._input.writing.marks) > 1 and self._input.character:
            rounded(painter, self.box(self._input.selected), theme.tint(), QPen(theme.accent()))

    def _draw_boxes(self, painter: QPainter) -> None:
        count = len(self._input.writing.marks)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, count < 20)
        for number in range(count if count <= MOST_BOXES else 0):
            rounded(painter, self.box(number), None, QPen(theme.outline()), 4)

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

    def box(self, number: int) -> QRectF:
        mark = self._input.writing.marks[number]
        box, room = mark.box, mark.pen_width * self._view.m11() / 2 + 5
        area = self._view.mapRect(QRectF(box.left, box.top, box.width, box.height))
        return area.adjusted(-room, -room, room, room)

    def character_at(self, position: QPointF) -> int | None:
        """A tap beside a digit's foot may be a decimal point, and one in a symbol may be its dot."""
        point, is_ink = self._point(position), isinstance(self._input.content, Sketch)
        if not self._input.reading.characters or (is_ink and not self._input.reads_digits):
            return None
        for number, mark in enumerate(self._input.writing.marks):
            box = self.box(number)
            if box.contains(position) and not mark.is_dot:
                is_low = is_ink and position.y() > box.bottom() - box.height() / 4
                if not is_low or np.hypot(*(mark.points - point).T).min() < PEN_WIDTH / 2:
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
        self._ink = self.blank_sheet()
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
    path = QPainterPath(points[0] if first < 2 else (points[0] + points[1]) * 0.5)
    for number in range(1 if first < 2 else 2, len(points)):
        path.quadTo(points[number - 1], (points[number - 1] + points[number]) * 0.5)
        if number % 8 == 0:  # a long path that crosses itself is very slow to fill
            painter.drawPath(path)
            path = QPainterPath(path.currentPosition())
    if lifted:
        path.lineTo(points[-1])
    painter.drawPath(path)

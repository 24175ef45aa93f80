"""The drawing surface. It shows the shared sketch, or the picture or digit that stands in for it."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QHideEvent,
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
from nnapp.handwriting.sketch import PAGE, PEN_WIDTH
from nnapp.network.arrays import Floats
from nnapp.ui.state import Picture, ReadyPixels, State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import CENTRE, Painted


class Canvas(Painted):
    def __init__(self, state: State, hint: str, lines: float = 10) -> None:
        tip = "Draw with the mouse, a pen or a finger; the right button rubs out a stroke."
        super().__init__("Drawing canvas", tip, (lines, lines))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.erasing = False
        self._state, self._hint = state, hint
        self._drawing, self._eraser_at = False, (0.0, 0.0)
        self._view = QTransform()  # from the ink's units to the widget's
        self._ink: QPixmap | None = None  # what has been painted so far; None when out of date
        # Every movement is inked, but those that arrive together are read together.
        self._reader = QTimer(self, singleShot=True, interval=0)
        self._reader.timeout.connect(state.pen_moved)
        state.input_changed.connect(self._input_changed)
        state.reading_changed.connect(lambda: self.update())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        state = self._state
        if self._drawing:
            return
        if self._is_erasing(event):
            self._eraser_at = self._point(event)
            self.mouseMoveEvent(event)
        elif isinstance(state.given, Picture) and (hit := self._mark_at(event)) is not None:
            state.select(hit)
        elif event.button() == Qt.MouseButton.LeftButton:
            if state.given:
                state.clear()
            self._painted_ink()
            area = self._view.inverted()[0].mapRect(QRectF(self.rect()))
            state.page = Box(area.left(), area.top(), area.right(), area.bottom())
            self._drawing = True
            state.sketch.begin(*self._point(event))
            self._paint_latest()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        state = self._state
        if self._drawing:
            state.sketch.extend(*self._point(event))
            self._paint_latest()
        elif self._is_erasing(event):
            start, self._eraser_at = self._eraser_at, self._point(event)
            if state.sketch.erase_along(start, self._eraser_at):
                state.sketch_changed()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drawing and event.button() == Qt.MouseButton.LeftButton:
            if self._point(event) != tuple(self._state.sketch.pieces[-1].strokes[0][-1]):
                self.mouseMoveEvent(event)
            self._lift()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._drawing:
            self._lift()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._ink = None

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._ink = None

    def draw(self, painter: QPainter) -> None:
        state = self._state
        self.draw_card(painter)
        painter.drawPixmap(0, 0, self._painted_ink())
        if not (state.given or state.sketch.pieces):
            painter.setPen(theme.muted())
            painter.drawText(self.rect(), CENTRE | Qt.TextFlag.TextWordWrap, self._hint)
        marks = state.writing.marks
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(marks) < 20)
        plain, chosen = (
            QPen(theme.mix(theme.accent(), theme.paper(), 0.55)),
            QPen(theme.accent(), 2),
        )
        for number in range(len(marks)):
            painter.setPen(chosen if number == state.selected and len(marks) > 1 else plain)
            painter.drawRoundedRect(self._box(number), 4, 4)

    def _lift(self) -> None:
        self._paint_latest(lifted=True)
        ink = self._ink
        self._state.sketch_changed()
        self._ink = ink  # ours is up to date, and the view should not jump under the pen

    def _input_changed(self) -> None:
        self._reader.stop()
        self._ink, self._drawing = None, False
        self.update()

    def _is_erasing(self, event: QMouseEvent) -> bool:
        buttons = event.buttons()
        return bool(buttons & Qt.MouseButton.RightButton) or (self.erasing and bool(buttons))

    def _point(self, event: QMouseEvent) -> tuple[float, float]:
        point = self._view.inverted()[0].map(event.position())
        return point.x(), point.y()

    def _box(self, number: int) -> QRectF:
        mark = self._state.writing.marks[number]
        box, room = mark.box, mark.pen_width * self._view.m11() / 2 + 4
        area = self._view.mapRect(QRectF(box.left, box.top, box.width, box.height))
        return area.adjusted(-room, -room, room, room)

    def _mark_at(self, event: QMouseEvent) -> int | None:
        numbers = range(len(self._state.writing.marks))
        return next((n for n in numbers if self._box(n).contains(event.position())), None)

    def _paint_latest(self, lifted: bool = False) -> None:
        stroke = self._state.sketch.pieces[-1].strokes[0]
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
        ratio, given = self.devicePixelRatioF(), self._state.given
        if self._ink is not None and self._ink.devicePixelRatio() == ratio:
            return self._ink
        self._ink = QPixmap(self.size() * ratio)
        self._ink.setDevicePixelRatio(ratio)
        self._ink.fill(Qt.GlobalColor.transparent)
        with QPainter(self._ink) as painter:
            if given:
                image = given.image if isinstance(given, Picture) else theme.ink_image(given.image)
                self._look_at(Box(0, 0, image.width(), image.height()), 0.96)
                smooth = not isinstance(given, ReadyPixels)
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
                painter.drawImage(self._view.mapRect(QRectF(image.rect())), image)
            else:
                boxes = [piece.box for piece in self._state.sketch.pieces]
                across = max([PAGE / 2, *(max(-b.left, b.right) + 2 * PEN_WIDTH for b in boxes)])
                down = max([PAGE / 2, *(max(-b.top, b.bottom) + 2 * PEN_WIDTH for b in boxes)])
                self._look_at(Box(-across, -down, across, down), 1)
                self._take_pen(painter)
                for piece in self._state.sketch.pieces:
                    _paint_stroke(painter, piece.strokes[0], 0, True)
        return self._ink

    def _look_at(self, area: Box, fill: float) -> None:
        scale = fill * min(self.width() / area.width, self.height() / area.height)
        self._view = QTransform().translate(self.width() / 2, self.height() / 2).scale(scale, scale)
        self._view.translate(-area.centre[0], -area.centre[1])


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

"""Small widgets that draw themselves: an image, and a function's curve."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QFontMetrics,
    QImage,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnapp.network.activations import activate
from nnapp.network.arrays import Floats
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import described
from nnapp.ui.widgets.view import guarded

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
PICKING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1),
}  # fmt: skip


def rounded(
    painter: QPainter, area: QRectF, fill: QColor | None, pen: QPen | None = None, radius: float = 8
) -> None:
    painter.setPen(pen or Qt.PenStyle.NoPen)
    painter.setBrush(Qt.BrushStyle.NoBrush if fill is None else fill)
    painter.drawRoundedRect(area, radius, radius)


def write(
    painter: QPainter, area: QRectF, text: str, role: str = "caption", token: str = "text",
    alignment: Qt.AlignmentFlag = CENTRE,
) -> None:  # fmt: skip
    """One line, which ends in … if it is too long."""
    painter.setFont(theme.font(role))
    painter.setPen(theme.colour(token))
    fitted = painter.fontMetrics().elidedText(
        text, Qt.TextElideMode.ElideRight, int(area.width()) + 1
    )
    painter.drawText(area, alignment | Qt.TextFlag.TextDontClip, fitted)


def width_of(text: str, role: str = "caption") -> int:
    return QFontMetrics(theme.font(role)).horizontalAdvance(text) + 1


class Painted(QWidget):
    """A widget that draws itself with smooth edges, and asks for room in lines of text."""

    def __init__(self, name: str, tip: str, lines: tuple[float, float] = (4, 4)) -> None:
        super().__init__()
        self._lines = lines
        described(self, name, tip)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # spares repainting its card

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    @property
    def line(self) -> int:
        return self.fontMetrics().height()

    def minimumSizeHint(self) -> QSize:
        return QSize(round(self._lines[0] * self.line), round(self._lines[1] * self.line))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with guarded(), QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.paper())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)
            if self.hasFocus() and self.window().testAttribute(
                Qt.WidgetAttribute.WA_KeyboardFocusChange
            ):
                painter.setOpacity(1)
                rounded(
                    painter, QRectF(self.rect()).adjusted(1, 1, -1, -1), None, QPen(theme.ink(), 2)
                )

    def blank_sheet(self) -> QPixmap:
        """A clear one of this widget's size, for whatever is too slow to paint in every frame."""
        sheet = QPixmap(self.size() * self.devicePixelRatioF())
        sheet.setDevicePixelRatio(self.devicePixelRatioF())
        sheet.fill(Qt.GlobalColor.transparent)
        return sheet

    def expanding(self) -> None:
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def square(self) -> QRectF:
        side = min(self.width(), self.height())
        return QRectF((self.width() - side) // 2, (self.height() - side) // 2, side, side)


class ImageView(Painted):
    """A small image, enlarged so that each pixel shows."""

    def __init__(self, name: str, tip: str, lines: float = 4) -> None:
        super().__init__(name, tip, (lines, lines))
        self.image = QImage()

    def fill_width(self) -> "ImageView":
        """Be as wide as there is room for, and stay square."""
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        return self

    def heightForWidth(self, width: int) -> int:
        return width

    def set_image(self, image: QImage | None) -> None:
        self.image = image or QImage()
        self.update()

    def draw(self, painter: QPainter) -> None:
        area = self.square()
        rounded(painter, area, theme.well())
        painter.drawImage(area.adjusted(3, 3, -3, -3), self.image)


class Curve(Painted):
    """An activation function, with dots where a neuron's sums fall on it."""

    def __init__(self) -> None:
        tip = "The activation function: the weighted sum runs across, and the output runs up."
        super().__init__("Activation curve", tip, (8, 5))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.setMaximumHeight(220)
        self._functions: list[str] = []
        self._sums: Floats = np.empty(0)

    def show_function(self, functions: list[str], sums: Floats) -> None:
        """The first function is the one in use. Any other is drawn dashed, for comparison."""
        self._functions, self._sums = functions, sums
        self.update()

    def draw(self, painter: QPainter) -> None:
        rounded(painter, QRectF(self.rect()), theme.well())
        painter.setFont(theme.font("caption"))
        if not self._functions:
            return
        reach = max(6.0, float(np.ceil(np.abs(self._sums).max(initial=0) * 1.1)))
        z = np.linspace(-1, 1, 61) ** 3 * reach  # closest together where the curve bends
        curves = [activate(name, z) for name in self._functions]
        low, high, line = round(float(curves[0].min())), round(float(curves[0].max())), self.line
        area = QRectF(self.rect()).adjusted(1.8 * line, 0.7 * line, -line, -1.4 * line)

        def at(x: float, y: float) -> QPointF:
            up = (y - low) / (high - low) * area.height()
            return QPointF(area.center().x() + x / reach * area.width() / 2, area.bottom() - up)

        painter.setPen(theme.outline())
        painter.drawLine(at(-reach, 0), at(reach, 0))
        painter.drawLine(at(0, low), at(0, high))
        painter.setPen(theme.muted())
        for x, text in ((-reach, f"−{reach:g}"), (0, "sum 0"), (reach, f"{reach:g}")):
            centre = at(x, low).x()
            painter.drawText(QRectF(centre - 50, area.bottom() + 3, 100, line), CENTRE, text)
        for y in (low, high):
            painter.drawText(QRectF(0, at(0, y).y() - line / 2, 1.6 * line, line), CENTRE, str(y))
        pens = (QPen(theme.accent(), 2), QPen(theme.muted(), 1, Qt.PenStyle.DashLine))
        for values, pen in zip(curves, pens, strict=False):
            painter.setPen(pen)
            painter.drawPolyline(QPolygonF(list(map(at, z.tolist(), values.tolist()))))
        painter.setPen(theme.paper())
        painter.setBrush(theme.ink())
        for x, a in zip(self._sums, activate(self._functions[0], self._sums), strict=True):
            painter.drawEllipse(at(x, a), 4, 4)


class Dashes(Painted):
    """How far through a few steps one is."""

    def __init__(self) -> None:
        super().__init__("Progress", "How far you have come.", (3, 0.4))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._done, self._count = 0, 1

    def show_progress(self, done: int, count: int) -> None:
        self._done, self._count = done, count
        self.setAccessibleDescription(f"{done} of {count}")
        self.update()

    def draw(self, painter: QPainter) -> None:
        gap = min(5, self.width() / self._count / 3)
        pitch = (self.width() + gap) / self._count
        for number in range(self._count):
            fill = theme.accent() if number < self._done else theme.faint()
            rounded(painter, QRectF(number * pitch, 1, pitch - gap, 6), fill, radius=3)


def paint_image(painter: QPainter, area: QRectF, image: QImage, radius: float = 8) -> None:
    """Smoothly, and with round corners."""
    # The edge pixels' middles lie on the edges, or the far side would bleed into the near one.
    across, down = (
        area.width() / (image.width() - 1 or 1),
        area.height() / (image.height() - 1 or 1),
    )
    brush = QBrush(image)
    brush.setTransform(
        QTransform(across, 0, 0, down, area.left() - across / 2, area.top() - down / 2)
    )
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(brush)
    painter.drawRoundedRect(area, radius, radius)


def paint_wire(
    painter: QPainter, start: QPointF, end: QPointF, strength: float, curved: bool = True
) -> None:
    """`strength` is from -1 to 1."""
    colour, width = theme.signed(strength), 4.5 * abs(strength)
    colour.setAlphaF(0.3 + 0.7 * min(2 * abs(strength), 1))
    painter.setPen(QPen(colour, width if width > 1.2 else 0))  # the thinnest paint far faster
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if curved:
        painter.drawPath(wire(start, end))
    else:
        painter.drawLine(start, end)


def wire(start: QPointF, end: QPointF) -> QPainterPath:
    path, middle = QPainterPath(start), (start.x() + end.x()) / 2
    path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
    return path


def centred(centre: QPointF, width: float, height: float | None = None) -> QRectF:
    height = width if height is None else height
    return QRectF(centre.x() - width / 2, centre.y() - height / 2, width, height)

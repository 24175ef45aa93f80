"""Small widgets that draw themselves: an image, ten bars, a function's curve."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnapp.handwriting.reading import Character
from nnapp.network.activations import activate
from nnapp.network.arrays import Floats
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import described
from nnapp.ui.widgets.view import guarded

MOST_BARS = 10
CENTRE = Qt.AlignmentFlag.AlignCenter
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1),
}  # fmt: skip


class Painted(QWidget):
    """A widget that draws itself with smooth edges, and asks for room in lines of text."""

    def __init__(self, name: str, tip: str, lines: tuple[float, float] = (4, 4)) -> None:
        super().__init__()
        self._lines = lines
        described(self, name, tip)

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
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)

    def draw_card(self, painter: QPainter, area: QRectF | None = None) -> None:
        painter.setPen(theme.accent() if self.hasFocus() else theme.faint())
        painter.setBrush(theme.paper())
        painter.drawRoundedRect((area or QRectF(self.rect())).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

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
        painter.fillRect(area, theme.paper())
        painter.drawImage(area, self.image)
        painter.setPen(theme.faint())
        painter.drawRect(area.adjusted(0.5, 0.5, -0.5, -0.5))


class Bars(Painted):
    """The outputs or, of many, the ten strongest."""

    def __init__(self) -> None:
        super().__init__(
            "The outputs", "How strongly each output neuron fires, from 0 to 1.", (10, 10)
        )
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self.rows: list[tuple[str, float | None, bool]] = []  # name, output, is the answer

    def show_outputs(self, classes: tuple[str, ...], character: Character | None) -> None:
        shown = range(len(classes))
        if character:
            strongest = sorted(shown, key=lambda n: -character.outputs[n])[:MOST_BARS]
            outputs, answer = character.outputs.tolist(), character.digit
            self.rows = [(classes[n], outputs[n], n == answer) for n in sorted(strongest)]
        else:
            self.rows = [(name, None, False) for name in classes[:MOST_BARS]]
        self.update()

    def draw(self, painter: QPainter) -> None:
        metrics, line = self.fontMetrics(), self.line
        pitch = min(self.height() / (len(self.rows) or 1), 3 * line)
        widest = max((metrics.horizontalAdvance(name) for name, _, _ in self.rows), default=0)
        left = min(widest + 2, self.width() // 3) + 0.6 * line
        thickness, length = min(0.62 * pitch, 1.3 * line), self.width() - left - 2.7 * line
        ink, muted, faint, accent = theme.ink(), theme.muted(), theme.faint(), theme.accent()
        for place, (name, value, chosen) in enumerate(self.rows):
            top = place * pitch
            track = QRectF(left, top + (pitch - thickness) / 2, length, thickness)
            painter.setPen(ink if chosen else muted)
            name = metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(left - 0.5 * line))
            painter.drawText(QRectF(0, top, left, pitch), Qt.AlignmentFlag.AlignVCenter, name)
            if value is not None:
                painter.drawText(
                    QRectF(track.right(), top, 2.7 * line, pitch), CENTRE, f"{value:.2f}"
                )
            painter.setPen(Qt.PenStyle.NoPen)
            for colour, share in ((faint, 1), (accent if chosen else muted, value or 0)):
                track.setWidth(length * share)
                painter.setBrush(colour)
                painter.drawRoundedRect(track, 3, 3)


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
        self.draw_card(painter)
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

        painter.setPen(theme.faint())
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

"""The map itself: examples in their groups, and the drawing among them."""

import numpy as np
from PySide6.QtCore import QEasingCurve, QLineF, QPointF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPen, QPixmap

from nnapp.explain.mapping import Map
from nnapp.network.arrays import Floats, Integers, Mask
from nnapp.training.examples import PER_LEVEL, Examples
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.painted import CENTRE, Painted, centred, paint_image, rounded, width_of, write

COLOURS = 4


class MapPicture(Painted):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__(
            "The map",
            "Where there is no room for a picture, a dot stands in. Click one to try it.",
            (12, 8),
        )
        self.expanding()
        self.map: Map | None = None
        self.words = ""  # shown while there is no map
        self._drawing, self._nearest = QImage(), np.empty(0, int)
        self._gliding = QVariantAnimation(
            self, duration=220, easingCurve=QEasingCurve(QEasingCurve.Type.OutCubic)
        )
        self._gliding.valueChanged.connect(lambda: self.update())
        self._ground, self._ground_of = QPixmap(), object()
        self._sprites, self._sprites_of = dict[int, QPixmap](), object()

    @property
    def marker(self) -> QPointF:
        """Where the drawing is heading, as shares of the map's width and height."""
        return QPointF(self._gliding.endValue())

    def show_map(self, found: Map, image: Floats, place: Floats, nearest: Integers) -> None:
        is_same, self.map, self._nearest = found is self.map, found, nearest
        self._drawing, end = (
            theme.ink_image(image, "on_accent"),
            QPointF(*_shares(found, place).tolist()),
        )
        if end != self._gliding.endValue():
            start = self._gliding.currentValue() if is_same else end
            self._gliding.stop()
            self._gliding.setStartValue(start)
            self._gliding.setEndValue(end)
            self._gliding.start()
        self.update()

    def show_words(self, words: str) -> None:
        self.map, self.words = None, words
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.map:
            x, y = self._on_screen(_shares(self.map, self.map.places)).T
            distances = np.hypot(x - event.position().x(), y - event.position().y())
            if distances.min() < self.line:
                self.chosen.emit(int(distances.argmin()))

    def draw(self, painter: QPainter) -> None:
        if not (found := self.map):
            painter.setPen(theme.muted())
            painter.drawText(self.rect(), CENTRE | Qt.TextFlag.TextWordWrap, self.words)
            return
        painter.drawPixmap(0, 0, self._painted_ground(found))
        side = theme.px(44)
        centre = QPointF(
            *self._on_screen(np.array(self._gliding.currentValue().toTuple())).tolist()
        )
        for place in self._on_screen(_shares(found, found.places[self._nearest])).tolist():
            painter.setPen(QPen(theme.accent(), 1.5))
            painter.drawLine(QLineF(centre, QPointF(*place)))
            rounded(painter, centred(QPointF(*place), 9), theme.accent(), QPen(theme.paper()))
        rounded(painter, centred(centre, side), theme.accent(), QPen(theme.paper(), 3), side / 2)
        paint_image(painter, centred(centre, side * 0.86), self._drawing)

    def _on_screen(self, shares: Floats) -> Floats:
        margin = theme.px(24)
        places: Floats = margin + shares * (np.array([self.width(), self.height()]) - 2 * margin)
        return places

    def _painted_ground(self, found: Map) -> QPixmap:
        ratio = self.devicePixelRatioF()
        if (
            source := (found, self.size(), ratio, theme.look.dark, theme.look.scale)
        ) != self._ground_of:
            self._ground_of, self._ground = source, self.blank_sheet()
            with QPainter(self._ground) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                places = self._on_screen(_shares(found, found.places))
                self._draw_examples(painter, found.examples, places)
                self._draw_names(painter, found.examples, places)
        return self._ground

    def _draw_examples(self, painter: QPainter, examples: Examples, places: Floats) -> None:
        side = int(np.clip(np.sqrt(self.width() * self.height() / len(examples)) * 1.1, 18, 32))
        is_pictured = _with_room(places, 0.62 * side)
        for colour in range(COLOURS):
            rows = ~is_pictured & (examples.labels % COLOURS == colour)
            dot = theme.colour(f"group_{colour}")
            dot.setAlphaF(0.35)
            painter.setPen(QPen(dot, 3))
            painter.drawPointsNp(*np.ascontiguousarray(places[rows].T, float))
        ratio = self.devicePixelRatioF()
        if (source := (examples, side, ratio, theme.look.dark)) != self._sprites_of:
            self._sprites_of, self._sprites = source, {}
        for row in np.flatnonzero(is_pictured).tolist():
            if row not in self._sprites:
                image = theme.ink_image(
                    examples.images[row] * PER_LEVEL, _colour(examples.labels[row])
                )
                image = image.scaledToWidth(
                    round(side * ratio), Qt.TransformationMode.SmoothTransformation
                )
                image.setDevicePixelRatio(ratio)
                self._sprites[row] = QPixmap.fromImage(image)
            x, y = places[row].tolist()
            painter.drawPixmap(round(x - side / 2), round(y - side / 2), self._sprites[row])

    def _draw_names(self, painter: QPainter, examples: Examples, places: Floats) -> None:
        height = theme.px(26)
        for label in np.unique(examples.labels).tolist():
            name, middle = (
                examples.classes[label],
                np.median(places[examples.labels == label], axis=0),
            )
            width = min(max(width_of(name, "strong") + 12, height), 5 * height)
            badge = centred(QPointF(*middle.tolist()), width, height)
            rounded(
                painter, badge, theme.colour(_colour(label)), QPen(theme.paper(), 2), height / 2
            )
            write(painter, badge, name, "strong", "card")


def _colour(label: int) -> str:
    return f"group_{label % COLOURS}"


def _shares(found: Map, places: Floats) -> Floats:
    low, width = found.places.min(axis=0), np.ptp(found.places, axis=0)
    shares: Floats = (places - low) / np.where(width > 0, width, 1)
    return shares


def _with_room(places: Floats, apart: float) -> Mask:
    """The examples that can be pictured with none covering another, taking the earliest first."""
    free, chosen = np.ones(len(places), bool), np.zeros(len(places), bool)
    x, y = np.ascontiguousarray(places.T)
    for row in range(len(places)):
        if free[row]:
            chosen[row] = True
            free &= (np.abs(x - x[row]) > 0.85 * apart) | (np.abs(y - y[row]) > 1.1 * apart)
    return chosen

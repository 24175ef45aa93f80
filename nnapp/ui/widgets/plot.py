"""One pyqtgraph plot in the app's look: lines named at their ends, and perhaps a playhead."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QWidgetAction

from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import described
from nnapp.ui.widgets.painted import ARROWS, LEFT, rounded, width_of, write
from nnapp.ui.widgets.series import Axis, Playhead, Series
from nnapp.ui.widgets.view import guarded

MOST_THICK_POINTS = 700  # a thick line paints many times slower than a thin one
LONGEST_LABEL = 150  # pixels


class Plot(pg.PlotWidget):  # type: ignore[misc]
    pointed = Signal(object)  # the x under the pointer, or None
    scrubbed = Signal(float)
    stepped = Signal(int)

    def __init__(self, name: str, tip: str, has_playhead: bool = False) -> None:
        self._title, self._remark = "", ""
        self._series: Mapping[Hashable, Series] = {}
        self._playhead: Playhead | None = None
        super().__init__(enableMenu=False)
        _share_options(self.getPlotItem())
        described(self, name, tip)
        self._items: dict[Hashable, tuple[pg.PlotDataItem, object]] = {}
        self._settled: dict[str, object] = {}
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if has_playhead else Qt.FocusPolicy.NoFocus)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # the background changes with the lines
        self.setMinimumSize(120, 90)
        self.hideButtons()
        self.setMouseEnabled(False, False)
        self.disableAutoRange()

    def show_plot(
        self, title: str, across: Axis, up: Axis, series: Mapping[Hashable, Series],
        playhead: Playhead | None = None, remark: str = "",
    ) -> None:  # fmt: skip
        """`remark` is written in the corner of the plot."""
        self._title, self._playhead, self._remark, self._up = title, playhead, remark, up
        if self._is_new("look", (theme.look.dark, theme.look.scale)):
            self._dress()
        labels = [width_of(line.label, "strong") for line in series.values() if line.label]
        room = min(max(labels, default=0), theme.px(LONGEST_LABEL), self.width() // 3) + theme.px(
            20
        )
        if self._is_new("margins", (room, theme.look.scale)):
            self.getPlotItem().layout.setContentsMargins(0, theme.px(24), room, 0)
        if self._is_new("range", (across.low, across.high, up.low, up.high)):
            spare = (across.high - across.low) / 80, (up.high - up.low) / 60
            self.setRange(xRange=(across.low - spare[0], across.high + spare[0]),
                          yRange=(up.low - spare[1], up.high + spare[1]), padding=0)  # fmt: skip
        ticks = across.ticks
        if playhead:  # its label takes the place of those near it
            reach = (width_of(playhead.text, "strong") / 2 + theme.px(40)) / max(
                self.width() - room - theme.px(50), 1
            )
            ticks = tuple(
                t for t in ticks if abs(t[0] - playhead.x) > reach * (across.high - across.low)
            )
        for side, shown in (("bottom", ticks), ("left", up.ticks)):
            if self._is_new(side, shown):
                self.getAxis(side).setTicks([shown])
        self._show_series(series)
        self.viewport().update()

    def paint_into(self, painter: QPainter, area: QRect) -> None:
        """Paint the plot as if it were that size, with its markers as shapes and not as bitmaps."""
        on_screen = self.size()
        markers = [item for item in self.scene().items() if isinstance(item, pg.ScatterPlotItem)]
        for exporting, size in ((True, area.size()), (False, on_screen)):
            self.resize(size)
            self._show_series(self._series, painter.device().devicePixelRatio() * exporting)
            self.getPlotItem().layout.activate()
            for marker in markers:
                marker.setExportMode(exporting, {"antialias": True})
            if exporting:
                self.render(painter, QRectF(area))

    def place_of(self, x: float, y: float) -> QPointF:
        return QPointF(self.getViewBox().mapViewToScene(QPointF(x, y)))

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        painter.fillRect(exposed, theme.paper())
        if not self._title:
            return
        with guarded():
            self.scene().prepareForPaint()
            area = self.getViewBox().sceneBoundingRect()
            for line in self._series.values():
                if line.shaded and 1 < len(line.x) < MOST_THICK_POINTS:
                    corners = [
                        *map(self.place_of, line.x.tolist(), line.y.clip(self._up.low).tolist())
                    ]
                    floor = [
                        QPointF(corner.x(), self.place_of(0, self._up.low).y())
                        for corner in (corners[-1], corners[0])
                    ]
                    painter.save()
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(theme.mix(theme.paper(), theme.tint(), 0.65))
                    painter.setClipRect(area)
                    painter.drawPolygon(QPolygonF(corners + floor))
                    painter.restore()
            for value, _ in self._up.ticks:
                painter.fillRect(
                    QRectF(area.left(), round(self.place_of(0, value).y()), area.width(), 1),
                    theme.faint(),
                )

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        with guarded():
            area, line = self.getViewBox().sceneBoundingRect(), theme.px(18)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            write(
                painter, QRectF(0, 0, self.width() - 8, line), self._title, "caption", "muted", LEFT
            )
            write(
                painter,
                QRectF(area.left() + line, area.top() + line / 2, area.width(), line),
                self._remark,
                "caption",
                "text",
                LEFT,
            )
            if self._playhead:
                self._draw_playhead(painter, self._playhead, area)
            self._draw_labels(painter, area, line)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = self.getViewBox().mapSceneToView(event.position()).x()
        (self.scrubbed if event.buttons() & Qt.MouseButton.LeftButton else self.pointed).emit(x)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.clearFocus()  # the ring is for the keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        ends: dict[int, int] = {Qt.Key.Key_Home: -(10**6), Qt.Key.Key_End: 10**6}
        if stops := ends.get(event.key()) or ARROWS.get(event.key(), (0, 0))[0]:
            self.stepped.emit(stops)
        else:
            event.ignore()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _dress(self) -> None:
        for side in ("bottom", "left"):
            axis = self.getAxis(side)
            axis.setPen(pg.mkPen(None))
            axis.setTextPen(theme.muted())
            axis.setStyle(
                tickFont=theme.font("caption"),
                tickLength=0,
                tickTextOffset=theme.px(6),
                hideOverlappingLabels=False,
            )
        self.getAxis("left").setWidth(width_of("99.5%") + theme.px(10))
        self.getAxis("bottom").setHeight(theme.px(28))

    def _show_series(self, series: Mapping[Hashable, Series], ratio: float | None = None) -> None:
        """`ratio` is given when the plot is about to be painted on another device."""
        self._series, on_screen, ratio = series, not ratio, ratio or self.devicePixelRatioF()
        crowded = sum(len(line.x) for line in series.values()) > MOST_THICK_POINTS * (
            1 if on_screen else 6
        )
        for key in self._items.keys() - series.keys():
            self.removeItem(self._items.pop(key)[0])
        for depth, (key, line) in enumerate(series.items()):
            thin = crowded and not (line.shaded and len(line.x) < MOST_THICK_POINTS / 3)
            look = (
                line.stroke,
                theme.look.dark,
                thin or ratio,
                thin,
                line.x.tobytes(),
                line.y.tobytes(),
            )
            item, shown = self._items.get(key, (None, None))
            if item is None:
                item = pg.PlotDataItem(dynamicRangeLimit=None)
                self.addItem(item)
            if look != shown:
                item.setData(line.x, line.y, **line.stroke.options(ratio, thin))
            item.setZValue(depth)
            self._items[key] = (item, look)

    def _draw_labels(self, painter: QPainter, area: QRectF, pitch: int) -> None:
        """Each stands at its line's end, moved up or down just enough to clear the others."""
        named = [line for line in self._series.values() if line.label and len(line.x)]
        ends = [
            (self._end_of(line, area), line)
            for line in named[-max(int(area.height() // pitch), 1) :]
        ]
        ends.sort(key=lambda pair: pair[0].y())
        beside = []
        for end, line in ends:
            if (line.shaded or len(line.x) == 1) and end.x() < area.right() - width_of(
                line.label, "strong"
            ):
                self._write_label(
                    painter, line, end.x() + theme.px(12), max(end.y() - pitch * 0.8, area.top())
                )
            else:
                beside.append((end, line))
        heights = spread(
            [end.y() for end, _ in beside], pitch, area.top(), area.bottom() - pitch / 2
        )
        for (end, line), y in zip(beside, heights, strict=True):
            if (
                abs(y - end.y()) > pitch / 3 or end.x() < area.right() - pitch
            ):  # a thread leads to it
                painter.setPen(QPen(theme.outline(), 0, Qt.PenStyle.DotLine))
                painter.setOpacity(0.6)
                painter.drawPolyline(
                    [end, QPointF(area.right(), end.y()), QPointF(area.right() + 6, y)]
                )
                painter.setOpacity(1)
            self._write_label(painter, line, area.right() + theme.px(8), y)

    def _write_label(self, painter: QPainter, line: Series, x: float, y: float) -> None:
        place, token = (
            QRectF(x, y - 20, self.width() - x - 4, 40),
            "accent" if line.stroke.token == "accent" else "muted",
        )
        write(painter, place, line.label, "strong" if line.shaded else "caption", token, LEFT)

    def _end_of(self, line: Series, area: QRectF) -> QPointF:
        x = min(float(line.x[-1]), self.getViewBox().mapSceneToView(area.topRight()).x())
        return self.place_of(x, float(np.interp(x, line.x, line.y)))

    def _draw_playhead(self, painter: QPainter, playhead: Playhead, area: QRectF) -> None:
        point = self.place_of(playhead.x, playhead.y or 0)
        pill = QRectF(
            0, area.bottom() + 3, width_of(playhead.text, "strong") + theme.px(20), theme.px(24)
        )
        pill.moveLeft(min(max(point.x() - pill.width() / 2, 0), self.width() - pill.width() - 2))
        painter.setPen(QPen(theme.accent(), 1.5))
        painter.drawLine(QPointF(point.x(), area.top()), QPointF(point.x(), pill.top()))
        rounded(
            painter,
            pill,
            theme.accent(),
            QPen(theme.ink(), 2) if self.hasFocus() else None,
            pill.height() / 2,
        )
        write(painter, pill, playhead.text, "strong", "on_accent")
        if playhead.y is not None and area.top() <= point.y() <= area.bottom():
            painter.setPen(QPen(theme.paper(), 2))
            painter.drawEllipse(point, theme.px(7), theme.px(7))

    def _is_new(self, name: str, value: object) -> bool:
        changed = self._settled.get(name, self) != value
        self._settled[name] = value
        return changed


def _share_options(item: pg.PlotItem) -> None:
    """Each plot comes with 70 hidden widgets of options, which slow every change of look.

    We leave them at their defaults, so one set serves for all.
    """
    for unused in (item.ctrlMenu, *item.findChildren(QWidgetAction)):
        unused.deleteLater()
    item.ctrl, item.ctrlMenu = _spare_plot().ctrl, _spare_plot().ctrlMenu


@cache
def _spare_plot() -> pg.PlotItem:
    """It is in no window, so it outlives them all."""
    return pg.PlotItem(enableMenu=False)


def spread(wanted: Sequence[float], pitch: float, first: float, last: float) -> list[float]:
    """Rising places, each near the one wanted, at least `pitch` apart and within the bounds."""
    places: list[float] = []
    for place in wanted:
        places.append(max(place, places[-1] + pitch if places else first))
    for number in reversed(range(len(places))):
        places[number] = last = min(places[number], last)
        last -= pitch
    return places

"""One pyqtgraph plot in the app's colours, which redraws only the lines that have changed."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from nnapp.network.arrays import Floats
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import described

MOST_THICK_POINTS = 1200  # a thick line paints many times slower than a thin one


@dataclass(frozen=True)
class Stroke:
    colour: str
    style: Qt.PenStyle = Qt.PenStyle.SolidLine
    width: float = 2
    symbol: str | None = None

    def options(self, ratio: float, thin: bool = False) -> dict[str, object]:
        """Pens are measured in the device's own pixels, of which `ratio` make one of ours."""
        pen = pg.mkPen(self.colour, width=1 if thin else self.width * ratio, style=self.style)
        return {
            "pen": pen, "antialias": not thin, "symbol": self.symbol, "symbolPen": None,
            "symbolBrush": self.colour, "symbolSize": 15 if self.symbol == "star" else 5,
        }  # fmt: skip


@dataclass(frozen=True, eq=False)
class Series:
    x: Floats
    y: Floats
    stroke: Stroke


def joined(lines: Sequence[Series], stroke: Stroke) -> Series:
    """Several lines as one, broken where it is not a number."""
    gap = np.array([np.nan])
    x = np.concatenate([part for line in lines for part in (gap, line.x)])
    y = np.concatenate([part for line in lines for part in (gap, line.y)])
    return Series(x[1:], y[1:], stroke)


class Plot(pg.PlotWidget):  # type: ignore[misc]
    pointed = Signal(object)  # the x under the pointer, or None

    def __init__(self, name: str, tip: str) -> None:
        super().__init__(enableMenu=False)
        described(self, name, tip)
        self._items: dict[Hashable, tuple[pg.PlotDataItem, object]] = {}
        self._series: Mapping[Hashable, Series] = {}
        self._settled: dict[str, object] = {}
        self._legend: pg.LegendItem | None = None
        self._entries: Sequence[tuple[str, Stroke]] = ()
        self._marker = pg.InfiniteLine()
        self.addItem(self._marker, ignoreBounds=True)
        self._marker.hide()
        self.hideButtons()
        self.setMouseEnabled(False, False)
        self.disableAutoRange()
        self.getPlotItem().layout.setContentsMargins(4, 10, 14, 2)
        for side in ("left", "bottom"):
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(maxTickLevel=1, maxTextLevel=1)
        self.showGrid(y=True, alpha=0.12)
        self.scene().sigMouseMoved.connect(self._moved)

    def show_axes(self, across: str, up: str, log: bool) -> None:
        if not self._is_new("axes", (across, up, log, theme.paper().name(), self.font().key())):
            return
        self.setBackground(theme.paper())
        self._marker.setPen(pg.mkPen(theme.muted(), style=Qt.PenStyle.DotLine))
        self._settled.pop("legend", None)
        for side, text in (("bottom", across), ("left", up)):
            axis = self.getAxis(side)
            axis.setPen(theme.muted())
            axis.setTextPen(theme.ink())
            axis.setTickFont(self.font())
            axis.label.setFont(self.font())
            axis.setLabel(text or None)
        left = self.getAxis("left")
        left.setLogMode(log)
        left.setWidth(self.fontMetrics().height() * 4.2)

    def show_range(self, x: tuple[float, float], y: tuple[float, float]) -> None:
        if self._is_new("range", (x, y)):
            self.setRange(xRange=x, yRange=y, padding=0.02)

    def show_series(self, series: Mapping[Hashable, Series], ratio: float | None = None) -> None:
        """`ratio` is given when the plot is about to be painted on another device."""
        self._series, on_screen, ratio = series, not ratio, ratio or self.devicePixelRatioF()
        points = sum(len(line.x) for line in series.values())
        thin = points > MOST_THICK_POINTS * (1 if on_screen else 4)
        for key in self._items.keys() - series.keys():
            self.removeItem(self._items.pop(key)[0])
        for key, line in series.items():
            look = (line.stroke, None if thin else ratio, line.x.tobytes(), line.y.tobytes())
            item, shown = self._items.get(key, (None, None))
            if item is None:
                item = pg.PlotDataItem(dynamicRangeLimit=None)
                self.addItem(item)
            if look != shown:
                item.setData(line.x, line.y, **line.stroke.options(ratio, thin))
            self._items[key] = (item, look)

    def show_legend(self, entries: Sequence[tuple[str, Stroke]]) -> None:
        """The legend has a strip of its own above the plot, where it can hide no curve."""
        self._entries, metrics = entries, self.fontMetrics()
        widths = [metrics.horizontalAdvance(name) + 42 for name, _ in entries]
        room = self.width() - 5 * metrics.height()
        fitting = (n for n in range(len(entries), 0, -1)
                   if sum(max(widths[column::n]) for column in range(n)) < room)  # fmt: skip
        columns = next(fitting, 1)
        if not self._is_new("legend", (tuple(entries), columns)):
            return
        if self._legend:  # one that is refilled keeps its old columns
            self.scene().removeItem(self._legend)
        legend = self._legend = pg.LegendItem(
            horSpacing=8, verSpacing=-4, frame=False, colCount=columns, labelTextColor=theme.ink(),
            labelTextSize=f"{self.font().pointSizeF()}pt",
        )  # fmt: skip
        legend.setParentItem(self.getPlotItem())
        legend.setEnabled(False)  # clicks would hide its samples, and not the curves
        for name, stroke in entries:
            legend.addItem(
                pg.PlotDataItem(**stroke.options(self.devicePixelRatioF())), escape(name)
            )
        legend.resize(legend.effectiveSizeHint(Qt.SizeHint.MinimumSize))
        legend.setPos(4 * metrics.height(), 0)
        top = legend.height() + 6 if entries else 10
        self.getPlotItem().layout.setContentsMargins(4, top, 14, 2)

    def paint_into(self, painter: QPainter, area: QRect) -> None:
        """Paint the plot as if it were that size, with its markers as shapes and not as bitmaps."""
        on_screen = self.size()
        markers = [item for item in self.scene().items() if isinstance(item, pg.ScatterPlotItem)]
        for exporting, size in ((True, area.size()), (False, on_screen)):
            self.resize(size)
            self.show_legend(self._entries)
            self.show_series(self._series, painter.device().devicePixelRatio() * exporting)
            self.getPlotItem().layout.activate()
            for marker in markers:
                marker.setExportMode(exporting, {"antialias": True})
            if exporting:
                self.render(painter, QRectF(area))

    def show_marker(self, x: float | None) -> None:
        if self._is_new("marker", x):
            self._marker.setVisible(x is not None)
            self._marker.setValue(x or 0)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

    def _moved(self, position: QPointF) -> None:
        self.pointed.emit(self.getViewBox().mapSceneToView(position).x())

    def _is_new(self, name: str, value: object) -> bool:
        changed = self._settled.get(name, self) != value
        self._settled[name] = value
        return changed


def snug(values: Sequence[Floats], default: tuple[float, float]) -> tuple[float, float]:
    """A range that holds the values and ends on round numbers, so that it seldom moves."""
    if not values:
        return default
    all_values = np.concatenate(values)
    low, high = float(np.nanmin(all_values)), float(np.nanmax(all_values))
    spread = max(high - low, abs(high) / 100, 1e-6)
    step = 10.0 ** np.floor(np.log10(spread)) / 2
    return float(np.floor(low / step - 0.05) * step), float(np.ceil(high / step + 0.05) * step)

"""Beside the curve: test examples turning from wrong to right, and weights taking shape."""

from collections.abc import Callable
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPen, QPixmap

from nnapp.network.arrays import Floats
from nnapp.network.convolution import Convolution
from nnapp.state.input import ReadyPixels
from nnapp.state.preview import Preview
from nnapp.training.settings import Settings
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Line, heading
from nnapp.ui.widgets.icons import paint_icon
from nnapp.ui.widgets.layout import WIDE_GAP, Card, column, row, shared
from nnapp.ui.widgets.painted import RIGHT, Painted, rounded, width_of, write
from nnapp.ui.widgets.view import View

COLUMNS, ROWS = 8, 5
MOST_TILES = 60


class Watching(View):
    def __init__(self, state: State, planned: Callable[[], Settings | None]) -> None:
        super().__init__(pause_ms=110)
        self._state, self._planned = state, planned
        self.examples, self.tiles = TestExamples(), WeightTiles()
        self.count, self._title, self._looks_for = (
            Line(role="strong", tone="accent"),
            heading(),
            Line(role="title", tone=""),
        )
        self.count.setAlignment(RIGHT)
        examples = Card(
            column(
                row(self._title, self.count, grow=self.count),
                self.examples,
                grow=self.examples,
                gap=6,
            )
        )
        tiles = Card(column(self._looks_for, self.tiles, grow=self.tiles, gap=6))
        self.setLayout(shared(column(examples, tiles, gap=WIDE_GAP), 9, 5))
        self.examples.chosen.connect(self._send)
        for signal in (state.runs_changed, state.epoch_added, state.preview_changed):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        previewer, growing = self._state.previewer, self._state.runs.growing
        self._pause_ms = 400 if growing and len(growing.curve) > 1 and not growing.latest else 90
        previewer.update(None if self._state.runs.selected else self._planned())
        if (preview := previewer.latest) and preview is not self.examples.preview:
            first = preview.network.weighted[0]
            noun = (
                "filter"
                if isinstance(first, Convolution)
                else "output"
                if len(preview.network.layers) == 1
                else "neuron"
            )
            count = len(first.theta)
            some = f"{MOST_TILES} of {count:,}" if count > MOST_TILES else f"the {count}"
            self._looks_for.setText(
                f"What {some} {noun}s look for" if count > 1 else f"What the {noun} looks for"
            )
            self._title.setText("Test digits" if preview.network.for_digits else "Test examples")
            self.count.setText(f"{preview.right.sum()} of {len(preview.examples)} right")
            self.examples.show_preview(preview)
            weights = first.weights[:MOST_TILES]
            side = first.size if isinstance(first, Convolution) else preview.network.side
            self.tiles.show_weights(weights.reshape(len(weights), side, side))

    def _send(self, number: int) -> None:
        if preview := self.examples.preview:
            self._state.input.show(ReadyPixels.of(preview.examples, number, "A test example"))
            self._state.draw_wanted.emit()


class TestExamples(Painted):
    chosen = Signal(int)

    def __init__(self) -> None:
        tip = "Examples that the run never learns from. An outlined one has just turned right."
        super().__init__("Test examples", tip, (14, 9))
        self.preview: Preview | None = None
        self._images: list[QPixmap] = []
        self._made_from: object = None

    def show_preview(self, preview: Preview) -> None:
        self.preview = preview
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for number in range(len(self.preview.examples) if self.preview else 0):
            if self._cell(number).contains(event.position()):
                self.chosen.emit(number)

    def draw(self, painter: QPainter) -> None:
        if not (preview := self.preview):
            return
        line, mark = theme.px(16), theme.px(12)
        side = int(min(self._cell(0).width(), self._cell(0).height() - line))
        self._scale_images(preview, side)
        names = [
            preview.network.classes[answer] if answer >= 0 else "?"
            for answer in preview.answers.tolist()
        ]
        for number, (name, is_right, is_new) in enumerate(
            zip(names, preview.right.tolist(), preview.turned_right.tolist(), strict=True)
        ):
            cell, token = (
                self._cell(number),
                "accent" if is_new else "muted" if is_right else "wrong",
            )
            fill = theme.colour("tint" if is_new else "well" if is_right else "wrong_tint")
            rounded(painter, cell, fill, QPen(theme.accent()) if is_new else None)
            painter.drawPixmap(
                QPointF(cell.center().x() - side / 2, cell.top() + 1), self._images[number]
            )
            width = min(width_of(name), cell.width() - mark - 4)
            words = QRectF(
                cell.center().x() - (width + mark + 2) / 2, cell.bottom() - line - 1, width, line
            )
            write(painter, words, name, "caption", token)
            paint_icon(
                painter,
                "tick" if is_right else "close",
                QRectF(words.right() + 2, words.center().y() - mark / 2, mark, mark),
                token,
            )

    def _cell(self, number: int) -> QRectF:
        width, height = (self.width() + 3) / COLUMNS, (self.height() + 3) / ROWS
        return QRectF(
            number % COLUMNS * width + 0.5, number // COLUMNS * height + 0.5, width - 4, height - 4
        )

    def _scale_images(self, preview: Preview, side: int) -> None:
        ratio = self.devicePixelRatioF()
        wanted = (preview.examples.pixels.tobytes(), side, ratio, theme.look.dark)
        if wanted != self._made_from:
            self._made_from, self._images = wanted, []
            for number in range(len(preview.examples)):
                image = theme.ink_image(preview.examples.image(number))
                image = image.scaledToWidth(
                    max(round(side * ratio), 1), Qt.TransformationMode.SmoothTransformation
                )
                image.setDevicePixelRatio(ratio)
                self._images.append(QPixmap.fromImage(image))


class WeightTiles(Painted):
    def __init__(self) -> None:
        tip = "Each tile is one neuron's weights. Ink on blue counts for it, and on orange against."
        super().__init__("First-layer weights", tip, (14, 3))
        self._sheet, self._count = QImage(), 0

    def show_weights(self, weights: Floats) -> None:
        """Each is scaled by itself, so that a quiet neuron can still be seen."""
        count, side, _ = weights.shape
        full = np.maximum(np.abs(weights).max(axis=(1, 2), keepdims=True) * 0.75, 1e-9)
        self._sheet, self._count = (
            theme.signed_image((weights / full).reshape(-1, side), 1, theme.well()),
            count,
        )
        self.update()

    def draw(self, painter: QPainter) -> None:
        count, side, width, height = (
            self._count,
            self._sheet.width(),
            self.width() + 3,
            self.height() + 3,
        )
        across = max(
            range(1, count + 1), key=lambda n: min(width / n, height / ceil(count / n)), default=1
        )
        pitch = min(width / across, height / ceil((count or 1) / across))
        left, top = (width - across * pitch) / 2, (height - ceil(count / across) * pitch) / 2
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for number in range(count):
            place = QRectF(
                left + number % across * pitch, top + number // across * pitch, pitch - 3, pitch - 3
            )
            painter.drawImage(place, self._sheet, QRectF(0, number * side, side, side))

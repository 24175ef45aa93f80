"""The reading: a large answer, any doubt about it, and what can be done with it."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QLabel, QSizePolicy

from nnapp.handwriting.reading import Reading
from nnapp.handwriting.spelling import UNKNOWN
from nnapp.state.input import Picture, ReadyPixels
from nnapp.training.classes import refusal
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, Line, heading
from nnapp.ui.widgets.layout import Card, column
from nnapp.ui.widgets.painted import CENTRE

LARGEST, SMALLEST = 112, 14  # pixels
MOST_MARKED = 40  # letters; a longer reading is written plainly


class _Reading(QLabel):
    """As large as there is room for. A doubtful character is muted, over a dashed line."""

    def __init__(self) -> None:
        super().__init__()
        self._doubtful: list[bool] = []
        self.setObjectName("answer")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAccessibleDescription("What the network reads")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumHeight(40)

    def show_reading(self, reading: Reading) -> None:
        doubtful = [
            n is not None and reading.characters[n].is_doubtful
            for n in reading.places[: MOST_MARKED + 1]
        ]
        if doubtful != self._doubtful:
            self._doubtful = doubtful
            self.update()
        self.setText(reading.text or "?" * bool(reading.characters))

    def paintEvent(self, event: QPaintEvent) -> None:
        lines, font = [line[:200] for line in self.text().split("\n", 100)], theme.font("accuracy")
        metrics, area = QFontMetricsF(font), QRectF(self.rect())
        widest = max(map(metrics.horizontalAdvance, lines)) or 1
        zoom = min(area.width() * 0.96 / widest, area.height() / len(lines) / metrics.height())
        font.setPixelSize(min(max(int(font.pixelSize() * zoom), SMALLEST), theme.px(LARGEST)))
        metrics = QFontMetricsF(font)
        with QPainter(self) as painter:
            painter.fillRect(area, theme.paper())
            painter.setFont(font)
            if not (any(self._doubtful) and len(self._doubtful) <= MOST_MARKED):
                room = max(int(area.height() / metrics.height()), 1)
                lines = [*lines[: room - 1], "…"] if len(lines) > room else lines
                shown = (
                    metrics.elidedText(line, Qt.TextElideMode.ElideRight, area.width())
                    for line in lines
                )
                painter.setPen(theme.ink())
                painter.drawText(area, CENTRE, "\n".join(shown))
                return
            y, doubts = (
                area.center().y() - len(lines) * metrics.height() / 2 + metrics.ascent(),
                iter(self._doubtful),
            )
            for line in lines:
                x = area.center().x() - metrics.horizontalAdvance(line) / 2
                for letter, is_doubtful in zip(f"{line}\n", doubts, strict=False):
                    width, under = metrics.horizontalAdvance(letter), y + metrics.descent() / 2
                    painter.setPen(
                        QPen(
                            theme.muted() if is_doubtful else theme.ink(),
                            1 + width / 20,
                            Qt.PenStyle.DotLine,
                        )
                    )
                    painter.drawText(QPointF(x, y), letter)
                    if is_doubtful:
                        painter.drawLine(
                            QPointF(x + width / 8, under), QPointF(x + width * 7 / 8, under)
                        )
                    x += width
                y += metrics.height()


class Answer(Card):
    def __init__(self, state: State) -> None:
        self._state, self.text = state, _Reading()
        self.doubt, self.detail = Line(role="strong", tone=""), Line(role="body")
        self.copy_button = Button(
            "Copy", "Put the reading on the clipboard.", self.copy, "primary", "copy"
        )
        self.teach = Button(
            "Teach it my hand",
            "Train a copy of the network on all your drawings.",
            self._teach,
            "outline",
        )
        for label in (self.doubt, self.detail):
            label.setAlignment(CENTRE)
        remarks = column(self.doubt, self.detail, gap=2)
        super().__init__(
            column(
                heading("It reads"),
                self.text,
                remarks,
                self.teach,
                self.copy_button,
                grow=self.text,
            )
        )
        for signal in (state.reading_changed, state.teaching_changed):
            signal.connect(self._show)
        self._show()

    def copy(self) -> None:
        if text := self._state.input.reading.text:
            QApplication.clipboard().setText(text)
            self._state.messages.notice("Copied.")

    def _teach(self) -> None:
        if library := self._state.drawings.read_by(self._state.network.model.network):
            self._state.teaching.start(library)

    def _show(self) -> None:
        reading, is_learning = self._state.input.reading, self._state.teaching.job.busy
        self.text.show_reading(reading)
        for label, text in zip((self.doubt, self.detail), self._remarks(), strict=True):
            label.setText(text or " ")
        self.copy_button.setEnabled(bool(reading.text))
        self.teach.setVisible(
            any(character.corrected and not character.sign for character in reading.characters)
        )
        self.teach.setEnabled(not is_learning)
        self.teach.setText("Learning…" if is_learning else "Teach it my hand")

    def _remarks(self) -> tuple[str, str]:
        shown, network = self._state.input, self._state.network.model.network
        found, character = shown.reading.characters, shown.character
        if shown.is_being_read:
            return "Reading…", ""
        if character is None and isinstance(shown.content, Picture):
            return "No writing found", "in this picture"
        if character is None:
            return (
                "Draw a digit" if network.for_digits else "Draw a symbol",
                "and it is read at once",
            )
        if isinstance(shown.content, ReadyPixels):
            source, _, rest = shown.content.caption.partition(", ")
            return source, rest
        if character.corrected:
            return "Corrected by you", "Saved in My drawings" * (not character.sign)
        if character.name == UNKNOWN or not shown.reading.text:
            return refusal(network).capitalize(), "Click its chip to correct it"
        unsure = next((c for c in (character, *found[:MOST_MARKED]) if c.is_doubtful), None)
        if unsure is None:
            return "", "Wrong? Click its chip"
        place = found.index(unsure)
        which = (
            ""
            if len(found) == 1
            else " of the last one"
            if unsure is found[-1]
            else f" of character {place + 1}"
        )
        second = unsure.second_guess
        return f"Not sure{which}", f"It could be {unsure.name}" + (
            "" if second is None else f" or {unsure.classes[second]}"
        )

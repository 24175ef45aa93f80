"""The Draw tab's canvas, where each character has a chip that gives its reading."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPen

from nnapp.handwriting.reading import Character
from nnapp.handwriting.sketch import Sketch
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.canvas import Canvas
from nnapp.ui.widgets.painted import ARROWS, rounded, width_of, write

MOST_CHIPS = 60  # beyond this, or where they would overlap, only those that need a look get one
MOST_SEARCHED = 1000


class ChipCanvas(Canvas):
    picked = Signal()

    def __init__(self, state: State) -> None:
        hint = "Write a digit, a number or a sum here,\nor drop in a picture"
        super().__init__(state.input, state.input_changed, state.reading_changed, hint, 6)
        self.setObjectName("canvas")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.is_asking = False  # whether the selected character is being corrected

    def chips(self) -> dict[int, QRectF]:
        """Under each character or, where there is no room, over it."""
        found, selected = self._input.reading.characters, self._input.selected
        if not self._input.writing.marks or self._input.is_being_read:
            return {}
        urgent = [
            selected,
            *(n for n, c in enumerate(found[:MOST_SEARCHED]) if c.is_doubtful or c.corrected),
        ]
        wanted = urgent[:MOST_CHIPS] + [*range(len(found))] * (len(found) <= MOST_CHIPS)
        boxes = [self.box(n) for n in range(len(found))] if len(found) <= MOST_CHIPS else []
        chips: dict[int, QRectF] = {}
        for number in dict.fromkeys(wanted[: len(wanted) * bool(found)]):
            box = self.box(number)
            height = theme.px(min(max(box.height() / 3, 22), 34))
            width = max(width_of(_text(found[number]), _role(height)) + height / 2, height)
            left = min(max(box.center().x() - width / 2, 1), self.width() - width - 1)
            fits_under = box.bottom() + height + 5 < self.height()
            chip = QRectF(
                left,
                box.bottom() + 4 if fits_under else max(box.top() - height - 4, 1),
                width,
                height,
            )
            core = chip.adjusted(2, height / 3, -2, -height / 3)
            others = [*chips.values(), *boxes[:number], *boxes[number + 1 :]]
            if number == selected or not any(map(core.intersects, others)):
                chips[number] = chip
        return chips

    def character_at(self, position: QPointF) -> int | None:
        on_chip = (number for number, chip in self.chips().items() if chip.contains(position))
        return next(on_chip, super().character_at(position))

    def pick(self, number: int) -> None:
        super().pick(number)
        self.picked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if move := ARROWS.get(event.key()):
            self._input.select(self._input.selected + sum(move))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.picked.emit()
        else:
            super().keyPressEvent(event)

    def draw_beneath(self, painter: QPainter) -> None:
        if self.is_asking and self._input.writing.marks:
            rounded(painter, self.box(self._input.selected), theme.tint(), radius=12)

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        found, selected = self._input.reading.characters, self._input.selected
        chips = self.chips()
        if chips and (self.is_asking or not isinstance(self._input.content, Sketch)):
            rounded(painter, self.box(selected), None, QPen(theme.accent(), 1.5), 8)
        for number, chip in chips.items():
            character, is_selected = found[number], number == selected and len(found) > 1
            pen = QPen(theme.accent(), 1.5) if is_selected or character.is_doubtful else None
            if pen and character.is_doubtful:
                pen.setStyle(Qt.PenStyle.DashLine)
            fill = (
                theme.accent()
                if character.corrected
                else theme.tint()
                if is_selected
                else theme.well()
            )
            rounded(painter, chip, fill, pen, chip.height() / 2)
            token = "on_accent" if character.corrected else "accent" if pen else "text"
            write(painter, chip, _text(character), _role(chip.height()), token)


def _text(character: Character) -> str:
    return character.name + "?" * character.is_doubtful


def _role(height: float) -> str:
    return "question" if height > theme.px(30) else "strong"

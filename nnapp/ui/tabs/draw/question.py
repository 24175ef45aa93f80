"""The popover that asks what a character really was."""

from functools import partial

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QColor, QHideEvent
from PySide6.QtWidgets import QGraphicsDropShadowEffect, QGridLayout, QWidget

from nnapp.handwriting.paths import SIGNS
from nnapp.training.classes import refusal
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.draw.chips import ChipCanvas
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, caption, heading, restyle
from nnapp.ui.widgets.layout import STRETCH, WIDE_GAP, Card, Panel, column, row

KEYS_ACROSS, MOST_ROWS = 5, 4


class Question(Card):
    def __init__(self, page: QWidget, canvas: ChipCanvas, state: State) -> None:
        self._keys = Panel(QGridLayout())
        self.neither = Button(
            "Not a digit",
            "It belongs to none of these. Key: N.",
            partial(self._answer, None),
            "outline",
        )
        close = Button("Close", "Leave the reading as it is.", self.hide, "small", "close")
        title = row(heading("What did you write?"), STRETCH, close)
        super().__init__(
            column(title, self._keys, self.neither, caption("Your fix goes to My drawings"))
        )
        self.setParent(page)
        self._state, self._canvas = state, canvas
        self.buttons: dict[str, Button] = {}
        shadow = QGraphicsDropShadowEffect(self, blurRadius=18, color=QColor(0, 0, 0, 70))
        shadow.setOffset(0, 3)
        self.setGraphicsEffect(shadow)
        self.hide()
        canvas.picked.connect(self.ask)
        state.reading_changed.connect(self.hide)

    def ask(self) -> None:
        character, network = self._state.input.character, self._state.network.model.network
        if not (character and character.mark):
            return
        self._make_keys(network.classes, SIGNS * (len(self._state.input.reading.characters) > 1))
        for name, key in self.buttons.items():
            restyle(key, read=name == character.name)
        self.neither.setText(refusal(network).capitalize())
        self._canvas.is_asking = True
        self._canvas.update()
        self.show()
        self.adjustSize()
        self._stand_beside(self._canvas.box(self._state.input.selected).toRect())
        self.raise_()
        if self._canvas.hasFocus():
            self.buttons.get(character.name, self.neither).setFocus()

    def hideEvent(self, event: QHideEvent) -> None:
        self._canvas.is_asking = False
        self._canvas.update()

    def _answer(self, number: int | str | None) -> None:
        by_keyboard = self.isAncestorOf(self.window().focusWidget() or self.window())
        self._state.correct(number)
        if by_keyboard:
            self._canvas.setFocus()

    def _make_keys(self, classes: tuple[str, ...], signs: str) -> None:
        answers: dict[str, int | str] = {name: number for number, name in enumerate(classes)} | {
            s: s for s in signs
        }
        across = KEYS_ACROSS if max(map(len, classes)) < 3 else 2
        self._keys.setFixedHeight(min(-(-len(answers) // across), MOST_ROWS) * (theme.px(36) + 8))
        if [*answers] == [*self.buttons]:
            return
        for key in self.buttons.values():
            key.hide()
            key.deleteLater()
        grid, self.buttons = self._keys.widget().layout(), {}  # type: ignore[union-attr, unused-ignore]
        assert isinstance(grid, QGridLayout)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for number, (name, answer) in enumerate(answers.items()):
            self.buttons[name] = Button(
                name, f"It was {name}.", partial(self._answer, answer), "key"
            )
            grid.addWidget(self.buttons[name], *divmod(number, across))

    def _stand_beside(self, box: QRect) -> None:
        page = self.parentWidget()
        assert page
        box.translate(self._canvas.mapTo(page, QPoint()))
        room = self._canvas.mapTo(page, self._canvas.rect().topRight()).x() - box.right()
        fits_right = room > self.width() or room > box.left()
        left = box.right() + WIDE_GAP if fits_right else box.left() - WIDE_GAP - self.width()
        top = min(box.center().y() - self.height() // 2, page.height() - self.height() - WIDE_GAP)
        self.move(max(left, WIDE_GAP), max(top, WIDE_GAP))

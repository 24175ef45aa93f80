"""The View menu's choices: light or dark, the size of text, and Presentation."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from nnapp.ui.shell.state import State
from nnapp.ui.widgets import style, theme
from nnapp.ui.widgets.controls import Button, action

TEXT_SCALES = (1.0, 1.15, 1.3, 1.5)
# In pixels at the usual size of text: the room for side panels, and the least that will do without.
ROOMY, LEAST = (970, 620), (840, 476)
_APPEARANCES = {"system": "Follow the s&ystem", "light": "L&ight", "dark": "&Dark"}


class Looks(QObject):
    def __init__(
        self, window: QMainWindow, state: State, appearance: str, text_scale: float
    ) -> None:
        super().__init__(window)
        self._window, self._state, self._was_maximised = window, state, False
        self.appearance = appearance if appearance in _APPEARANCES else "system"
        self.text_scale, self.presenting = max(text_scale, 1.0), False
        self._taken = 0
        self._dress()
        self.panels = Button(
            "Panels",
            "Bring back the side panels, or fold them away.",
            self._fold,
            "round",
            "panels",
        )
        self.panels.setCheckable(True)
        self.leave = Button(
            "Leave Presentation",
            "Go back to an ordinary window.",
            partial(self.present, False),
            "round",
            "close",
        )
        self.leave.hide()
        window.installEventFilter(self)
        QApplication.styleHints().colorSchemeChanged.connect(self._system_changed)

    def fill_menu(self, menu: QMenu) -> None:
        self._presentation = action(
            menu, "&Presentation", lambda: self.present(not self.presenting), "F5"
        )
        self._presentation.setShortcuts(
            [QKeySequence("F5"), *QKeySequence.keyBindings(QKeySequence.StandardKey.FullScreen)]
        )
        self._presentation.setCheckable(True)
        larger = action(
            menu, "&Larger text", partial(self._step_text, 1), QKeySequence.StandardKey.ZoomIn
        )
        larger.setShortcuts([*larger.shortcuts(), QKeySequence("Ctrl+=")])
        action(
            menu, "&Smaller text", partial(self._step_text, -1), QKeySequence.StandardKey.ZoomOut
        )
        menu.addSeparator()
        group = QActionGroup(self)
        for appearance, text in _APPEARANCES.items():
            choice = group.addAction(action(menu, text, partial(self.set_appearance, appearance)))
            choice.setCheckable(True)
            choice.setChecked(appearance == self.appearance)

    def set_appearance(self, appearance: str) -> None:
        self.appearance = appearance
        self._dress()

    def set_text_scale(self, scale: float) -> None:
        self.text_scale = scale
        self._dress()
        self._fold()

    def leave_room(self, width: int) -> None:
        """For a drawer, at the usual size of text."""
        self._taken = width
        self._fold()

    def present(self, presenting: bool) -> None:
        window = self._window
        if presenting and not self.presenting:
            self._was_maximised = window.isMaximized()
        self.presenting = presenting
        self._presentation.setChecked(presenting)
        self.panels.setChecked(False)
        self.leave.setVisible(presenting)
        window.menuBar().setVisible(not presenting)
        self._dress()
        states = Qt.WindowState
        usual = states.WindowMaximized if self._was_maximised else states.WindowNoState
        window.setWindowState(states.WindowFullScreen if presenting else usual)
        self._fold()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fold()
        return False

    def _dress(self) -> None:
        screen, scale = self._window.screen().size(), self.text_scale
        if self.presenting:
            scale = max(
                scale,
                round(min(max(min(screen.width() / 1024, screen.height() / 576), 1.25), 2), 2),
            )
        style.apply(self.appearance, scale)
        self._window.setMinimumSize(
            min(theme.px(LEAST[0]), screen.width()), min(theme.px(LEAST[1]), screen.height())
        )

    def _system_changed(self) -> None:
        if self.appearance == "system":
            self._dress()

    def _fold(self) -> None:
        window = self._window
        is_roomy = window.width() - theme.px(self._taken) >= theme.px(
            ROOMY[0]
        ) and window.height() >= theme.px(ROOMY[1])
        self.panels.setVisible(folds := self.presenting or not is_roomy)
        self._state.fold(folds and not self.panels.isChecked())

    def _step_text(self, direction: int) -> None:
        further = [scale for scale in TEXT_SCALES if (scale - self.text_scale) * direction > 0]
        if further:
            self.set_text_scale(further[0 if direction > 0 else -1])

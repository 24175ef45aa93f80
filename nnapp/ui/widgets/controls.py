"""Ordinary controls, made the same way everywhere: described, and with text that stays text."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSignalBlocker, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
    QUndoStack,
)
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSlider,
    QVBoxLayout,
    QWidget,
)

from nnapp.ui.widgets import theme
from nnapp.ui.widgets.icons import icon
from nnapp.ui.widgets.layout import Part, column, row

W = TypeVar("W", bound=QWidget)
Handler = Callable[[], object]
DELETE_KEYS = [QKeySequence("Del"), QKeySequence("Backspace")]  # a Mac's "delete" is Backspace


def described(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip))
    return widget


def plain_tip(text: str) -> str:
    """Qt would take a tooltip that looks like markup for markup."""
    return f"<qt>{escape(text, quote=False)}</qt>"


class Label(QLabel):
    """Plain text. `role` is a size of type, and `tone` is muted, accent, wrong, notice or pill."""

    def __init__(
        self, text: str = "", role: str = "body", tone: str = "", wrap: bool = False
    ) -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setProperty("role", role)
        self.setProperty("tone", tone)


class Line(Label):
    """Text that asks for no width, and ends in … if it is given too little."""

    def __init__(self, text: str = "", role: str = "caption", tone: str = "muted") -> None:
        super().__init__(text, role, tone)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        lines, mode = self.text().split("\n"), Qt.TextElideMode.ElideRight
        text = "\n".join(self.fontMetrics().elidedText(line, mode, self.width()) for line in lines)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def restyle(widget: QWidget, **properties: object) -> None:
    """Change the properties that the style sheet goes by."""
    if any(widget.property(name) != value for name, value in properties.items()):
        for name, value in properties.items():
            widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def note(text: str = "") -> Label:
    return Label(text, "caption", "muted", wrap=True)


def caption(text: str = "") -> Label:
    return Label(text, "caption", "muted")


def heading(text: str = "") -> Label:
    return Label(text, "title")


def warning() -> Label:
    return Label("", "caption", "wrong", wrap=True)


def titled(title: str | Label, remark: str | Line = "") -> QHBoxLayout:
    """A card's title, and a few muted words beside it."""
    beside = Line(remark) if isinstance(remark, str) else remark
    return row(heading(title) if isinstance(title, str) else title, beside, grow=beside)


def captioned(text: str | Label, part: Part) -> QVBoxLayout:
    return column(caption(text) if isinstance(text, str) else text, part, gap=2)


def say(label: QLabel, text: str) -> None:
    """Show a label only while it has something to say."""
    label.setText(text)
    label.setVisible(bool(text))


class Button(QPushButton):
    """`kind` is its look in the style sheet. One with only an icon is still named by its text."""

    def __init__(
        self, text: str, tip: str, pressed: Handler | None = None, kind: str = "", icon: str = "",
        name: str = "",
    ) -> None:  # fmt: skip
        is_bare = kind in ("play", "round", "small")
        super().__init__("" if is_bare else " " * bool(icon) + text.replace("&", "&&"))
        self._icon, self._kind = icon, kind
        described(self, text, tip).setObjectName(name)
        self.setProperty("kind", kind)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the ring shows where the keyboard is
        self._colour_icon()
        if pressed:
            self.clicked.connect(lambda: pressed())

    def set_compact(self, is_compact: bool) -> None:
        """Where room is short, its icon stands for its words."""
        self.setText("" if is_compact else f" {self.accessibleName()}")

    def become(self, text: str, icon: str) -> None:
        """For a button with only an icon, which does one thing and then its opposite."""
        if icon != self._icon:
            self._icon = icon
            self.setAccessibleName(text)
            self._colour_icon()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._colour_icon()
        super().changeEvent(event)

    def _colour_icon(self) -> None:
        if self._icon:
            tokens = {
                "primary": "on_accent",
                "play": "on_accent",
                "link": "accent",
                "small": "accent",
            }
            side = theme.px({"play": 32, "small": 14}.get(self._kind, 18))
            self.setIcon(icon(self._icon, tokens.get(self._kind, "text")))
            self.setIconSize(QSize(side, side))


def subtitled(button: Button) -> QVBoxLayout:
    """A round button with its name under it."""
    words = caption(button.accessibleName())
    layout = column(None, button, words, None, gap=2)
    for part in (button, words):
        layout.setAlignment(part, Qt.AlignmentFlag.AlignHCenter)
    return layout


def slider(name: str, tip: str, most: int, moved: Handler) -> QSlider:
    made = described(QSlider(Qt.Orientation.Horizontal), name, tip)
    made.setMaximum(most)
    made.setPageStep(max(most // 10, 1))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.valueChanged.connect(lambda: moved())
    return made


def undo_button(history: QUndoStack, tip: str) -> Button:
    made = Button("Undo", tip, history.undo, icon="undo")
    made.setEnabled(history.canUndo())
    history.canUndoChanged.connect(made.setEnabled)
    return made


def redo_button(history: QUndoStack) -> Button:
    made = Button("Redo", "Bring back what you undid.", history.redo, "round", "redo")
    made.setEnabled(history.canRedo())
    history.canRedoChanged.connect(made.setEnabled)
    return made


class Switch(QCheckBox):
    def __init__(self, text: str, tip: str, changed: Handler, checked: bool = False) -> None:
        super().__init__(text)
        described(self, text, tip).setChecked(checked)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.toggled.connect(lambda: changed())

    def sizeHint(self) -> QSize:
        return QSize(theme.px(48) + self.fontMetrics().horizontalAdvance(self.text()), theme.px(26))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)

    def paintEvent(self, event: QPaintEvent) -> None:
        height, on = theme.px(20), self.isChecked()
        track = QRectF(2, (self.height() - height) / 2, theme.px(36), height)
        knob = QPointF(track.right() - height / 2 if on else 2 + height / 2, track.center().y())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.5)
            painter.setPen(QPen(theme.ink(), 2) if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(theme.accent() if on else theme.outline())
            painter.drawRoundedRect(track, height / 2, height / 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.paper())
            painter.drawEllipse(knob, height / 2 - 3, height / 2 - 3)
            painter.setPen(theme.ink())
            area = self.rect().adjusted(theme.px(46), 0, 0, 0)
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, self.text())


def combo(
    name: str, tip: str, items: Iterable[str] | Mapping[Any, str], chosen: Handler | None = None
) -> QComboBox:
    """`items` are values, or map each value to its words. Read it by `currentData`, never by text."""
    box = described(QComboBox(), name, tip)
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    for value, text in items.items() if isinstance(items, Mapping) else ((i, i) for i in items):
        box.addItem(text, value)
    if chosen:
        box.currentIndexChanged.connect(lambda: chosen())
    return box


def choose(box: QComboBox, value: object) -> None:
    box.setCurrentIndex([*map(box.itemData, range(box.count()))].index(value))


def refill(box: QComboBox, items: Mapping[Any, str]) -> None:
    """Quietly, and only if they differ."""
    if [*items.items()] != [(box.itemData(n), box.itemText(n)) for n in range(box.count())]:
        with QSignalBlocker(box):
            box.clear()
            for value, text in items.items():
                box.addItem(text, value)


def show_value(box: QComboBox, value: object) -> None:
    """Without telling anyone. A number that is not on offer joins the list."""
    with QSignalBlocker(box):
        if value not in map(box.itemData, range(box.count())):
            box.addItem(f"{value:g}", value)
        choose(box, value)


def narrow(box: QComboBox, characters: int) -> QComboBox:
    """Let a combo box be narrower than its longest item."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(characters)
    return box


def action(
    menu: QMenu,
    text: str,
    chosen: Handler,
    keys: QKeySequence.StandardKey | list[QKeySequence] | str | None = None,
) -> QAction:
    made = menu.addAction(text)
    made.triggered.connect(lambda: chosen())
    if isinstance(keys, str):
        made.setShortcut(keys)
    elif keys is not None:
        made.setShortcuts(keys)
    return made

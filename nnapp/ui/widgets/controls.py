"""Ordinary controls, made the same way everywhere: described, and with text that stays text."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QColor, QKeySequence, QPalette, QUndoStack
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from nnapp.ui.widgets import theme

W = TypeVar("W", bound=QWidget)
Handler = Callable[[], object]
GAP = 8
STRETCH = None  # in a row or column, an empty space that takes up the slack
Part = QWidget | QLayout | None


def described(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(plain_tip(tip))
    return widget


def plain_tip(text: str) -> str:
    """Qt would take a tooltip that looks like markup for markup."""
    return f"<qt>{escape(text, quote=False)}</qt>"


class Label(QLabel):
    """Plain text, in a size and colour that keep up with the window's."""

    def __init__(
        self,
        text: str = "",
        *,
        scale: float = 1.0,
        bold: bool = False,
        wrap: bool = False,
        colour: Callable[[], QColor] | None = None,
    ) -> None:
        super().__init__(text)
        self._scale, self._bold, self._colour = scale, bold, colour
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.restyle()

    def set_scale(self, scale: float) -> None:
        if scale != self._scale:
            self._scale = scale
            self.restyle()

    def restyle(self) -> None:
        if self._bold or self._scale != 1 or self.testAttribute(Qt.WidgetAttribute.WA_SetFont):
            font = QApplication.font()
            font.setPointSizeF(font.pointSizeF() * self._scale)
            font.setBold(self._bold)
            self.setFont(font)
        if self._colour:
            palette = QPalette()
            for role in (QPalette.ColorRole.WindowText, QPalette.ColorRole.Text):
                palette.setColor(role, self._colour())
            self.setPalette(palette)


def note(text: str = "") -> Label:
    return Label(text, wrap=True, colour=theme.muted)


def heading(text: str) -> Label:
    return Label(text, bold=True)


def warning() -> Label:
    return Label(wrap=True, colour=lambda: theme.signed(-1))


def say(label: QLabel, text: str) -> None:
    """Show a label only while it has something to say."""
    label.setText(text)
    label.setVisible(bool(text))


def button(text: str, tip: str, pressed: Handler | None = None, name: str = "") -> QPushButton:
    made = described(QPushButton(text), text, tip)
    made.setObjectName(name)
    if pressed:
        made.clicked.connect(lambda: pressed())
    return made


def undo_button(history: QUndoStack, tip: str) -> QPushButton:
    made = button("Undo", tip, history.undo)
    made.setEnabled(history.canUndo())
    history.canUndoChanged.connect(made.setEnabled)
    return made


def redo_button(history: QUndoStack) -> QPushButton:
    made = button("Redo", "Bring back what you undid.", history.redo)
    made.setEnabled(history.canRedo())
    history.canRedoChanged.connect(made.setEnabled)
    return made


def primary(made: QPushButton) -> QPushButton:
    """Mark the one obvious thing to do."""
    made.setDefault(True)
    made.setAutoDefault(True)
    if QApplication.style().name() == "fusion":  # the others colour a default button themselves
        palette = QPalette()
        for group in (QPalette.ColorGroup.Active, QPalette.ColorGroup.Inactive):
            palette.setColor(group, QPalette.ColorRole.Button, QColor("#1558ad"))
            palette.setColor(group, QPalette.ColorRole.ButtonText, QColor("white"))
        made.setPalette(palette)
    return made


def check_box(text: str, tip: str, changed: Handler, checked: bool = False) -> QCheckBox:
    box = described(QCheckBox(text), text, tip)
    box.setChecked(checked)
    box.toggled.connect(lambda: changed())
    return box


def combo(
    name: str, tip: str, items: Iterable[str] | Mapping[Any, str], chosen: Handler | None = None
) -> QComboBox:
    """`items` are values, or map each value to its words. Read it by `currentData`, never by text."""
    box = described(QComboBox(), name, tip)
    for value, text in items.items() if isinstance(items, Mapping) else ((i, i) for i in items):
        box.addItem(text, value)
    if chosen:
        box.currentIndexChanged.connect(lambda: chosen())
    return box


def choose(box: QComboBox, value: object) -> None:
    box.setCurrentIndex([*map(box.itemData, range(box.count()))].index(value))


def refill(box: QComboBox, items: Mapping[Any, str]) -> None:
    """Quietly, and only if they differ."""
    if [*items.values()] != [*map(box.itemText, range(box.count()))]:
        with QSignalBlocker(box):
            box.clear()
            for value, text in items.items():
                box.addItem(text, value)


def narrow(box: QComboBox, characters: int) -> QComboBox:
    """Let a combo box be narrower than its longest item."""
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(characters)
    return box


def action(
    menu: QMenu, text: str, chosen: Handler, keys: QKeySequence.StandardKey | str | None = None
) -> QAction:
    made = menu.addAction(text)
    made.triggered.connect(lambda: chosen())
    if isinstance(keys, str):
        made.setShortcut(keys)
    elif keys is not None:
        made.setShortcuts(keys)
    return made


def row(*parts: Part, grow: Part = None, margin: int = 0) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, grow, margin)
    return layout


def column(*parts: Part, grow: Part = None, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, grow, margin)
    return layout


def _fill(layout: QBoxLayout, parts: Iterable[Part], grow: Part, margin: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(GAP)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(part is grow))
        else:
            layout.addLayout(part, int(part is grow))


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Panel(QScrollArea):
    """A side column that scrolls when large text or a small window leaves too little room."""

    def __init__(self, layout: QLayout, letters_wide: int = 0) -> None:
        super().__init__()
        self._letters, self._asked_for = letters_wide, 0
        self._content = holder(layout)
        self.setWidget(self._content)
        self._content.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)
        self.setWidgetResizable(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and self._asked_for != self._least_width():
            self._asked_for = self._least_width()  # asking every time would repaint the whole tab
            self.updateGeometry()
        return super().viewportEvent(event)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._least_width(), 100)

    def sizeHint(self) -> QSize:
        wanted = self.fontMetrics().horizontalAdvance("0") * self._letters
        return QSize(max(wanted, self._least_width()), 100)

    def _least_width(self) -> int:
        return self._content.minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width()


class Fold(QWidget):
    """A heading that opens to show more."""

    def __init__(self, title: str, tip: str, layout: QLayout) -> None:
        super().__init__()
        self.toggle, self._content = described(QToolButton(), title, tip), holder(layout)
        self.toggle.setText(title)
        self.toggle.setCheckable(True)
        self.toggle.setAutoRaise(True)
        self.toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggle.toggled.connect(self._show)
        self.setLayout(column(self.toggle, self._content))
        self._show(False)

    def _show(self, opened: bool) -> None:
        self.toggle.setArrowType(Qt.ArrowType.DownArrow if opened else Qt.ArrowType.RightArrow)
        self._content.setVisible(opened)

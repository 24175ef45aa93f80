"""The network as a row of chips, each a layer that can be made larger or smaller."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QFrame, QMenu, QSpinBox, QWidget

from nnapp.training.settings import MAX_HIDDEN_LAYERS, SPECS, format_setting
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, Label, action, described
from nnapp.ui.widgets.layout import row
from nnapp.ui.widgets.painted import CENTRE, width_of
from nnapp.wording import counted

SIZES = (
    1,
    2,
    3,
    5,
    8,
    10,
    15,
    20,
    30,
    40,
    60,
    100,
    150,
    200,
    300,
    500,
    800,
    1200,
    2000,
    4000,
    10_000,
)


def arrow() -> Label:
    return Label("→", tone="muted")


class _Size(QSpinBox):
    def __init__(self, noun: str) -> None:
        super().__init__()
        self.setKeyboardTracking(False)
        self.setAlignment(CENTRE)
        self.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self._noun = noun
        self.valueChanged.connect(self._fit)

    def stepBy(self, steps: int) -> None:
        further = [size for size in (0, *SIZES) if (size - self.value()) * steps > 0]
        self.setValue(further[0 if steps > 0 else -1] if further else self.value())

    def sizeHint(self) -> QSize:
        return QSize(width_of(self.text(), "strong") + theme.px(10), theme.px(30))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the wheel scrolls the row

    def _fit(self) -> None:
        self.setSuffix(f" {self._noun}" + "s" * (self.value() != 1))
        self.updateGeometry()


class LayerChip(QFrame):
    def __init__(self, noun: str, size: int, most: int) -> None:
        super().__init__()
        self.size_box = described(
            _Size(noun),
            f"{noun.capitalize()}s in this layer",
            "Type a number; 0 takes the layer away.",
        )
        self.size_box.setRange(0, most)
        self.size_box.setValue(size)
        self.fewer = Button(
            "Fewer", f"Use fewer {noun}s.", self.size_box.stepDown, "small", "minus"
        )
        self.more = Button("More", f"Use more {noun}s.", self.size_box.stepUp, "small", "plus")
        for button in (self.fewer, self.more):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys do the same
        layout = row(self.fewer, self.size_box, self.more, gap=0)
        layout.setContentsMargins(4, 1, 4, 1)
        self.setLayout(layout)
        self._is_compact = False
        self.size_box.installEventFilter(self)

    @property
    def buttons_width(self) -> int:
        return 2 * self.more.sizeHint().width()

    def set_compact(self, is_compact: bool) -> None:
        """A compact chip shows its buttons only while it has the focus."""
        self._is_compact = is_compact
        for button in (self.fewer, self.more):
            button.setVisible(not is_compact or self.size_box.hasFocus())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.set_compact(self._is_compact)
        return False


class LayerChips(QWidget):
    """All the layers of one kind. Like the form's other fields, it is read and set as text."""

    edited = Signal()

    def __init__(self, name: str, noun: str, usual: int) -> None:
        super().__init__()
        self._noun, self._usual, self._most = noun, usual, int(SPECS[name].high)
        self._layout, self._arrows = row(gap=4), list[Label]()
        self.chips: list[LayerChip] = []
        self.setLayout(self._layout)

    @property
    def sizes(self) -> list[int]:
        return [size for chip in self.chips if (size := chip.size_box.value())]

    def text(self) -> str:
        return format_setting(tuple(self.sizes))

    def setText(self, text: str) -> None:
        self._show([*map(int, text.split())])

    def add_to(self, menu: QMenu, words: str) -> None:
        added = partial(self._edit, [*self.sizes, self.sizes[-1] if self.sizes else self._usual])
        action(menu, words, added).setEnabled(
            self.isEnabled() and len(self.chips) < MAX_HIDDEN_LAYERS
        )

    def add_removals_to(self, menu: QMenu) -> None:
        for number, size in enumerate(self.sizes if self.isEnabled() else []):
            others = self.sizes[:number] + self.sizes[number + 1 :]
            action(menu, f"Remove the {counted(size, self._noun)}", partial(self._edit, others))

    def _show(self, sizes: list[int]) -> None:
        if sizes == [chip.size_box.value() for chip in self.chips]:
            return
        for widget in (*self.chips, *self._arrows):
            widget.hide()
            widget.deleteLater()
        self.chips = [LayerChip(self._noun, size, self._most) for size in sizes]
        self._arrows = [arrow() for _ in sizes]
        for chip, after in zip(self.chips, self._arrows, strict=True):
            chip.size_box.valueChanged.connect(lambda: self._edit(self.sizes))
            self._layout.addWidget(chip)
            self._layout.addWidget(after)

    def _edit(self, sizes: list[int]) -> None:
        self._show(sizes)
        self.edited.emit()

"""Naming a set of symbols."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from nnapp.errors import UserError
from nnapp.state.drawings import DrawingLibrary, DrawingSets
from nnapp.training.classes import typed_classes
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, captioned, described, heading, warning
from nnapp.ui.widgets.layout import PADDING, STRETCH, WIDE_GAP, column, row


class SetDialog(QDialog):
    def __init__(self, parent: QWidget, sets: DrawingSets, edited: DrawingLibrary | None) -> None:
        super().__init__(parent)
        self._sets, self._edited = sets, edited
        self.setWindowTitle("Edit set" if edited else "New set")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.symbols = described(
            QLineEdit(), "Symbols", "A name for each symbol, with commas between."
        )
        self.symbols.setPlaceholderText("sun, moon, star")
        self.name = described(
            QLineEdit(maxLength=60), "Name of the set", "Its network gets this name too."
        )
        self.name.setPlaceholderText("My symbols")
        if edited:
            self.symbols.setText(", ".join(edited.symbols.classes))
            self.name.setText(edited.symbols.name)
        self.problem = warning()
        done = Button(
            "Save" if edited else "Start drawing", "Keep these names.", self.accept, "primary"
        )
        done.setDefault(True)
        self.setLayout(
            column(
                heading("What will you draw?"),
                captioned("Symbols, with commas between", self.symbols),
                captioned("Name of the set", self.name),
                self.problem,
                row(STRETCH, Button("Cancel", "Change nothing.", self.reject), done),
                margin=PADDING,
                gap=WIDE_GAP,
            )
        )
        self.setMinimumWidth(theme.px(420))

    def accept(self) -> None:
        try:
            classes = typed_classes(self.symbols.text())
        except UserError as error:
            self.problem.setText(str(error))
            return
        name = self.name.text().strip() or self.name.placeholderText()
        if self._edited:
            self._sets.edit(self._edited, name=name, classes=classes)
        else:
            self._sets.begin(name, classes)
        super().accept()

"""Dialogs. None of them stops the event loop, so drawing and training go on behind them."""

from collections.abc import Callable
from html import escape
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from nnapp import __version__


def ask_to_open(
    parent: QWidget, title: str, kinds: list[str] | None, chosen: Callable[[Path], object]
) -> None:
    """With no `kinds`, ask for a folder."""
    dialog = _file_dialog(parent, title, kinds or [], chosen)
    dialog.setFileMode(
        QFileDialog.FileMode.ExistingFile if kinds else QFileDialog.FileMode.Directory
    )
    dialog.open()


def ask_to_save(
    parent: QWidget, title: str, name: str, kinds: list[str], chosen: Callable[[Path], object]
) -> None:
    """Each of `kinds` ends with its one pattern, as in "Tables (*.csv)"."""
    dialog = _file_dialog(parent, title, kinds, chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.split("*.")[-1][:-1]))
    dialog.filterSelected.emit(kinds[0])
    dialog.selectFile(name)
    dialog.open()


def _file_dialog(
    parent: QWidget, title: str, kinds: list[str], chosen: Callable[[Path], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(kinds)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    return dialog


def message(parent: QWidget | None, title: str, text: str, rich: bool = False) -> QMessageBox:
    box = QMessageBox(
        QMessageBox.Icon.NoIcon, title, text, QMessageBox.StandardButton.Close, parent
    )
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText)
    return box


def show_about(parent: QWidget) -> None:
    box = message(
        parent,
        "About Digit Lab",
        f"<h3>Digit Lab {__version__}</h3>"
        "<p>See how a neural network learns. The code is under the MIT licence.</p>"
        "<p><b>MNIST</b>: Y. LeCun, C. Cortes and C. Burges, from NIST data (CC BY-SA 3.0).<br>"
        "<b>Pen digits</b>: E. Alpaydin and F. Alimoglu, UCI (CC BY 4.0).<br>"
        "<b>Published figures</b>: M. Nielsen, <i>Neural Networks and Deep Learning</i>.</p>"
        "<p>Built with Qt for Python, NumPy, SciPy, pyqtgraph and Pillow.</p>",
        rich=True,
    )
    box.setIconPixmap(parent.windowIcon().pixmap(72))
    box.open()


def show_shortcuts(parent: QWidget, actions: list[QAction]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    rows = [
        (choice.shortcut().toString(native), choice.text().replace("&", "").rstrip("…"))
        for choice in actions
        if not choice.shortcut().isEmpty()
    ]
    rows += [
        ("Escape", "Clear the canvas, and then leave Presentation"),
        ("0 to 9, N", "Correct the selected character, or relabel the selected drawings"),
        ("Arrows", "Move among characters, neurons and images, or move the curve's playhead"),
        ("Enter", "Correct the selected character, or add the drawing on the pad"),
        (
            "Arrows, Enter",
            "In the playground: pick a weight, add a point, or choose where to start",
        ),
        ("F2, Space, Delete", "Rename, hide or delete the selected run"),
    ]
    table = "".join(
        f"<tr><td><b>{keys}</b>&emsp;</td><td>{escape(what)}</td></tr>" for keys, what in rows
    )
    message(parent, "Keyboard shortcuts", f"<table>{table}</table>", rich=True).open()

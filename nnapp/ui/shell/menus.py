"""The menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import (
    QAction,
    QKeySequence,
    QUndoGroup,
)
from PySide6.QtWidgets import QApplication, QMenu

from nnapp.experiments.naming import shortened
from nnapp.ui.widgets import dialogs
from nnapp.ui.widgets.controls import action

if TYPE_CHECKING:
    from nnapp.ui.shell.window import Window

Key = QKeySequence.StandardKey


def fill_menus(window: "Window", histories: QUndoGroup) -> None:
    files, state = window.files, window.state
    menus: list[QMenu] = [
        window.menuBar().addMenu(f"&{n}") for n in ("File", "Edit", "View", "Help")
    ]
    file, edit, view, help_menu = menus
    action(file, "&Open picture, network or data…", files.ask_for_file, Key.Open)
    action(file, "Open &folder of data or weights…", files.ask_for_folder)
    save = action(
        file, "&Save network as…", lambda: files.ask_to_save(window.network_on_show), Key.Save
    )
    action(
        file, "&Export as code…", lambda: files.ask_to_save(window.network_on_show, as_code=True)
    )
    file.addAction(window.guesses)
    file.aboutToShow.connect(partial(_name_what_is_saved, window, save))
    file.addSeparator()
    action(file, "&Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
    undo = histories.createUndoAction(window, "&Undo")
    redo = histories.createRedoAction(window, "&Redo")
    undo.setShortcuts(Key.Undo)
    redo.setShortcuts(Key.Redo)
    edit.addActions([undo, redo])
    edit.addSeparator()
    action(
        edit,
        "&Paste picture",
        lambda: files.take(QApplication.clipboard().mimeData()),
        Key.Paste,
    )
    action(edit, "C&opy the reading", window.draw.answer.copy, Key.Copy)
    action(edit, "&Clear canvas", state.input.clear, "Ctrl+L")
    action(edit, "Try a &test digit", state.input.show_test_digit, "Ctrl+T")
    for number in range(window.tabs.count()):
        show = partial(window.tabs.setCurrentIndex, number)
        action(view, window.tabs.tabText(number), show, f"Ctrl+{number + 1}")
    view.addSeparator()
    window.looks.fill_menu(view)
    action(help_menu, "&Lessons", window.lessons.button.toggle, "Ctrl+Shift+L")
    action(help_menu, "&Manual", partial(_show_help, window, "manual.md"), Key.HelpContents)
    action(help_menu, "&The mathematics", partial(_show_help, window, "mathematics.md"))
    action(help_menu, "&For teachers", partial(_show_help, window, "teaching.md"))
    everything = [choice for menu in menus for choice in menu.actions()]
    action(help_menu, "&Keyboard shortcuts", partial(dialogs.show_shortcuts, window, everything))
    action(help_menu, "&About Digit Lab", partial(dialogs.show_about, window))
    window.addActions(everything)  # so that their keys work while the menu bar is hidden


def _name_what_is_saved(window: "Window", save: QAction) -> None:
    name = shortened(window.network_on_show.name, 50).replace("&", "&&")
    save.setText(f"&Save “{name}” as…")


def _show_help(window: "Window", page: str) -> None:
    from nnapp.ui.shell.help import Help

    Help(window, page).show()

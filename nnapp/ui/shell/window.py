"""The main window: the one place where the parts are wired together."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QTabWidget, QWidget

from nnapp.errors import UserError
from nnapp.storage.networks.formats import load_model
from nnapp.storage.resources import resource
from nnapp.storage.user.preferences import Preferences, load_preferences, save_preferences
from nnapp.ui.shell.banner import Banner
from nnapp.ui.shell.files import Files
from nnapp.ui.shell.picker import Picker
from nnapp.ui.shell.warm_up import WarmUp
from nnapp.ui.state import State
from nnapp.ui.tabs.draw.tab import DrawTab
from nnapp.ui.tabs.my_digits.collection import Collection
from nnapp.ui.tabs.train.lab import Lab
from nnapp.ui.tasks import Task
from nnapp.ui.widgets import dialogs
from nnapp.ui.widgets.controls import Label, action, column, holder
from nnapp.ui.widgets.view import LazyPage

if TYPE_CHECKING:
    from nnapp.ui.tabs.train.tab import TrainTab

Key = QKeySequence.StandardKey
TEXT_SCALES = (0.85, 1.0, 1.15, 1.3, 1.5)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Digit Lab")
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.setAcceptDrops(True)
        state = self.state = State(self, load_model())
        self.lab, self.collection = Lab(state), Collection(state)
        self.banner, self.picker = Banner(), Picker(state, self.lab)
        self.files = Files(self, state, self.picker)
        self.draw = DrawTab(state, self.collection)

        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setObjectName("tabs")
        self.tabs.addTab(self.draw, "Draw")
        makers = {"Train": self._make_train, "Inside": self._make_inside,
                  "Neurons": self._make_neurons, "My digits": self._make_my_digits}  # fmt: skip
        self.pages = {name: LazyPage(make) for name, make in makers.items()}
        for name, page in self.pages.items():
            self.tabs.addTab(page, name)
        self.tabs.setCornerWidget(self.picker)
        layout = column(self.banner, self.tabs, grow=self.tabs)
        layout.setSpacing(0)
        self.setCentralWidget(holder(layout))
        self.statusBar().setSizeGripEnabled(False)
        self._make_menus()

        state.went_wrong.connect(self.banner.warn)
        state.told.connect(self.banner.tell)
        state.network_changed.connect(self.banner.hide_news)
        state.noticed.connect(lambda text: self.statusBar().showMessage(text, 8000))
        state.draw_wanted.connect(lambda: self.tabs.setCurrentIndex(0))
        self.files.train_wanted.connect(self._train_on)
        self._usual_points = QApplication.font().pointSizeF()
        self._text_scale, self._may_save_preferences = 1.0, True
        self._restore()
        self.warm_up = WarmUp(self, [page.content for page in self.pages.values()])
        QTimer.singleShot(0, self, self._load_stored)

    @property
    def train(self) -> "TrainTab":
        return cast("TrainTab", self.pages["Train"].content())

    def set_text_scale(self, scale: float) -> None:
        self._text_scale, font = scale, QApplication.font()
        font.setPointSizeF(self._usual_points * scale)
        QApplication.setFont(font)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasImage():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.take(event.mimeData())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            for label in self.findChildren(Label):
                label.restyle()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        self.warm_up.stop()
        for method in (Task.cancel, Task.wait):
            for task in self.findChildren(Task):
                method(task)
        size = self.normalGeometry().size() if self.isMaximized() else self.size()
        chosen = Preferences(size.width(), size.height(), self.isMaximized(), self._text_scale,
                             self.state.source)  # fmt: skip
        try:
            if self._may_save_preferences:
                save_preferences(chosen)
        except UserError as error:
            print(f"nnapp: {error}", file=sys.stderr)

    def _restore(self) -> None:
        try:
            self._preferences = load_preferences()
        except UserError as error:
            self._preferences, self._may_save_preferences = Preferences(), False
            self.state.report_damage([str(error)])
        chosen, room = self._preferences, self.screen().availableSize()
        self.resize(min(chosen.width, room.width()), min(chosen.height, room.height()))
        if chosen.maximised:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if chosen.text_scale != 1:
            self.set_text_scale(chosen.text_scale)

    def _load_stored(self) -> None:
        self.lab.loaded.connect(self._reopen_network)
        self.lab.load()
        self.collection.load()
        self.picker.score()

    def _reopen_network(self) -> None:
        source = self._preferences.network
        untouched = self.state.source == Preferences.network and not self.picker.opening.busy
        if untouched and source != self.state.source:
            self.picker.open(source)

    # The other tabs are imported and built later, to keep them off the way to the first paint.
    def _make_train(self) -> QWidget:
        from nnapp.ui.tabs.train.tab import TrainTab

        return TrainTab(self.state, self.lab, self.files.ask_for_file)

    def _make_inside(self) -> QWidget:
        from nnapp.ui.tabs.inside.tab import InsideTab

        return InsideTab(self.state)

    def _make_neurons(self) -> QWidget:
        from nnapp.ui.tabs.neurons.tab import NeuronsTab

        return NeuronsTab()

    def _make_my_digits(self) -> QWidget:
        from nnapp.ui.tabs.my_digits.tab import MyDigitsTab

        return MyDigitsTab(self.state, self.collection)

    def _make_menus(self) -> None:
        files, state = self.files, self.state
        menus: list[QMenu] = [
            self.menuBar().addMenu(f"&{n}") for n in ("File", "Edit", "View", "Help")
        ]
        file, edit, view, help_menu = menus
        action(file, "&Open picture, network or data…", files.ask_for_file, Key.Open)
        action(file, "Open data &folder…", files.ask_for_folder)
        action(file, "&Save network as…", files.ask_to_save, Key.Save)
        file.addSeparator()
        action(file, "&Quit", self.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
        action(edit, "&Undo", self._undo, Key.Undo)
        action(edit, "&Redo", self._redo, Key.Redo)
        edit.addSeparator()
        action(
            edit,
            "&Paste picture",
            lambda: files.take(QApplication.clipboard().mimeData()),
            Key.Paste,
        )
        action(edit, "&Clear canvas", state.clear, "Ctrl+L")
        action(edit, "Try a &test digit", self.draw.try_test_digit, "Ctrl+T")
        for number in range(self.tabs.count()):
            show = partial(self.tabs.setCurrentIndex, number)
            action(view, self.tabs.tabText(number), show, f"Ctrl+{number + 1}")
        view.addSeparator()
        larger = action(view, "&Larger text", partial(self._step_text, 1), Key.ZoomIn)
        larger.setShortcuts([*larger.shortcuts(), QKeySequence("Ctrl+=")])
        action(view, "&Smaller text", partial(self._step_text, -1), Key.ZoomOut)
        everything = [choice for menu in menus for choice in menu.actions()]
        action(help_menu, "&Keyboard shortcuts", partial(dialogs.show_shortcuts, self, everything),
               Key.HelpContents)  # fmt: skip
        action(help_menu, "&About Digit Lab", partial(dialogs.show_about, self))

    def _undo(self) -> None:
        owners: dict[str, Lab | Collection | State] = {
            "Draw": self.state, "Train": self.lab, "Inside": self.state, "My digits": self.collection,
        }  # fmt: skip
        if owner := owners.get(self.tabs.tabText(self.tabs.currentIndex())):
            owner.undo()

    def _redo(self) -> None:
        if self.tabs.tabText(self.tabs.currentIndex()) in ("Draw", "Inside"):
            self.state.redo()

    def _step_text(self, direction: int) -> None:
        further = [scale for scale in TEXT_SCALES if (scale - self._text_scale) * direction > 0]
        if further:
            self.set_text_scale(further[0 if direction > 0 else -1])

    def _train_on(self, path: Path) -> None:
        self.tabs.setCurrentIndex(1)
        self.train.use_data(path)

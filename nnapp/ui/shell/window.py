"""The main window: the one place where the parts are wired together."""

from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QKeySequence,
    QUndoGroup,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QTabWidget, QWidget

from nnapp.errors import UserError
from nnapp.experiments.describing import shortened
from nnapp.state.networks import Choice
from nnapp.state.training import DataChoice
from nnapp.storage.files import remove_abandoned_drafts
from nnapp.storage.networks.formats import load_model
from nnapp.storage.resources import resource
from nnapp.storage.user.home import drafts_at_home
from nnapp.storage.user.preferences import Preferences, load_preferences, save_preferences
from nnapp.ui.shell.banner import Banner
from nnapp.ui.shell.files import Files
from nnapp.ui.shell.picker import Picker
from nnapp.ui.shell.state import State
from nnapp.ui.shell.warm_up import WarmUp
from nnapp.ui.tabs.draw.tab import DrawTab
from nnapp.ui.widgets import dialogs
from nnapp.ui.widgets.controls import Label, action, column, holder
from nnapp.ui.widgets.view import LazyPage

if TYPE_CHECKING:
    from nnapp.ui.tabs.train.tab import TrainTab

Key = QKeySequence.StandardKey
TEXT_SCALES = (0.85, 1.0, 1.15, 1.3, 1.5)


class Tab(IntEnum):
    DRAW, TRAIN, INSIDE, NEURONS, MY_DIGITS = range(5)


_TITLES = dict(zip(Tab, ("Draw", "Train", "Inside", "Neurons", "My digits"), strict=True))


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Digit Lab")
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.setAcceptDrops(True)
        state = self.state = State(self, load_model())
        self.banner, self.picker, self.files = Banner(state), Picker(state), Files(self, state)
        self.draw = DrawTab(state)
        self.workers_ended = False
        self._histories = QUndoGroup(self)
        for history in (state.input_history, state.run_history, state.drawing_history):
            self._histories.addStack(history)

        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setObjectName("tabs")
        self.tabs.addTab(self.draw, _TITLES[Tab.DRAW])
        makers = {Tab.TRAIN: self._make_train, Tab.INSIDE: self._make_inside,
                  Tab.NEURONS: self._make_neurons, Tab.MY_DIGITS: self._make_my_digits}  # fmt: skip
        self.pages = {tab: LazyPage(make) for tab, make in makers.items()}
        for tab, page in self.pages.items():
            self.tabs.addTab(page, _TITLES[tab])
        self.tabs.setCornerWidget(self.picker)
        layout = column(self.banner, self.tabs, grow=self.tabs)
        layout.setSpacing(0)
        self.setCentralWidget(holder(layout))
        self.statusBar().setSizeGripEnabled(False)
        self._make_menus()

        self.tabs.currentChanged.connect(self._tab_changed)
        self._tab_changed()
        self.draw.page_wanted.connect(self.files.open)
        state.noticed.connect(lambda text: self.statusBar().showMessage(text, 8000))
        state.draw_wanted.connect(lambda: self.tabs.setCurrentIndex(Tab.DRAW))
        self.files.train_wanted.connect(self._train_on)
        self._usual_points = QApplication.font().pointSizeF()
        self._text_scale, self._may_save_preferences = 1.0, True
        self._restore()
        self.warm_up = WarmUp(state, [page.content for page in self.pages.values()])
        QTimer.singleShot(0, self, self._load_stored)

    @property
    def train(self) -> "TrainTab":
        return cast("TrainTab", self.pages[Tab.TRAIN].content())

    @property
    def network_on_show(self) -> Choice:
        """On the Train tab that is the selected run's, whichever network is in use."""
        in_training = self.state.runs.on_show if self.tabs.currentIndex() == Tab.TRAIN else None
        return in_training or self.state.network.choice

    def come_forward(self) -> bool:
        if self.isVisible():
            self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
            self.raise_()
            self.activateWindow()
        return self.isVisible()

    def close_soon(self) -> None:
        """For a signal, which may come in the middle of any change."""
        QTimer.singleShot(0, self, lambda: self.close() and QApplication.quit())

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
        size = self.normalGeometry().size() if self.isMaximized() else self.size()
        chosen = Preferences(size.width(), size.height(), self.isMaximized(), self._text_scale,
                             self.state.network.source)  # fmt: skip
        if self._may_save_preferences:
            self.state.writes.submit("preferences", partial(save_preferences, chosen))
        self.workers_ended = self.state.close()

    def _restore(self) -> None:
        try:
            self._preferences = load_preferences()
        except UserError as error:
            self._preferences, self._may_save_preferences = Preferences(), False
            self.state.messages.damage([str(error)])
        chosen, room = self._preferences, self.screen().availableSize()
        self.resize(min(chosen.width, room.width()), min(chosen.height, room.height()))
        if chosen.maximised:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        if chosen.text_scale != 1:
            self.set_text_scale(chosen.text_scale)

    def _load_stored(self) -> None:
        self.state.runs.load(self._reopen_network)
        self.state.drawings.load()
        self.state.network.score()
        self.state.writes.submit("drafts", lambda: remove_abandoned_drafts(drafts_at_home()))

    def _reopen_network(self) -> None:
        source, network = self._preferences.network, self.state.network
        untouched = network.source == Preferences.network and not network.is_changing
        if untouched and source != network.source:
            self.picker.open(source)

    def _tab_changed(self) -> None:
        state = self.state
        histories = {Tab.DRAW: state.input_history, Tab.INSIDE: state.input_history,
                     Tab.TRAIN: state.run_history, Tab.MY_DIGITS: state.drawing_history}  # fmt: skip
        self._histories.setActiveStack(histories.get(Tab(self.tabs.currentIndex())))  # type: ignore[arg-type]

    # The other tabs are imported and built later, to keep them off the way to the first paint.
    def _make_train(self) -> QWidget:
        from nnapp.ui.tabs.train.tab import TrainTab

        return TrainTab(self.state, self.files.ask_for_file)

    def _make_inside(self) -> QWidget:
        from nnapp.ui.tabs.inside.tab import InsideTab

        return InsideTab(self.state)

    def _make_neurons(self) -> QWidget:
        from nnapp.ui.tabs.neurons.tab import NeuronsTab

        return NeuronsTab()

    def _make_my_digits(self) -> QWidget:
        from nnapp.ui.tabs.my_digits.tab import MyDigitsTab

        return MyDigitsTab(self.state)

    def _make_menus(self) -> None:
        files, state = self.files, self.state
        menus: list[QMenu] = [
            self.menuBar().addMenu(f"&{n}") for n in ("File", "Edit", "View", "Help")
        ]
        file, edit, view, help_menu = menus
        action(file, "&Open picture, network or data…", files.ask_for_file, Key.Open)
        action(file, "Open data &folder…", files.ask_for_folder)
        self.save = action(
            file, "&Save network as…", lambda: files.ask_to_save(self.network_on_show), Key.Save
        )
        file.aboutToShow.connect(self._name_what_is_saved)
        file.addSeparator()
        action(file, "&Quit", self.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
        undo = self._histories.createUndoAction(self, "&Undo")
        redo = self._histories.createRedoAction(self, "&Redo")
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
        action(edit, "&Clear canvas", state.input.clear, "Ctrl+L")
        action(edit, "Try a &test digit", state.input.show_test_digit, "Ctrl+T")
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

    def _name_what_is_saved(self) -> None:
        name = shortened(self.network_on_show.name, 50).replace("&", "&&")
        self.save.setText(f"&Save “{name}” as…")

    def _step_text(self, direction: int) -> None:
        further = [scale for scale in TEXT_SCALES if (scale - self._text_scale) * direction > 0]
        if further:
            self.set_text_scale(further[0 if direction > 0 else -1])

    def _train_on(self, data: DataChoice) -> None:
        self.tabs.setCurrentIndex(Tab.TRAIN)
        self.train.use_data(data)

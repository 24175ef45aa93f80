"""The main window: the one place where the parts are wired together."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QKeyEvent,
    QUndoGroup,
)
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget

from nnapp.state.networks import Choice
from nnapp.state.remembered import Remembered
from nnapp.state.training import DataChoice
from nnapp.storage.files import remove_abandoned_drafts
from nnapp.storage.networks.formats import load_model, splitter
from nnapp.storage.resources import resource
from nnapp.storage.user.home import drafts_at_home
from nnapp.storage.user.preferences import Preferences
from nnapp.ui.shell.banner import Banner, Toast
from nnapp.ui.shell.files import Files
from nnapp.ui.shell.guesses import guesses_action
from nnapp.ui.shell.lessons import Lessons
from nnapp.ui.shell.looks import Looks
from nnapp.ui.shell.menus import fill_menus
from nnapp.ui.shell.picker import Picker
from nnapp.ui.shell.state import State
from nnapp.ui.shell.top_bar import DRAWER_WIDTH, Tab, Tabs
from nnapp.ui.shell.warm_up import WarmUp
from nnapp.ui.tabs.draw.tab import DrawTab
from nnapp.ui.widgets.layout import column, holder
from nnapp.ui.widgets.view import LazyPage

if TYPE_CHECKING:
    from nnapp.ui.tabs.train.tab import TrainTab


_TITLES = dict(zip(Tab, ("Draw", "Train", "Inside", "Playground", "My drawings"), strict=True))


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Digit Lab")
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.setAcceptDrops(True)
        state = self.state = State(self, load_model())
        self._settings = Remembered("settings", state.writes, state.messages)
        chosen = self._preferences = self._settings.load(Preferences.of) or Preferences()
        self.looks = Looks(self, state, chosen.appearance, chosen.text_scale)
        self.guesses = guesses_action(self, state)
        self.banner = Banner(state, self.guesses)
        self.picker, self.files = (
            Picker(state),
            Files(self, state, lambda: self.tabs.currentIndex() == Tab.PLAYGROUND),
        )
        self.lessons = Lessons(state, self.show_tab, self._set_drawer)
        self.draw = DrawTab(state, self.files.ask_for_picture, self.lessons.offer)
        if not chosen.is_first_start:
            self.lessons.offer.hide()
        self.workers_ended = False
        self._to_open: list[Path] | None = []  # None once what is stored has been loaded
        self._histories = QUndoGroup(self)
        for history in (
            state.input_history,
            state.run_history,
            state.drawing_history,
            state.point_history,
        ):
            self._histories.addStack(history)

        self.tabs = Tabs(
            self.windowIcon(), self.looks.panels, self.lessons.button, self.picker, self.looks.leave
        )
        state.folding(self.tabs.name)
        self.tabs.addTab(self.draw, _TITLES[Tab.DRAW])
        makers = {Tab.TRAIN: self._make_train, Tab.INSIDE: self._make_inside,
                  Tab.PLAYGROUND: self._make_playground,
                  Tab.MY_DRAWINGS: self._make_my_drawings}  # fmt: skip
        self.pages = {tab: LazyPage(make) for tab, make in makers.items()}
        for tab, page in self.pages.items():
            self.tabs.addTab(page, _TITLES[tab])
        self.setCentralWidget(holder(column(self.banner, self.tabs, grow=self.tabs, gap=0)))
        self.toast = Toast(self, state)
        fill_menus(self, self._histories)

        self.tabs.currentChanged.connect(self._tab_changed)
        self._tab_changed()
        self.draw.page_wanted.connect(self.files.open)
        state.draw_wanted.connect(lambda: self.tabs.setCurrentIndex(Tab.DRAW))
        self.files.train_wanted.connect(self._train_on)
        self.files.lesson_wanted.connect(self.lessons.open)
        room = self.screen().availableSize()
        self.resize(min(chosen.width, room.width()), min(chosen.height, room.height()))
        if chosen.maximised:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.setFocus()
        halves = (half for page in self.pages.values() for half in (page.build, page.content))
        self.warm_up = WarmUp(state, [splitter, *halves])
        QTimer.singleShot(0, self, self._load_stored)

    @property
    def train(self) -> "TrainTab":
        return cast("TrainTab", self.pages[Tab.TRAIN].content())

    @property
    def network_on_show(self) -> Choice:
        """On the Train tab that is the selected run's, whichever network is in use."""
        in_training = self.state.runs.on_show if self.tabs.currentIndex() == Tab.TRAIN else None
        return in_training or self.state.network.choice

    def show_tab(self, tab: Tab) -> QWidget:
        self.tabs.setCurrentIndex(tab)
        return self.pages[tab].content() if tab in self.pages else self.draw

    def come_forward(self) -> bool:
        if self.isVisible():
            self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
            self.raise_()
            self.activateWindow()
        return self.isVisible()

    def open_when_ready(self, path: Path) -> None:
        """Not before the stored runs are in, or a network's run would be taken in a second time."""
        if self._to_open is None:
            self.files.open(path)
        else:
            self._to_open.append(path)

    def close_soon(self) -> None:
        """For a signal, which may come in the middle of any change."""
        QTimer.singleShot(0, self, lambda: self.close() and QApplication.quit())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasImage():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.files.take(event.mimeData())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape undoes one thing at a time: an open question, the drawing, then Presentation."""
        has_canvas = self.tabs.currentIndex() in (Tab.DRAW, Tab.INSIDE)
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.draw.question.isVisible():
            self.draw.question.hide()
        elif has_canvas and not self.state.input.is_empty:
            self.state.input.clear()
        elif self.tabs.currentIndex() == Tab.MY_DRAWINGS and not self.state.pad.is_empty:
            self.state.pad.clear()
        elif self.looks.presenting:
            self.looks.present(False)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.hide()
        self.warm_up.stop()
        self.lessons.close()
        size = (
            self.normalGeometry().size()
            if self.isMaximized() or self.isFullScreen()
            else self.size()
        )
        chosen = Preferences(size.width(), size.height(), self.isMaximized(), self.looks.text_scale,
                             self.state.network.source, self.looks.appearance, False)  # fmt: skip
        self._settings.save(asdict(chosen))
        self.workers_ended = self.state.close()

    def _set_drawer(self, drawer: QWidget | None) -> None:
        self.looks.leave_room(DRAWER_WIDTH * bool(drawer))
        self.tabs.set_drawer(drawer)

    def _load_stored(self) -> None:
        self.state.runs.load(self._runs_loaded)
        self.state.drawings.load()
        self.state.network.score()
        self.state.writes.submit("drafts", lambda: remove_abandoned_drafts(drafts_at_home()))

    def _runs_loaded(self) -> None:
        source, network = self._preferences.network, self.state.network
        untouched = network.source == Preferences.network and not network.is_changing
        if untouched and source != network.source:
            self.picker.open(source)
        waiting, self._to_open = self._to_open or [], None
        for path in waiting:
            self.files.open(path)

    def _tab_changed(self) -> None:
        state = self.state
        histories = {Tab.DRAW: state.input_history, Tab.INSIDE: state.input_history,
                     Tab.TRAIN: state.run_history, Tab.MY_DRAWINGS: state.drawing_history,
                     Tab.PLAYGROUND: state.point_history}  # fmt: skip
        self._histories.setActiveStack(histories[Tab(self.tabs.currentIndex())])

    # The other tabs are imported and built later, to keep them off the way to the first paint.
    def _make_train(self) -> QWidget:
        from nnapp.ui.tabs.train.tab import TrainTab

        return TrainTab(self.state, self.files.ask_for_file)

    def _make_inside(self) -> QWidget:
        from nnapp.ui.tabs.inside.tab import InsideTab

        return InsideTab(self.state)

    def _make_playground(self) -> QWidget:
        from nnapp.ui.tabs.playground.tab import PlaygroundTab

        return PlaygroundTab(self.state)

    def _make_my_drawings(self) -> QWidget:
        from nnapp.ui.tabs.my_drawings.tab import MyDrawingsTab

        return MyDrawingsTab(self.state)

    def _train_on(self, data: DataChoice) -> None:
        self.show_tab(Tab.TRAIN)
        self.train.setup.use_data(data)

"""The owners of state, each wired to the signals that widgets listen to."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack
from PySide6.QtWidgets import QWidget

from nnapp.state.drawings import DrawingSets
from nnapp.state.input import Answer, CurrentInput
from nnapp.state.jobs import Workers
from nnapp.state.messages import Messages, Topic
from nnapp.state.networks import NetworkInUse
from nnapp.state.preview import Previewer
from nnapp.state.runs import RunLibrary
from nnapp.state.teaching import Review, Teaching
from nnapp.state.training import TrainingQueue
from nnapp.state.writes import WriteQueue
from nnapp.storage.networks.model import Model

if TYPE_CHECKING:
    from nnapp.state.playgrounds import Playgrounds

UNDO_LIMIT = 500
CLOSING_SECONDS = 0.3  # a worker that takes longer to stop is not waited for


class _Change(QUndoCommand):
    def __init__(self, name: str, make: Callable[[], object], take_back: Callable[[], object]):
        super().__init__(name)
        self._make, self._take_back = make, take_back

    def redo(self) -> None:
        self._make()

    def undo(self) -> None:
        self._take_back()


class History(QUndoStack):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.setUndoLimit(UNDO_LIMIT)

    def do(self, name: str, make: Callable[[], object], take_back: Callable[[], object]) -> None:
        self.push(_Change(name, make, take_back))


class State(QObject):
    message_changed = Signal()
    noticed = Signal(str)
    network_changed = Signal()
    network_details_changed = Signal()
    input_changed = Signal()
    reading_changed = Signal()
    runs_changed = Signal()
    epoch_added = Signal()
    training_changed = Signal()
    training_progressed = Signal(object)
    drawings_changed = Signal()
    teaching_changed = Signal()
    teaching_progressed = Signal(float)
    review_changed = Signal()
    pad_changed = Signal()
    pad_read = Signal()
    preview_changed = Signal()
    playground_changed = Signal()
    folding_changed = Signal()
    draw_wanted = Signal()  # someone asks to see the Draw tab
    _posted = Signal(object)

    def __init__(self, parent: QObject, model: Model) -> None:
        super().__init__(parent)
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)
        messages = self.messages = Messages(self.message_changed.emit, self.noticed.emit)
        workers = self.workers = Workers(self._posted.emit, messages)
        writes = self.writes = WriteQueue(self._posted.emit, messages)
        self.input_history, self.run_history = History(self), History(self)
        self.drawing_history, self.point_history = History(self), History(self)

        network = self.network = NetworkInUse(
            model, workers, writes, self._network_changed, self.network_details_changed.emit
        )
        self.input = CurrentInput(
            model.network,
            workers,
            self.input_history.do,
            self._input_changed,
            self.reading_changed.emit,
        )
        self.runs = RunLibrary(network, workers, writes, self.run_history.do,
                               self.runs_changed.emit, self.epoch_added.emit)  # fmt: skip
        self.training = TrainingQueue(
            self.runs, workers, self.training_changed.emit, self.training_progressed.emit
        )
        self.drawings = DrawingSets(
            workers, writes, self.drawing_history.do, self.drawings_changed.emit
        )
        self.teaching = Teaching(
            network, workers, writes, self.teaching_changed.emit, self.teaching_progressed.emit
        )

        self.review = Review(workers, self.review_changed.emit)
        self.previewer = Previewer(self.runs, workers, self.preview_changed.emit)
        self.pad = CurrentInput(  # where drawings for a set are made
            model.network,
            workers,
            lambda name, make, take_back: make(),
            self.pad_changed.emit,
            self.pad_read.emit,
        )
        self.folded = False  # whether side panels have made room for the main picture

    @cached_property
    def playgrounds(self) -> "Playgrounds":
        from nnapp.state.playgrounds import Playgrounds  # kept off the way to the first paint

        return Playgrounds(
            self.workers, self.writes, self.point_history.do, self.playground_changed.emit
        )

    def fold(self, folded: bool) -> None:
        if folded != self.folded:
            self.folded = folded
            self.folding_changed.emit()

    def folding(self, panel: QWidget) -> QWidget:
        """A side panel, which folds away in Presentation or when room is short."""
        self.folding_changed.connect(lambda: panel.setVisible(not self.folded))
        if self.folded:
            panel.hide()
        return panel

    def correct(self, answer: Answer) -> None:
        """The selected character was really this class, and so joins the user's drawings."""
        self.input.correct(answer, partial(self.drawings.naming, self.network.model))

    @property
    def busy(self) -> bool:
        return self.workers.busy or self.writes.busy

    def close(self) -> bool:
        """Store all that has been done, and say whether every worker has ended."""
        self.training.stop()
        QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)  # epochs on their way here
        ended = self.workers.close(CLOSING_SECONDS)
        self.writes.close()
        return ended

    def _run(self, function: Callable[[], object]) -> None:
        function()

    def _network_changed(self) -> None:
        self.input.read_with(self.network.model.network)
        self.network_changed.emit()

    def _input_changed(self) -> None:
        self.messages.withdraw(Topic.OPENING)
        self.input_changed.emit()

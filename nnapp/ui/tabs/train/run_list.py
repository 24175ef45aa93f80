"""The runs, and what can be done with a run."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QApplication,
    QInputDialog,
    QMenu,
)

from nnapp.experiments import describing
from nnapp.training.settings import SPECS
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.train.lines import REDRAW_MS
from nnapp.ui.tabs.train.run_cards import RunCards
from nnapp.ui.widgets.controls import DELETE_KEYS, Button, Line, action, heading
from nnapp.ui.widgets.layout import PADDING, WIDE_GAP, Card, row, shared
from nnapp.ui.widgets.view import View


class RunList(View):
    reuse_wanted = Signal(object)

    def __init__(self, state: State, export: QMenu) -> None:
        super().__init__(REDRAW_MS)
        self._state, runs = state, state.runs
        self.cards, menu = RunCards(runs), QMenu(self)
        self._idle_only = [
            action(menu, "Train more epochs…", self._train_more),
            action(menu, "Delete", self._delete, DELETE_KEYS),
        ]
        self._needing_a_run = [
            action(menu, "Reuse its settings", lambda: self.reuse_wanted.emit(runs.selected)),
            action(menu, "Rename", self._rename, "F2"),
            action(menu, "Copy as commands", self._copy_commands),
        ]
        for choice in menu.actions():
            choice.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            self.addAction(choice)
        menu.addSeparator()
        menu.addAction(state.run_history.createUndoAction(self))
        action(menu, "Show only this run", lambda: runs.show_only([runs.selected]))
        action(menu, "Show all runs", lambda: runs.show_only(runs.all))
        menu.addMenu(export)
        self.more = Button(
            "This run",
            "Train it further, rename, delete or export it, and more.",
            kind="round",
            icon="more",
        )
        self.more.setMenu(menu)
        self._none = Line("Each run is kept here, to compare with the next.")
        layout = row(heading("Runs"), self._none, self.cards, self.more)
        self.setLayout(row(Card(shared(layout, 0, 1, 1, 0), (PADDING, 0))))
        layout.setContentsMargins(PADDING, 6, WIDE_GAP, 0)
        for signal in (state.runs_changed, state.training_changed):
            signal.connect(self.hurry)
        state.epoch_added.connect(self.invalidate)

    def refresh(self) -> None:
        runs = self._state.runs
        self.cards.catch_up()
        self._none.setVisible(not runs.all)
        for choice in self._needing_a_run:
            choice.setEnabled(bool(runs.selected))
        self._idle_only[0].setEnabled(bool(runs.selected) and not runs.growing)
        self._idle_only[1].setEnabled(bool(runs.selected) and runs.selected is not runs.growing)

    def _rename(self) -> None:
        if self.cards.currentIndex().isValid():
            self.cards.edit(self.cards.currentIndex())

    def _delete(self) -> None:
        runs = self._state.runs
        if runs.selected and runs.selected is not runs.growing:
            runs.delete(runs.selected)

    def _train_more(self) -> None:
        if run := self._state.runs.selected:
            dialog = QInputDialog(self)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.setWindowTitle("Train more")
            dialog.setLabelText("How many more epochs?")
            dialog.setIntRange(1, int(SPECS["epochs"].high))
            dialog.setIntValue(run.settings.epochs)
            dialog.intValueSelected.connect(
                lambda epochs: self._state.training.train_more(run, epochs)
            )
            dialog.open()

    def _copy_commands(self) -> None:
        if self._state.runs.selected:
            QApplication.clipboard().setText(describing.commands(self._state.runs.selected))
            self._state.messages.notice("The commands that repeat this run are on the clipboard.")

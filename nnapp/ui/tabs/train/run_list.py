"""The list of runs, the rewind slider, and what can be done with a run."""

from PySide6.QtCore import QModelIndex, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QInputDialog,
    QMenu,
    QSlider,
    QTableView,
)

from nnapp.experiments import describing
from nnapp.training.settings import SPECS
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.train.curves import REDRAW_MS
from nnapp.ui.tabs.train.run_table import RunTable
from nnapp.ui.widgets.controls import STRETCH, Label, action, button, column, described, row
from nnapp.ui.widgets.view import View


class _Table(QTableView):
    def sizeHint(self) -> QSize:
        return QSize(300, 5 * self.fontMetrics().height() + 14)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 3 * self.fontMetrics().height() + 14)


class RunList(View):
    reuse_wanted = Signal(object)

    def __init__(self, state: State, export: QMenu) -> None:
        super().__init__(REDRAW_MS)
        self._state, runs = state, state.runs
        tip = "Untick a run to hide it, or double-click its name to rename it."
        table = self.table = described(_Table(), "Runs", tip)
        self._model = RunTable(self, runs)
        table.setModel(self._model)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.setEditTriggers(QTableView.EditTrigger.DoubleClicked)
        table.verticalHeader().hide()
        table.verticalHeader().setMinimumSectionSize(1)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.horizontalHeader().setHighlightSections(False)
        table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        table.selectionModel().currentRowChanged.connect(self._row_chosen)

        tip = "Go back to the network as it was at an earlier epoch; every tab then uses it."
        self.slider = described(QSlider(Qt.Orientation.Horizontal), "Rewind", tip)
        self.slider.setPageStep(1)
        self.slider.valueChanged.connect(self._slid)
        self._position = Label()
        self.draw = button("Draw with it", "Use this network on the Draw tab.", self._draw, "use")

        menu = QMenu(self)
        self._idle_only = [
            action(menu, "Train more epochs…", self._train_more),
            action(menu, "Delete", self._delete, QKeySequence.StandardKey.Delete),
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
        self.more = button("This run", "Train it further, rename it, delete it, and more.")
        self.more.setMenu(menu)
        exporting = button("Export", "Save the plot as a picture, or the figures as a table.")
        exporting.setMenu(export)
        buttons = column(self.draw, self.more, exporting, STRETCH)
        buttons.setSpacing(4)
        rewinding = row(Label("Rewind"), self.slider, self._position, grow=self.slider)
        self.setLayout(column(rewinding, row(self.table, buttons, grow=self.table)))
        for signal in (state.runs_changed, state.training_changed):
            signal.connect(self.hurry)
        state.epoch_added.connect(self.invalidate)

    def refresh(self) -> None:
        runs, table = self._state.runs, self.table
        self._model.catch_up()
        if runs.selected and (place := runs.all.index(runs.selected)) != table.currentIndex().row():
            table.selectRow(place)
        table.viewport().update()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 3)
        for number, text in enumerate(("Epochs0", "Validation0", "100.00%0"), 1):
            self.table.setColumnWidth(number, self.fontMetrics().horizontalAdvance(text) + 10)
        selected, epoch = runs.selected, runs.epoch
        checkpoints = selected.checkpoints if selected else ()
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(len(checkpoints) - 1, 0))
            self.slider.setValue(0 if epoch is None else checkpoints.index(epoch))
        self._position.setText("" if epoch is None else f"epoch {epoch}" if epoch else "untrained")
        self._position.setMinimumWidth(self.fontMetrics().horizontalAdvance("epoch 0000"))
        for control in (self.slider, self.draw):
            control.setEnabled(bool(checkpoints))
        for choice in self._needing_a_run:
            choice.setEnabled(bool(selected))
        self._idle_only[0].setEnabled(bool(selected) and not runs.growing)
        self._idle_only[1].setEnabled(bool(selected) and selected is not runs.growing)

    def _row_chosen(self, index: QModelIndex) -> None:
        if index.isValid() and (run := self._model.rows[index.row()]) in self._state.runs.all:
            self._state.runs.select(run)

    def _slid(self, position: int) -> None:
        runs = self._state.runs
        if (run := runs.selected) and run.checkpoints:
            live = run is runs.growing and position == self.slider.maximum()
            runs.rewind(None if live else run.checkpoints[min(position, len(run.checkpoints) - 1)])

    def _draw(self) -> None:
        runs = self._state.runs
        at_end = self.slider.value() == self.slider.maximum() and runs.selected is runs.growing
        runs.rewind(None if at_end else runs.epoch)
        self._state.draw_wanted.emit()

    def _rename(self) -> None:
        if self.table.currentIndex().isValid():
            self.table.edit(self.table.currentIndex().siblingAtColumn(0))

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

"""The list of runs, the rewind slider, and what can be done with a run."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QKeySequence, QPainter, QPixmap
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QInputDialog,
    QMenu,
    QSlider,
    QTreeWidget,
    QTreeWidgetItem,
)

from nnapp.experiments import describing
from nnapp.storage.user.runs import Run
from nnapp.training.settings import SPECS
from nnapp.ui.state import State
from nnapp.ui.tabs.train.curves import REDRAW_MS
from nnapp.ui.tabs.train.lab import Lab
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import STRETCH, Label, action, button, column, described, row
from nnapp.ui.widgets.view import View


class _Table(QTreeWidget):
    def sizeHint(self) -> QSize:
        return QSize(300, 5 * self.fontMetrics().height() + 14)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 3 * self.fontMetrics().height() + 14)


class RunList(View):
    reuse_wanted = Signal(object)

    def __init__(self, state: State, lab: Lab, export: QMenu) -> None:
        super().__init__(REDRAW_MS)
        self._state, self._lab = state, lab
        self._rows: list[Run] = []
        tip = "Untick a run to hide it, or double-click its name to rename it."
        self.table = described(_Table(), "Runs", tip)
        self.table.setHeaderLabels(["Run", "Epochs", "Validation", "Test"])
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.table.header().setStretchLastSection(False)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.currentItemChanged.connect(lambda item: lab.select(self._run_of(item)))
        self.table.itemChanged.connect(self._item_changed)
        self.table.itemDoubleClicked.connect(self._rename)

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
            action(menu, "Reuse its settings", lambda: self.reuse_wanted.emit(lab.selected)),
            action(menu, "Rename", self._rename, "F2"),
            action(menu, "Copy as commands", self._copy_commands),
        ]
        for choice in menu.actions():
            choice.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            self.addAction(choice)
        menu.addSeparator()
        self._undo = action(menu, "Undo delete", lab.undo)
        action(menu, "Show only this run", lambda: lab.show_only([lab.selected]))
        action(menu, "Show all runs", lambda: lab.show_only(lab.runs))
        self.more = button("This run", "Train it further, rename it, delete it, and more.")
        self.more.setMenu(menu)
        exporting = button("Export", "Save the plot as a picture, or the figures as a table.")
        exporting.setMenu(export)
        buttons = column(self.draw, self.more, exporting, STRETCH)
        buttons.setSpacing(4)
        rewinding = row(Label("Rewind"), self.slider, self._position, grow=self.slider)
        self.setLayout(column(rewinding, row(self.table, buttons, grow=self.table)))
        for signal in (lab.runs_changed, lab.rewound, lab.activity_changed):
            signal.connect(self.hurry)
        lab.epoch_added.connect(self.invalidate)

    def refresh(self) -> None:
        lab = self._lab
        with QSignalBlocker(self.table):
            if self._rows != lab.runs:
                self._rows = list(lab.runs)
                self.table.clear()
                for run in lab.runs:
                    self._add_row(run)
            for number, run in enumerate(lab.runs):
                self._fill_row(number, run)
        for number, text in enumerate(("Epochs0", "Validation0", "100.00%0"), 1):
            self.table.setColumnWidth(number, self.fontMetrics().horizontalAdvance(text) + 10)
        selected, epoch = lab.selected, lab.epoch
        checkpoints = selected.checkpoints if selected else []
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, max(len(checkpoints) - 1, 0))
            self.slider.setValue(0 if epoch is None else checkpoints.index(epoch))
        self._position.setText("" if epoch is None else f"epoch {epoch}" if epoch else "untrained")
        self._position.setMinimumWidth(self.fontMetrics().horizontalAdvance("epoch 0000"))
        for control in (self.slider, self.draw):
            control.setEnabled(bool(checkpoints))
        for choice in self._needing_a_run:
            choice.setEnabled(bool(selected))
        self._idle_only[0].setEnabled(bool(selected) and not lab.job)
        self._idle_only[1].setEnabled(bool(selected) and selected is not lab.active)
        self._undo.setEnabled(lab.can_undo)

    def _add_row(self, run: Run) -> None:
        item, swatch = QTreeWidgetItem(self.table), QPixmap(14, 14)
        swatch.fill(theme.paper())  # a rim, to show against the selection
        with QPainter(swatch) as painter:
            painter.fillRect(1, 1, 12, 12, theme.run_colour(run.colour))
        icon = QIcon(swatch)
        icon.addPixmap(swatch, QIcon.Mode.Selected)
        item.setIcon(0, icon)
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)

    def _fill_row(self, number: int, run: Run) -> None:
        if item := self.table.topLevelItem(number):
            texts = [self._lab.names[run.id]]
            if run.curve:
                last = run.curve[-1]
                texts += [str(last.epoch), *(f"{share:.2%}" for share in
                          (last.validation_accuracy, last.test_accuracy))]  # fmt: skip
            for place, text in enumerate(texts):
                item.setText(place, text)
            item.setCheckState(0, Qt.CheckState.Checked if run.visible else Qt.CheckState.Unchecked)
            if run is self._lab.selected and item is not self.table.currentItem():
                self.table.setCurrentItem(item)

    def _run_of(self, item: QTreeWidgetItem | None) -> Run | None:
        run = self._rows[self.table.indexOfTopLevelItem(item)] if item else None
        return run if run in self._lab.runs else None

    def _item_changed(self, item: QTreeWidgetItem) -> None:
        if run := self._run_of(item):
            name = item.text(0).strip() if item.text(0) != self._lab.names[run.id] else run.name
            self._lab.change(run, name=name, visible=item.checkState(0) == Qt.CheckState.Checked)

    def _slid(self, position: int) -> None:
        if (run := self._lab.selected) and run.checkpoints:
            live = run is self._lab.active and position == self.slider.maximum()
            self._lab.rewind(
                None if live else run.checkpoints[min(position, len(run.checkpoints) - 1)]
            )

    def _draw(self) -> None:
        lab = self._lab
        at_end = self.slider.value() == self.slider.maximum() and lab.selected is lab.active
        lab.rewind(None if at_end else lab.epoch)
        self._state.draw_wanted.emit()

    def _rename(self) -> None:
        if item := self.table.currentItem():
            self.table.editItem(item, 0)

    def _delete(self) -> None:
        if self._lab.selected:
            self._lab.delete(self._lab.selected)

    def _train_more(self) -> None:
        if run := self._lab.selected:
            dialog = QInputDialog(self)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.setWindowTitle("Train more")
            dialog.setLabelText("How many more epochs?")
            dialog.setIntRange(1, int(SPECS["epochs"].high))
            dialog.setIntValue(run.settings.epochs)
            dialog.intValueSelected.connect(lambda epochs: self._lab.train_more(run, epochs))
            dialog.open()

    def _copy_commands(self) -> None:
        if self._lab.selected:
            QApplication.clipboard().setText(describing.commands(self._lab.selected))
            self._state.noticed.emit("The commands that repeat this run are on the clipboard.")

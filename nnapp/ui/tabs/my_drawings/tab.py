"""Collect drawings of digits or of the user's own symbols, and teach them to a network."""

import re
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from nnapp.network.network import DIGITS
from nnapp.training.classes import NONE
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.my_drawings.pad import Pad
from nnapp.ui.tabs.my_drawings.set_dialog import SetDialog
from nnapp.ui.tabs.my_drawings.shelves import Shelves
from nnapp.ui.widgets.controls import (
    DELETE_KEYS,
    Button,
    Line,
    action,
    choose,
    combo,
    narrow,
    refill,
    undo_button,
)
from nnapp.ui.widgets.dialogs import ask_to_save
from nnapp.ui.widgets.layout import STRETCH, Card, column, page, row, shared
from nnapp.ui.widgets.view import View
from nnapp.wording import counted


class MyDrawingsTab(View):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state, self._sets = state, state.drawings
        self.set = narrow(
            combo("Set", "Which set of drawings is on show.", [], self._set_chosen), 12
        )
        self.new = Button(
            "New set",
            "Start a set of your own symbols.",
            lambda: SetDialog(self, self._sets, None).open(),
            "outline",
            "plus",
        )
        menu = QMenu(self)
        action(menu, "Export as a drawings file…", self._export)
        self._own_only = [
            action(
                menu,
                "Edit its names…",
                lambda: SetDialog(self, self._sets, self._sets.shown).open(),
            ),
            action(
                menu, "Delete this set", lambda: self._sets.edit(self._sets.shown, deleted=True)
            ),
        ]
        more = Button(
            "This set", "Export this set, edit its names, or delete it.", kind="round", icon="more"
        )
        more.setMenu(menu)
        self.shelves, self.summary, self.pad = Shelves(state.review), Line(), Pad(state)
        self._labels = QMenu(self)
        self._labels.aboutToShow.connect(self._list_labels)
        self.relabel = Button(
            "Move to", "Put the selected drawings in another row; for a digit, press its key."
        )
        self.relabel.setMenu(self._labels)
        self.delete = Button(
            "Delete",
            "Remove the selected drawings.",
            lambda: self._sets.shown.delete(self.shelves.selected()),
            "round",
            "bin",
        )
        undo = undo_button(state.drawing_history, "Take back the last change to your drawings.")
        tools = row(self.set, self.new, more, STRETCH, self.relabel, self.delete, undo, gap=6)
        shelves = Card(column(tools, self.shelves, self.summary, grow=self.shelves, gap=4))
        self.setLayout(shared(page(row(shelves, self.pad)), 5, 3))
        self.shelves.selectionModel().selectionChanged.connect(self._enable)
        for keys in DELETE_KEYS:
            QShortcut(keys, self).activated.connect(self.delete.click)
        for key in (*DIGITS, "N"):
            QShortcut(QKeySequence(key), self).activated.connect(partial(self._typed, key))
        for key in ("Return", "Enter"):
            adding = QShortcut(QKeySequence(key), self, enabled=False)
            adding.activated.connect(self.pad.add_drawing)
            state.pad_changed.connect(
                lambda adding=adding: adding.setEnabled(not state.pad.is_empty)
            )
        state.review_changed.connect(self._show_review)
        for signal in (state.drawings_changed, state.network_changed):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        sets, network = self._sets, self._state.network.model.network
        refill(self.set, {library.symbols.id: library.symbols.name for library in sets.all})
        with QSignalBlocker(self.set):
            choose(self.set, sets.shown.symbols.id)
        for choice in self._own_only:
            choice.setEnabled(sets.shown is not sets.digits)
        self.shelves.fill(sets.shown.rows)
        self._state.review.update(
            sets.shown.all, network if sets.read_by(network) is sets.shown else None
        )
        self._show_review()
        self._enable()

    def _show_review(self) -> None:
        model, drawings = self._state.network.model, self._sets.shown.all
        tally, name = self._state.review.tally(drawings, model), f"“{model.name}”"
        if not drawings:
            text = "No drawings yet. Corrections that you make on the Draw tab come here too."
        elif self._sets.read_by(model.network) is not self._sets.shown:
            text = f"{counted(len(drawings), 'drawing')}. The network in use does not read these."
        elif tally is None:
            text = "Reading your drawings…"
        elif not tally.count:
            text = f"{name} has learnt all of these. Draw some more to try it on new ones."
        else:
            text = (
                f"{name} gets {tally}"
                + " of those that it has not learnt" * (tally.count < len(drawings))
                + "."
            )
        self.summary.setText(text)
        self.shelves.viewport().update()

    def _enable(self) -> None:
        for control in (self.relabel, self.delete):
            control.setEnabled(bool(self.shelves.selected()))

    def _set_chosen(self) -> None:
        self._sets.show(next(s for s in self._sets.all if s.symbols.id == self.set.currentData()))

    def _list_labels(self) -> None:
        self._labels.clear()
        for label in (*self._sets.shown.symbols.classes, None):
            action(self._labels, (label or NONE).replace("&", "&&"), partial(self._move_to, label))

    def _typed(self, key: str) -> None:
        is_class = key in self._sets.shown.symbols.classes
        if is_class or key == "N":
            self._move_to(key if is_class else None)

    def _move_to(self, label: str | None) -> None:
        self._sets.shown.relabel(self.shelves.selected(), label)

    def _export(self) -> None:
        library = self._sets.shown
        name = re.sub(r"[^\w+-]+", "-", library.symbols.name).strip("-") or "drawings"
        ask_to_save(
            self, "Export drawings", f"{name}.jsonl", ["Drawings (*.jsonl)"], library.export
        )

"""The runs on show as lines, and the choices of how to plot them."""

from collections.abc import Collection, Hashable
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from nnapp.experiments.naming import stop_name
from nnapp.network.arrays import Floats
from nnapp.storage.user.runs import Moment, Run
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.series import Axis, Playhead, Series, Stroke, joined, snug

REDRAW_MS = 330
NAMED_RUNS = 8  # any before these are drawn as a crowd
SETS = {
    "test": "Test: never steers training",
    "validation": "Validation: chooses settings",
    "train": "Train: what it learns from",
}


_measured = WeakKeyDictionary[Run, dict[str, Floats]]()


class Options(QMenu):
    changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.sets = {name: self._switch(text) for name, text in SETS.items()}
        self.addSeparator()
        self.log, self.by_time = (
            self._switch("Error, on a log scale"),
            self._switch("Against seconds"),
        )
        self.show_sets(["test"])

    @property
    def chosen(self) -> list[str]:
        return [name for name, switch in self.sets.items() if switch.isChecked()]

    def show_sets(self, names: Collection[str]) -> None:
        for name, switch in self.sets.items():
            switch.setChecked(name in names)

    def _switch(self, text: str) -> QAction:
        switch = self.addAction(text)
        switch.setCheckable(True)
        switch.toggled.connect(self.changed)
        return switch


def measured(run: Run, name: str) -> Floats:
    """One figure for each epoch, from 0."""
    known = _measured.setdefault(run, {})
    if len(known.get(name, ())) != len(run.curve) or not run.curve:
        known[name] = np.array([getattr(metrics, name) for metrics in run.curve], float)
    return known[name]


def stroke_of(run: Run, is_selected: bool) -> Stroke:
    dashes = theme.DASHES[run.colour % len(theme.DASHES)]
    return Stroke("accent", width=4) if is_selected else Stroke("outline", dashes)


class Lines:
    def __init__(self, state: State, options: Options) -> None:
        self._runs, self._training, self._options = state.runs, state.training, options

    @property
    def runs(self) -> list[Run]:
        """Those on show, with the selected one last."""
        shown = [run for run in self._runs.all if run.visible and run.curve]
        return sorted(shown, key=lambda run: run is self._runs.selected)

    def x(self, run: Run) -> Floats:
        return measured(run, "elapsed" if self._options.by_time.isChecked() else "epoch")

    def points(self, run: Run, name: str, figure: str) -> tuple[Floats, Floats]:
        """Each epoch's figure and, for the accuracy that it is judged by, the looks in between."""
        x, y = self.x(run), measured(run, f"{name}_{figure}")
        if (name, figure) != (run.judged_on, "accuracy") or self._options.by_time.isChecked():
            return x, y
        early, latest = _early(run.early), _early((run.latest,) if run.latest else ())
        both = np.concatenate([[[x[0], y[0]]], early, np.column_stack([x, y])[1:], latest])
        return both[:, 0], both[:, 1]

    def series(
        self, figure: str, runs: list[Run], sets: list[str] | None = None
    ) -> dict[Hashable, Series]:
        sets = self._options.chosen if sets is None else sets
        series: dict[Hashable, Series] = {}
        if not sets:
            return series
        if crowd := runs[:-NAMED_RUNS]:  # as one broken line, so that 500 cost little more than one
            lines = [
                Series(self.x(r), measured(r, f"{sets[0]}_{figure}"), Stroke("")) for r in crowd
            ]
            series["crowd"] = joined(lines, Stroke("hairline"))
        for run in runs[-NAMED_RUNS:]:
            is_selected, label = run is self._runs.selected, self._runs.names[run.id]
            stroke = stroke_of(run, is_selected)
            for number, name in enumerate(sets[1:] if is_selected or len(runs) < 3 else [], 1):
                fainter = Stroke(stroke.token, theme.DASHES[number], 2 if is_selected else 1)
                words = name.capitalize() if is_selected else f"{name.capitalize()}, {label}"
                series[run.id, name] = Series(*self.points(run, name, figure), fainter, words)
            series[run.id, sets[0]] = Series(
                *self.points(run, sets[0], figure), stroke, label, is_selected
            )
        return series

    def across(self, runs: list[Run]) -> Axis:
        if self._options.by_time.isChecked():
            return Axis.linear(0, snug([self.x(run) for run in runs], (0, 1))[1], "{:g} s".format)
        ends, active = [len(run.curve) - 1 for run in runs], self._training.active
        if active and active.run.visible:  # a very long plan is not allowed to flatten its start
            planned = active.stage.after_epoch + active.stage.settings.epochs
            ends.append(min(planned, max(30, 2 ** len(active.run.curve).bit_length())))
        return Axis.linear(0, max([1, *ends]) if ends else 30, least_step=1, count=6)

    def playhead(self, line: Series | None) -> Playhead | None:
        run, at = self._runs.selected, self._runs.playhead
        if not (run and run.visible) or at is None:
            return None
        epochs = at.epochs if isinstance(at, Moment) else at
        x = (
            epochs
            if not self._options.by_time.isChecked()
            else float(np.interp(epochs, range(len(run.curve)), self.x(run)))
        )
        return Playhead(x, float(np.interp(x, line.x, line.y)) if line else None, stop_name(at))

    def rewind_to(self, x: float) -> None:
        if (run := self._runs.selected) and run.curve:
            by_time = self._options.by_time.isChecked()
            self._runs.rewind(
                float(np.interp(x, self.x(run), range(len(run.curve)))) if by_time else x
            )


def _early(moments: tuple[Moment, ...]) -> Floats:
    return np.array([(moment.epochs, moment.accuracy) for moment in moments]).reshape(-1, 2)

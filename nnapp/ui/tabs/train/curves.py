"""The learning curve. It opens on the first epoch's climb, which later gets a panel of its own."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from nnapp.storage.user.runs import Run
from nnapp.training.presets import published
from nnapp.training.trainer import best
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.train.lines import (
    NAMED_RUNS,
    REDRAW_MS,
    SETS,
    Lines,
    Options,
    measured,
    stroke_of,
)
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Line
from nnapp.ui.widgets.layout import row, shared
from nnapp.ui.widgets.plot import Plot
from nnapp.ui.widgets.series import Axis, Playhead, Series, Stroke, snug
from nnapp.ui.widgets.view import View

OPENING_MS = 60
FEWEST_FOR_A_CLIMB = 8  # looks within the first epoch
PER_CENT = "{:g}%".format
WHOLE = Axis(0, 100, tuple((n, PER_CENT(n)) for n in range(0, 101, 25)))
_HOW = "Drag the playhead, or use the arrow keys, to see the network as it was."


class Curves(View):
    def __init__(self, state: State, options: Options) -> None:
        super().__init__(OPENING_MS)
        self._runs, self._options, self._lines = state.runs, options, Lines(state, options)
        self.climb = Plot("The first epoch", f"The first pass through the data. {_HOW}", True)
        self.accuracy = Plot("Learning curve", f"The share that is read correctly. {_HOW}", True)
        self.accuracy.setObjectName("curve")
        self.readout = Line()
        self.setLayout(shared(row(self.climb, self.accuracy, gap=0), 3, 7))
        self.climb.hide()
        self.accuracy.pointed.connect(self._read_out)
        self.accuracy.scrubbed.connect(self._lines.rewind_to)
        self.climb.scrubbed.connect(self._rewind_climb)
        for plot in (self.climb, self.accuracy):
            plot.stepped.connect(state.runs.step_playhead)
        state.epoch_added.connect(self._moved)
        for signal in (state.runs_changed, options.changed):
            signal.connect(self.hurry)
        self._climb_shown: object = None

    @property
    def plots(self) -> list[Plot]:
        return [plot for plot in (self.climb, self.accuracy) if not plot.isHidden()]

    def named_runs(self) -> list[Run]:
        return self._lines.runs

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def refresh(self) -> None:
        runs, run, options = self._lines.runs, self._runs.selected, self._options
        sets, log, by_time = options.chosen, options.log.isChecked(), options.by_time.isChecked()
        series = self._lines.series("accuracy", runs)
        is_opening = bool(
            run and run.visible and len(run.curve) < 2 and not (run.varies or by_time)
        )
        if run in runs and run and not is_opening:
            series = self._references(run) | series
        series = {
            key: replace(s, y=np.log10((100 - 100 * s.y).clip(0.01)) if log else 100 * s.y)
            for key, s in series.items()
        }
        playhead = self._lines.playhead(series.get((run.id, sets[0])) if run and sets else None)
        climbing = [r for r in runs[-NAMED_RUNS:] if len(r.early) >= FEWEST_FOR_A_CLIMB]
        has_climb = (
            bool(climbing) and not (is_opening or by_time) and any(len(r.curve) > 2 for r in runs)
        )
        in_climb = has_climb and run in climbing and playhead is not None and playhead.x < 1
        self.climb.setVisible(has_climb)
        if has_climb:
            self._show_climb(climbing, playhead if in_climb else None)
        across, remark = self._lines.across(runs), ""
        title = f"{sets[0].capitalize() if sets else ''} {'error' if log else 'accuracy'}".strip()
        if is_opening and run:
            across, title = _opening_axis(run), f"{title} on a fixed sample, by examples seen"
            remark = (
                f"Untrained: {run.accuracy(0):.0%}, a blind guess"
                * bool(run.curve and not run.origin)
                if run.curve
                else ""
            )
        else:
            title += ", by seconds" if by_time else ", by epoch"
        fine = (
            [s.y[s.x >= 1] for s in series.values()]
            if not by_time
            else [s.y[1:] for s in series.values()]
        )
        low, high = snug(
            fine if has_climb or by_time else [s.y for s in series.values()],
            (0, 2) if log else (0, 100),
        )
        if log:
            up = Axis.logarithmic(low, high, PER_CENT)
        else:
            up = (
                WHOLE
                if is_opening or high - low > 70
                else Axis.linear(max(low, 0), min(high, 100), PER_CENT)
            )
        if not runs and not run:
            remark = "Press Play, and watch it learn"
        self.accuracy.show_plot(title, across, up, series, None if in_climb else playhead, remark)

    def _moved(self) -> None:
        growing = self._runs.growing
        self._pause_ms = (
            REDRAW_MS if growing and len(growing.curve) > 1 and not growing.latest else OPENING_MS
        )
        self.invalidate()

    def _show_climb(self, runs: list[Run], playhead: Playhead | None) -> None:
        """Against the logarithm of the examples seen, since the first few teach the most."""
        wanted = (
            [(r.id, len(r.early), len(r.curve) > 1) for r in runs],
            self._runs.selected,
            playhead,
            self.size(),
            theme.paper(),
            theme.px(100),
        )
        if wanted == self._climb_shown:
            return
        self._climb_shown, series = wanted, dict[Hashable, Series]()
        first = float(np.log10(min(run.early[0].seen for run in runs))) - 0.3
        for run in runs:
            epochs, accuracies = self._lines.points(run, run.judged_on, "accuracy")
            x = np.log10((epochs[epochs <= 1] * _epoch_size(run)).clip(10**first))
            is_selected = run is self._runs.selected
            series[run.id] = Series(
                x, 100 * accuracies[: len(x)], stroke_of(run, is_selected), "", is_selected
            )
            if playhead and is_selected:
                at = float(np.log10(max(playhead.x * _epoch_size(run), 10**first)))
                playhead = Playhead(at, float(np.interp(at, x, series[run.id].y)), playhead.text)
        last = float(np.log10(max(map(_epoch_size, runs))))
        ticks = tuple(
            (float(n), f"{10**n:,}") for n in range(int(last), int(np.ceil(first)) - 1, -2)
        )
        self.climb.show_plot(
            "Epoch 1, by examples", Axis(first, last, ticks), WHOLE, series, playhead
        )

    def _rewind_climb(self, x: float) -> None:
        if (run := self._runs.selected) and run.early:
            self._runs.rewind(
                min(10 ** min(x, 9) / _epoch_size(run), 1)
                * (10 ** min(x, 9) >= 0.7 * run.early[0].seen)
            )

    def _references(self, run: Run) -> dict[Hashable, Series]:
        """The best epoch by validation, and any published result for the same recipe."""
        series: dict[Hashable, Series] = {}
        if len(run.curve) > 2 and "validation" in self._options.chosen:
            at = slice(epoch := best(run.curve[1:]).epoch, epoch + 1)
            star = Stroke("text", Qt.PenStyle.NoPen, symbol="star")
            series["best"] = Series(
                self._lines.x(run)[at], measured(run, "validation_accuracy")[at], star
            )
        found, end = published(run.settings), self._lines.across([run]).high
        if found and not (
            run.data or run.origin or run.stages[1:] or self._options.by_time.isChecked()
        ):
            x, y = np.array([1, end]), np.full(2, found.accuracy)
            series["published"] = Series(
                x, y, Stroke("muted", Qt.PenStyle.DashDotDotLine, 1), found.source
            )
        return series

    def _read_out(self, x: float | None) -> None:
        run, parts = self._runs.selected, []
        if x is not None and run and len(run.curve) > 1:
            metrics = run.curve[int(np.abs(self._lines.x(run) - x).argmin())]
            parts = [f"{name} {getattr(metrics, f'{name}_accuracy'):.2%}" for name in SETS]
            parts[0] = f"Epoch {metrics.epoch}, {metrics.elapsed:.1f} s: {parts[0]}"
        self.readout.setText(", ".join(parts))


def _epoch_size(run: Run) -> float:
    return run.early[0].seen / run.early[0].epochs


def _opening_axis(run: Run) -> Axis:
    """In epochs, but marked in examples, and always a little ahead of the run."""
    if not run.early:
        return Axis(0, 1, ((0, "0"),))
    size, moment = _epoch_size(run), run.early[-1]
    seen = Axis.linear(
        0, min(max(1.35 * moment.seen, 20 * run.early[0].seen), size), "{:,.0f}".format, 1
    )
    return Axis(0, seen.high / size, tuple((value / size, text) for value, text in seen.ticks))

"""The plots beside the learning curve: the cost, the gradients, and a sweep's scores."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from nnapp.storage.user.runs import Run
from nnapp.training.settings import SPECS, format_setting
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.train.lines import REDRAW_MS, Lines, Options
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.layout import row
from nnapp.ui.widgets.plot import Plot
from nnapp.ui.widgets.series import Axis, Series, Stroke, snug
from nnapp.ui.widgets.view import View
from nnapp.wording import counted


class PlotView(View):
    def __init__(self, state: State, options: Options) -> None:
        super().__init__(REDRAW_MS)
        self._runs, self._options, self._lines = state.runs, options, Lines(state, options)
        state.epoch_added.connect(self.invalidate)
        for signal in (state.runs_changed, options.changed):
            signal.connect(self.hurry)

    def make_plot(self) -> Plot:
        raise NotImplementedError

    @cached_property
    def plot(self) -> Plot:
        """Made when it is first shown, since a plot is slow to make."""
        self.setLayout(row(plot := self.make_plot()))
        plot.show()
        return plot

    @property
    def plots(self) -> list[Plot]:
        return [self.plot]

    def named_runs(self) -> list[Run]:
        return [run] if (run := self._runs.selected) and run.curve else []

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()


class Costs(PlotView):
    def make_plot(self) -> Plot:
        plot = Plot("Cost curve", "The cost after each epoch: what training tries to lower.", True)
        plot.scrubbed.connect(self._lines.rewind_to)
        plot.stepped.connect(self._runs.step_playhead)
        return plot

    def named_runs(self) -> list[Run]:
        """Costs with different names are different measures, and never share an axis."""
        runs = self._lines.runs
        return [run for run in runs if _cost_name(run) == _cost_name(runs[-1])]

    def refresh(self) -> None:
        runs, sets = self.named_runs(), self._options.chosen
        series = self._lines.series("cost", runs)
        title = f"{_cost_name(runs[-1])} cost on {sets[0]}" if runs and sets else "Cost"
        if others := len(self._lines.runs) - len(runs):
            title += f". Not plotted: {counted(others, 'run')} with another cost, on another scale."
        trained = [
            line.y[line.x > line.x[0]] if len(line.x) > 2 else line.y for line in series.values()
        ]
        playhead = self._lines.playhead(
            series.get((runs[-1].id, sets[0])) if runs and sets else None
        )
        low, high = snug(trained, (0, 1))
        self.plot.show_plot(
            title,
            self._lines.across(runs),
            Axis.linear(max(low, 0), high, "{:.3g}".format),
            series,
            playhead,
        )


def _cost_name(run: Run) -> str:
    is_softmax = run.settings.cost == "cross-entropy" and run.settings.output == "softmax"
    return f"{'Softmax ' * is_softmax}{run.settings.cost}".capitalize()


class Gradients(PlotView):
    def make_plot(self) -> Plot:
        return Plot("Gradient sizes", "The average size of each layer's error, delta.")

    def refresh(self) -> None:
        series: dict[Hashable, Series] = {}
        for run in self.named_runs():
            sizes = np.log10(np.array([m.gradient_sizes for m in run.curve]).clip(1e-12, 1e12)).T
            filters = len(run.settings.filters)
            names = [f"Convolution {n + 1}" for n in range(filters)]
            names += [f"Hidden layer {n + 1}" for n in range(len(sizes) - filters - 1)] + [
                "Output layer"
            ]
            for layer, (name, values) in enumerate(zip(names, sizes, strict=True)):
                stroke = (
                    Stroke("outline", theme.DASHES[layer % len(theme.DASHES)])
                    if layer
                    else Stroke("accent", width=3)
                )
                series[layer] = Series(self._lines.x(run), values, stroke, name)
        up = Axis.logarithmic(*snug([line.y for line in series.values()], (-3, 0)))
        title = "The size of each layer's gradient. A layer with a small one learns slowly."
        self.plot.show_plot(title, self._lines.across(self.named_runs()), up, series)


class SweepScores(PlotView):
    def make_plot(self) -> Plot:
        return Plot("Sweep", "The score that each value of the setting ended with.")

    def named_runs(self) -> list[Run]:
        """The newest run for each value, among those that are otherwise like the selected one."""
        own = self._runs.selected
        if not (own and own.varies):
            return []
        value = getattr(own.settings, own.varies)
        alike = {
            getattr(run.settings, own.varies): run
            for run in self._runs.all
            if (run.varies, run.data, run.origin) == (own.varies, own.data, own.origin)
            and len(run.curve) > 1
            and run.settings.differences(own.settings) in ([], [own.varies])
        }
        alike |= {value: own} if len(own.curve) > 1 else {}
        return [
            alike[key]
            for key in sorted(alike, key=lambda v: (len(v), v) if isinstance(v, tuple) else v)
        ]

    def refresh(self) -> None:
        runs = self.named_runs()
        x, y = np.arange(len(runs), dtype=float), np.array([100 * run.accuracy() for run in runs])
        series: dict[Hashable, Series] = {"line": Series(x, y, Stroke("outline"))}
        for number, score in enumerate(y.tolist()):
            dot = Stroke("accent" if score == y.max() else "outline", symbol="o")
            series[number] = Series(
                x[number:][:1],
                y[number:][:1],
                replace(dot, style=Qt.PenStyle.NoPen),
                f"{score:.1f}%",
            )
        values = (format_setting(getattr(run.settings, run.varies)) or "none" for run in runs)
        across = Axis(-0.3, max(len(runs) - 0.5, 1), tuple(zip(x.tolist(), values, strict=True)))
        low, high = snug([y], (0, 100))
        title = (
            f"Validation accuracy at the end, by {SPECS[runs[0].varies].label.lower()}"
            if runs
            else "Sweep"
        )
        self.plot.show_plot(title, across, Axis.linear(max(low, 0), high, "{:g}%".format), series)

"""The learning curves of every visible run."""

from collections.abc import Collection, Hashable
from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from nnapp.experiments.describing import shortened
from nnapp.network.arrays import Floats
from nnapp.state.training import Order
from nnapp.storage.user.runs import Run
from nnapp.training.presets import published
from nnapp.training.trainer import best
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.train.plot import Plot, Series, Stroke, joined, snug
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import STRETCH, Label, check_box, column, combo, note, row, say
from nnapp.ui.widgets.view import View
from nnapp.wording import counted

REDRAW_MS = 250
FEW_RUNS = 6  # with more, only the selected run shows every set, and the legend names no runs
_SETS = {
    "test": (Qt.PenStyle.SolidLine, "Digits kept for the final mark, which never steer training."),
    "validation": (Qt.PenStyle.DashLine, "Digits kept for choosing settings and the best epoch."),
    "train": (Qt.PenStyle.DotLine, "A sample of the digits that the network learns from."),
}


def measured(run: Run, name: str) -> Floats:
    """One figure for each trained epoch."""
    return _measured(run, name, len(run.curve))


@lru_cache(maxsize=4000)
def _measured(run: Run, name: str, epochs: int) -> Floats:
    return np.array([getattr(figures, name) for figures in run.curve[1:epochs]], float)


def planned_epochs(runs: list[Run], active: Order | None) -> int:
    ends = [len(run.curve) - 1 for run in runs]
    if active and (active.run in runs or len(active.run.curve) < 2):
        ends.append(active.stage.after_epoch + active.stage.settings.epochs)
    return max([2, *ends])


def cost_name(run: Run) -> str:
    """Costs with different names are different measures, and never share an axis."""
    settings = run.settings
    is_softmax = settings.cost == "cross-entropy" and settings.output == "softmax"
    return f"{'Softmax ' * is_softmax}{settings.cost}".capitalize()


class Curves(View):
    def __init__(self, state: State) -> None:
        super().__init__(REDRAW_MS)
        self._runs, self._training = state.runs, state.training
        self.accuracy = Plot(
            "Learning curve", "The share of digits read correctly after each epoch."
        )
        self.accuracy.setObjectName("curve")
        self.cost = Plot("Cost curve", "The cost after each epoch: what training tries to lower.")
        self.plots = [self.accuracy, self.cost]
        self.measure = combo("Measure", "Error on a log scale shows small gains best.",
                             {False: "Accuracy", True: "Error (log)"}, self.hurry)  # fmt: skip
        self.across = combo("Against", "Compare runs by passes over the data, or by the clock.",
                            {"epoch": "by epoch", "elapsed": "by seconds"}, self.hurry)  # fmt: skip
        self.sets = {
            name: check_box(name.capitalize(), tip, self.hurry, name != "train")
            for name, (_, tip) in _SETS.items()
        }
        self.readout = Label(" ", colour=theme.muted)
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.other_costs = note()
        options = row(self.measure, self.across, *self.sets.values(), STRETCH)
        layout = self._layout = column(
            options, self.accuracy, self.cost, self.other_costs, self.readout, margin=6
        )
        layout.setSpacing(2)
        layout.setStretch(1, 5)
        self.enlarge_cost(False)
        self.setLayout(layout)
        for plot in self.plots:
            plot.pointed.connect(self._read_out)
        state.epoch_added.connect(self.invalidate)
        state.runs_changed.connect(self.hurry)
        # The two plots are drawn a frame apart, so that neither holds the window for long.
        self._later = QTimer(self, singleShot=True, interval=30)
        self._later.timeout.connect(self._draw_cost)

    def show_sets(self, names: Collection[str]) -> None:
        for name, box in self.sets.items():
            box.setChecked(name in names)

    def enlarge_cost(self, enlarged: bool) -> None:
        self._layout.setStretch(2, 5 if enlarged else 3)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def refresh(self) -> None:
        runs, log = self._runs, self.measure.currentData()
        series, run = self._series("accuracy", self.named_runs()), runs.selected
        legend = [(name, Stroke(theme.muted().name(), _SETS[name][0])) for name in self._chosen()]
        if run in self.named_runs() and run:
            leader = best(run.curve[1:])
            star = Stroke(theme.run_colour(run.colour).name(), Qt.PenStyle.NoPen, symbol="star")
            on = "validation" if "validation" in self._chosen() else "test"
            at = slice(leader.epoch - 1, leader.epoch)
            series["best"] = Series(self._x(run)[at], measured(run, f"{on}_accuracy")[at], star)
            legend.append(("best by validation", star))
            if reference := self._reference(run):
                series["published"] = reference[1]
                legend.append((reference[0], reference[1].stroke))
        if 1 < len(self.named_runs()) <= FEW_RUNS:
            legend += [(shortened(runs.names[r.id], 28), Stroke(theme.run_colour(r.colour).name()))
                       for r in self.named_runs()]  # fmt: skip
        shown: dict[Hashable, Series] = {
            key: replace(s, y=np.log10((100 - 100 * s.y).clip(0.01)) if log else 100 * s.y)
            for key, s in series.items()
        }
        low, high = snug([line.y for line in shown.values()], (0, 1) if log else (92, 100))
        if not log:
            low, high = max(low, 0), min(high, 100)
        self._draw(self.accuracy, shown, "Error (%)" if log else "Accuracy (%)", log, (low, high))
        self.accuracy.show_legend(legend)
        self._later.start()

    def catch_up_fully(self) -> None:
        self.catch_up()
        if self._later.isActive():
            self._later.stop()
            self._draw_cost()

    def _draw_cost(self) -> None:
        shown, selected = self.named_runs(), self._runs.selected
        leader = selected if selected in shown else shown[-1] if shown else None
        title = cost_name(leader) if leader else "Cost"
        alike = [run for run in shown if cost_name(run) == title]
        series = self._series("cost", alike)
        self._draw(self.cost, series, title, False, snug([s.y for s in series.values()], (0, 1)))
        others = counted(len(shown) - len(alike), "run")
        text = f"Not plotted: {others} with another cost, which is on another scale."
        say(self.other_costs, text * (len(alike) < len(shown)))

    def _draw(
        self,
        plot: Plot,
        series: dict[Hashable, Series],
        title: str,
        log: bool,
        y_range: tuple[float, float],
    ) -> None:
        runs, by_time = self._runs, self.across.currentData() == "elapsed"
        end = planned_epochs(self.named_runs(), self._training.active) if runs.all else 30
        x_range = (0, snug([s.x for s in series.values()], (0, 1))[1]) if by_time else (1, end)
        plot.show_axes("Seconds" if by_time else "Epoch", title, log)
        plot.show_range(x_range, y_range)
        plot.show_series(series)
        run, epoch = runs.selected, runs.epoch
        rewound = run and epoch and epoch < len(run.curve) - 1
        plot.show_marker(self._x(run)[epoch - 1] if run and epoch and rewound else None)

    def named_runs(self) -> list[Run]:
        return [run for run in self._runs.all if run.visible and len(run.curve) > 1]

    def _chosen(self) -> list[str]:
        return [name for name, box in self.sets.items() if box.isChecked()]

    def _x(self, run: Run) -> Floats:
        return measured(run, self.across.currentData())

    def _series(self, figure: str, runs: list[Run]) -> dict[Hashable, Series]:
        chosen, selected = self._chosen(), self._runs.selected
        series: dict[Hashable, Series] = {}
        crowd: dict[int, list[Series]] = {}
        for run in runs if chosen else []:
            if run is not selected and len(runs) > FEW_RUNS:
                line = Series(self._x(run), measured(run, f"{chosen[0]}_{figure}"), Stroke(""))
                crowd.setdefault(run.colour % theme.RUN_COLOURS, []).append(line)
                continue
            for name in chosen:
                leads = run is selected and name == chosen[0]
                dots = len(run.curve) == 2 or (leads and len(run.curve) < 42)
                stroke = Stroke(theme.run_colour(run.colour).name(), _SETS[name][0],
                                2.5 if leads else 1.5, "o" if dots else None)  # fmt: skip
                series[run.id, name] = Series(
                    self._x(run), measured(run, f"{name}_{figure}"), stroke
                )
        # Runs of one colour are drawn as one broken line, so that 500 cost little more than 30.
        for colour, lines in crowd.items():
            dots = len(runs) < 50 and any(len(line.x) == 1 for line in lines)
            stroke = Stroke(
                theme.run_colour(colour).name(), _SETS[chosen[0]][0], 1.5, "o" if dots else None
            )
            series[colour] = joined(lines, stroke)
        return series

    def _reference(self, run: Run) -> tuple[str, Series] | None:
        found = published(run.settings)
        if not found or run.data or run.origin or run.stages[1:] or self.across.currentIndex():
            return None
        y, x = np.array(found.accuracies), np.arange(1.0, len(found.accuracies) + 1)
        if len(y) == 1:
            x, y = np.array([1.0, planned_epochs([run], self._training.active)]), y.repeat(2)
        colour = theme.mix(theme.muted(), theme.paper(), 0.3).name()
        return found.source, Series(x, y, Stroke(colour, Qt.PenStyle.DashDotLine, 1))

    def _read_out(self, x: float | None) -> None:
        run = self._runs.selected
        if x is None or not run or len(run.curve) < 2:
            self.readout.setText(" ")
            return
        figures = run.curve[1 + int(np.abs(self._x(run) - x).argmin())]
        parts = [
            f"{name} {getattr(figures, f'{name}_accuracy'):.2%}, "
            f"cost {getattr(figures, f'{name}_cost'):.3g}"
            for name in self._chosen()
        ]
        self.readout.setText(
            f"Epoch {figures.epoch} ({figures.elapsed:.1f} s):  {'  ·  '.join(parts)}"
        )

"""The learning curves of every visible run."""

from collections.abc import Hashable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy

from nnapp.experiments.describing import shortened
from nnapp.network.arrays import Floats
from nnapp.storage.user.runs import Run
from nnapp.training.presets import published
from nnapp.training.trainer import best
from nnapp.ui.tabs.train.lab import Lab
from nnapp.ui.tabs.train.plot import Plot, Series, Stroke, snug
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import STRETCH, Label, check_box, column, combo, row
from nnapp.ui.widgets.view import View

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


@lru_cache(maxsize=400)
def _measured(run: Run, name: str, epochs: int) -> Floats:
    return np.array([getattr(figures, name) for figures in run.curve[1:epochs]], float)


def planned_epochs(runs: list[Run], active: Run | None) -> int:
    ends = [len(run.curve) - 1 for run in runs]
    return max([2, *ends, active.stages[-1].after_epoch + active.settings.epochs if active else 0])


class Curves(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__(REDRAW_MS)
        self._lab = lab
        self.accuracy = Plot(
            "Learning curve", "The share of digits read correctly after each epoch."
        )
        self.accuracy.setObjectName("curve")
        self.cost = Plot("Cost curve", "The cost after each epoch: what training tries to lower.")
        self.plots = [self.accuracy, self.cost]
        self.measure = combo("Measure", "Error on a log scale shows small gains best.",
                             ["Accuracy", "Error (log)"], self.hurry)  # fmt: skip
        self.across = combo("Against", "Compare runs by passes over the data, or by the clock.",
                            ["by epoch", "by seconds"], self.hurry)  # fmt: skip
        self.sets = {
            name: check_box(name.capitalize(), tip, self.hurry, name != "train")
            for name, (_, tip) in _SETS.items()
        }
        self.readout = Label(" ", colour=theme.muted)
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        options = row(self.measure, self.across, *self.sets.values(), STRETCH)
        layout = self._layout = column(options, self.accuracy, self.cost, self.readout, margin=6)
        layout.setSpacing(2)
        layout.setStretch(1, 5)
        self.enlarge_cost(False)
        self.setLayout(layout)
        for plot in self.plots:
            plot.pointed.connect(self._read_out)
        lab.epoch_added.connect(self.invalidate)
        lab.runs_changed.connect(self.hurry)
        lab.rewound.connect(self.hurry)
        # The two plots are drawn a frame apart, so that neither holds the window for long.
        self._later = QTimer(self, singleShot=True, interval=30)
        self._later.timeout.connect(self._draw_cost)

    def enlarge_cost(self, enlarged: bool) -> None:
        self._layout.setStretch(2, 5 if enlarged else 3)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def refresh(self) -> None:
        lab, log = self._lab, self.measure.currentIndex() == 1
        series, run = self._series("accuracy"), lab.selected
        legend = [(name, Stroke(theme.muted().name(), _SETS[name][0])) for name in self._chosen()]
        if run in self._runs() and run:
            leader = best(run.curve[1:])
            star = Stroke(theme.run_colour(run.colour).name(), Qt.PenStyle.NoPen, symbol="star")
            on = "validation" if "validation" in self._chosen() else "test"
            at = slice(leader.epoch - 1, leader.epoch)
            series["best"] = Series(self._x(run)[at], measured(run, f"{on}_accuracy")[at], star)
            legend.append(("best by validation", star))
            if reference := self._reference(run):
                series["published"] = reference[1]
                legend.append((reference[0], reference[1].stroke))
        if 1 < len(self._runs()) <= FEW_RUNS:
            legend += [(shortened(lab.names[r.id], 28), Stroke(theme.run_colour(r.colour).name()))
                       for r in self._runs()]  # fmt: skip
        shown: dict[Hashable, Series] = {
            key: Series(s.x, np.log10((100 - 100 * s.y).clip(0.01)) if log else 100 * s.y, s.stroke)
            for key, s in series.items()
        }
        low, high = snug([line.y for line in shown.values()], (0, 1) if log else (92, 100))
        if not log:
            low, high = max(low, 0), min(high, 100)
        self._draw(self.accuracy, shown, "Error (%)" if log else "Accuracy (%)", log, (low, high))
        self.accuracy.show_legend(legend)
        if lab.active:
            self._later.start()
        else:
            self._draw_cost()

    def _draw_cost(self) -> None:
        series = self._series("cost")
        self._draw(self.cost, series, "Cost", False, snug([s.y for s in series.values()], (0, 1)))

    def _draw(
        self,
        plot: Plot,
        series: dict[Hashable, Series],
        title: str,
        log: bool,
        y_range: tuple[float, float],
    ) -> None:
        lab, by_time = self._lab, self.across.currentIndex() == 1
        end = planned_epochs(self._runs(), lab.active) if lab.runs else 30
        x_range = (0, snug([s.x for s in series.values()], (0, 1))[1]) if by_time else (1, end)
        plot.show_axes("Seconds" if by_time else "Epoch", title, log)
        plot.show_range(x_range, y_range)
        plot.show_series(series)
        run, epoch = lab.selected, lab.epoch
        rewound = run and epoch and epoch < len(run.curve) - 1
        plot.show_marker(self._x(run)[epoch - 1] if run and epoch and rewound else None)

    def _runs(self) -> list[Run]:
        return [run for run in self._lab.runs if run.visible and len(run.curve) > 1]

    def _chosen(self) -> list[str]:
        return [name for name, box in self.sets.items() if box.isChecked()]

    def _x(self, run: Run) -> Floats:
        return measured(run, "elapsed" if self.across.currentIndex() else "epoch")

    def _series(self, figure: str) -> dict[Hashable, Series]:
        runs, series = self._runs(), {}
        for run in runs:
            selected, colour = run is self._lab.selected, theme.run_colour(run.colour).name()
            for name in self._chosen()[: None if selected or len(runs) <= FEW_RUNS else 1]:
                dots = len(run.curve) == 2 or (selected and name == "test" and len(run.curve) < 42)
                width = (2.5 if selected else 1.5) if name == "test" else 1.5
                stroke = Stroke(colour, _SETS[name][0], width, "o" if dots else None)
                series[run.id, name] = Series(
                    self._x(run), measured(run, f"{name}_{figure}"), stroke
                )
        return dict(series.items())

    def _reference(self, run: Run) -> tuple[str, Series] | None:
        found = published(run.settings)
        if not found or run.data or run.start or self.across.currentIndex():
            return None
        y, x = np.array(found.accuracies), np.arange(1.0, len(found.accuracies) + 1)
        if len(y) == 1:
            x, y = np.array([1.0, planned_epochs([run], self._lab.active)]), y.repeat(2)
        colour = theme.mix(theme.muted(), theme.paper(), 0.3).name()
        return found.source, Series(x, y, Stroke(colour, Qt.PenStyle.DashDotLine, 1))

    def _read_out(self, x: float | None) -> None:
        run = self._lab.selected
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

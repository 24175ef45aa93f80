"""How large each layer's gradient is, epoch by epoch."""

from collections.abc import Hashable

import numpy as np

from nnapp.storage.user.runs import Run
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.train.curves import REDRAW_MS, planned_epochs
from nnapp.ui.tabs.train.plot import Plot, Series, Stroke, snug
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import column, note
from nnapp.ui.widgets.view import View


class Gradients(View):
    def __init__(self, state: State) -> None:
        super().__init__(REDRAW_MS)
        self._state = state
        self.plot = Plot("Gradient sizes", "The average size of each layer's error, delta.")
        self.plots = [self.plot]
        about = note("The selected run. A layer with a small gradient learns slowly.")
        self.setLayout(column(about, self.plot, grow=self.plot, margin=6))
        for signal in (state.runs_changed, state.epoch_added):
            signal.connect(self.invalidate)

    def named_runs(self) -> list[Run]:
        return [run] if (run := self._state.runs.selected) else []

    def refresh(self) -> None:
        run = self._state.runs.selected
        series: dict[Hashable, Series] = {}
        legend = []
        if run and run.curve:
            sizes = np.log10(np.array([f.gradient_sizes for f in run.curve]).clip(1e-12, 1e12)).T
            filters = len(run.settings.filters)
            names = [f"convolution {n + 1}" for n in range(filters)]
            names += [f"hidden layer {n + 1}" for n in range(len(sizes) - filters - 1)] + [
                "output layer"
            ]
            for layer, values in enumerate(sizes):
                stroke = Stroke(theme.run_colour(layer).name())
                series[run.id, layer] = Series(np.arange(len(values), dtype=float), values, stroke)
                legend.append((names[layer], stroke))
        self.plot.show_axes("Epoch", "Gradient size", True)
        self.plot.show_range(
            (0, planned_epochs([run] if run else [], self._state.training.active)),
            snug([line.y for line in series.values()], (-3, 0)),
        )
        self.plot.show_series(series)
        self.plot.show_legend(legend)

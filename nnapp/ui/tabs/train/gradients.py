"""How large each layer's gradient is, epoch by epoch."""

from collections.abc import Hashable

import numpy as np

from nnapp.ui.tabs.train.curves import REDRAW_MS, planned_epochs
from nnapp.ui.tabs.train.lab import Lab
from nnapp.ui.tabs.train.plot import Plot, Series, Stroke, snug
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import column, note
from nnapp.ui.widgets.view import View


class Gradients(View):
    def __init__(self, lab: Lab) -> None:
        super().__init__(REDRAW_MS)
        self._lab = lab
        self.plot = Plot("Gradient sizes", "The average size of each layer's error, delta.")
        self.plots = [self.plot]
        about = note("The selected run. A layer with a small gradient learns slowly.")
        self.setLayout(column(about, self.plot, grow=self.plot, margin=6))
        for signal in (lab.runs_changed, lab.epoch_added):
            signal.connect(self.invalidate)

    def refresh(self) -> None:
        run = self._lab.selected
        series: dict[Hashable, Series] = {}
        legend = []
        if run and run.curve:
            sizes = np.log10(np.array([f.gradient_sizes for f in run.curve]).clip(1e-12, 1e12)).T
            for layer, values in enumerate(sizes):
                stroke = Stroke(theme.run_colour(layer).name())
                series[run.id, layer] = Series(np.arange(len(values), dtype=float), values, stroke)
                name = "output layer" if layer == len(sizes) - 1 else f"hidden layer {layer + 1}"
                legend.append((name, stroke))
        active = run if run is self._lab.active else None
        self.plot.show_axes("Epoch", "Gradient size", True)
        self.plot.show_range(
            (0, planned_epochs([run] if run else [], active)),
            snug([line.y for line in series.values()], (-3, 0)),
        )
        self.plot.show_series(series)
        self.plot.show_legend(legend)

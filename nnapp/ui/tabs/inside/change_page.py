"""The drawing, shifted or otherwise changed, beside what that change does to accuracy."""

from collections.abc import Hashable
from math import isqrt

import numpy as np
from PySide6.QtWidgets import QWidget

from nnapp.experiments.data import FEWEST_SCORED
from nnapp.explain.breaking import CHANGES, LEVELS, accuracies, changed
from nnapp.handwriting.reading import Character, read_pixels
from nnapp.network.arrays import Floats
from nnapp.state.derived import Derived
from nnapp.training.examples import Examples
from nnapp.ui.tabs.inside.exhibit import Contender, Exhibit, verdicts
from nnapp.ui.tabs.inside.subject import InsideView
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Label, Line, note, say, slider
from nnapp.ui.widgets.layout import PADDING, column, row, shared
from nnapp.ui.widgets.plot import Plot
from nnapp.ui.widgets.series import Axis, Playhead, Series, Stroke


class ChangePage(QWidget):
    def __init__(self, view: InsideView, about_rival: Label) -> None:
        super().__init__()
        self._subject, self._about_rival, self.about = view.subject, about_rival, note()
        self.curves: Derived[Floats] = view.derived()
        self.amount = slider("Amount", "How much to change it.", LEVELS[-1], view.hurry)
        self.amount.setValue(3)
        self.changed = Exhibit(
            "Your drawing, changed", "Exactly what the network is given. It is not centred again."
        )
        tip = "Drag, or use the arrow keys, to choose the amount."
        self.plot = Plot("Accuracy against the change", tip, True)
        self.plot.scrubbed.connect(lambda level: self.amount.setValue(round(level)))
        self.plot.stepped.connect(lambda by: self.amount.setValue(self.amount.value() + by))
        drawing = column(self.changed, self.amount, grow=self.changed)
        body = shared(row(drawing, self.plot, gap=PADDING), 2, 5)
        title = Line("How much change can it take?", "title", "")
        self.setLayout(column(title, self.about, body, grow=body, gap=4))

    def show_change(
        self, way: str, contenders: list[Contender], seen: Character, rival_is_loading: bool
    ) -> None:
        level, sample, change = self.amount.value(), self._subject.sample, CHANGES[way]
        source = seen.source.reshape(1, isqrt(len(seen.source)), -1)
        image = changed(Examples.of_images(source), way, level).image(0)
        self.about.setText(change.about + " " + (sample.why_none if sample else ""))
        given = read_pixels(contenders[0].model.network, image).characters[0].image
        self.changed.show_image(theme.ink_image(given), *verdicts(contenders, image))
        self.changed.title.setText(f"{way.capitalize()}: {change.amount(level)}")
        self.plot.setVisible(not (sample and sample.why_none))
        if sample and sample.examples and not rival_is_loading:
            self._show_curves(way, contenders, sample.examples, sample.noun)

    def _show_curves(
        self, way: str, contenders: list[Contender], examples: Examples, noun: str
    ) -> None:
        level, change = self.amount.value(), CHANGES[way]
        networks = [contender.model.network for contender in contenders]
        record = contenders[-1].model.record if len(contenders) > 1 else None
        unseen = examples.without(record.learnt) if record and len(record.learnt) else examples
        if len(unseen) < FEWEST_SCORED:
            unseen, networks = examples, networks[:1]
            say(self._about_rival, f"That network has learnt these {noun}, so it has no curve.")
        curves = self.curves.get(
            (networks, examples, way),
            lambda handle: accuracies(networks, unseen, way, handle.check),
        )
        series: dict[Hashable, Series] = {}
        for number, curve in reversed([*enumerate(() if curves is None else 100 * curves)]):
            stroke = Stroke("outline", theme.DASHES[1]) if number else Stroke("accent", width=4)
            series[number] = Series(
                np.array(LEVELS, float), curve, stroke, contenders[number].name, not number
            )
        here = None if curves is None else 100 * curves[:, level]
        scores = "…" if here is None else " against ".join(f"{a:.0f}%" for a in here)
        self.plot.show_plot(
            f"{scores} of {len(unseen):,} {noun} right",
            Axis.linear(0, LEVELS[-1], change.amount, 1),
            Axis.linear(0, 100, "{:g}%".format),
            series,
            Playhead(level, None if here is None else here[0], change.amount(level)),
        )

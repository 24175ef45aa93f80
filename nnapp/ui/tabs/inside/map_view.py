"""Test examples placed by how one layer sees them, at any point of a run."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtGui import QHideEvent, QImage, QResizeEvent

from nnapp.experiments.naming import stop_name
from nnapp.explain.mapping import NEAREST, Map, settling
from nnapp.explain.responses import MOST_NEURONS
from nnapp.explain.tracing import INPUT, layer_name, short_name
from nnapp.network.network import Network
from nnapp.state.derived import Derived
from nnapp.state.jobs import JobHandle
from nnapp.storage.user.runs import Moment, Run
from nnapp.training.examples import Examples
from nnapp.ui.tabs.inside.map_picture import MapPicture
from nnapp.ui.tabs.inside.subject import InsideView, Subject
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, Label, Line, caption, heading, note, slider
from nnapp.ui.widgets.gallery import Gallery
from nnapp.ui.widgets.layout import GAP, PADDING, WIDE_GAP, Card, column, holder, row
from nnapp.ui.widgets.segments import Segments

MOST_STOPS = 14
LINGER_MS = 350  # at each stop, while playing


class MapView(InsideView):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.mapping: Derived[Map] = self.derived()
        self._seed = 1
        self._network: Network | None = None  # in use, when the controls were last filled
        self._stops: list[int | Moment] = []
        self._is_rewound = self._is_playing = False
        self._nearest: Examples | None = None
        self.layer = Segments("Layer", {}, self.hurry)
        self.layer.setUsesScrollButtons(True)
        self.options = holder(row(subject.state.folding(caption("Layer")), self.layer.framed()))
        self.neighbours = Gallery(
            "Nearest neighbours",
            "Those most like your drawing, to this layer. Click one to try it.",
        )
        self.neighbours.setMinimumSize(60, 40)
        self.side = Card(
            column(heading("Its neighbours"), self.neighbours, grow=self.neighbours, gap=4)
        )
        self.picture, self.title, self.about = MapPicture(), Line(role="title", tone=""), note()
        self.play = Button(
            "Play", "Watch the groups form as the run learns.", self._toggle, "round", "play"
        )
        self.playhead = slider(
            "Playhead", "See the map as it was earlier in the run.", 1, self._scrubbed
        )
        self.stop, self._no_run = (
            Label(role="strong"),
            Line("Choose one of your runs as the network, to watch the groups form."),
        )
        self._transport = holder(
            row(self.play, self.stop, self.playhead, grow=self.playhead, gap=WIDE_GAP)
        )
        parts = column(
            self.title,
            self.about,
            self.picture,
            self._transport,
            self._no_run,
            grow=self.picture,
            gap=4,
        )
        self.setLayout(row(Card(parts, (PADDING, GAP))))
        self._lingering = QTimer(self, singleShot=True, interval=LINGER_MS)
        self._lingering.timeout.connect(self._move_on)
        self.picture.chosen.connect(self._try)
        self.neighbours.chosen.connect(
            lambda n: self._nearest and subject.look_at(self._nearest, n)
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def hideEvent(self, event: QHideEvent) -> None:
        self._is_playing = False
        self._lingering.stop()
        super().hideEvent(event)

    def refresh(self) -> None:
        network, sample, run = (
            self.subject.network,
            self.subject.sample,
            self.subject.state.runs.in_use,
        )
        self._fill_controls(network, run)
        if not (sample and sample.examples):
            self.subject.was_read.emit(self.subject.character(network))
            if sample or not self.picture.map:
                self._show_nothing(sample.why_none if sample else "")
            return
        at = self._stops[self.playhead.value()] if self._is_rewound else None
        examples, layer, seed, last = (
            sample.examples,
            self.layer.value,
            self._seed,
            self.picture.map,
        )
        snapshot = run and run.snapshot()
        carries_on = last and last.examples is examples and last.layer == layer and at is not None

        def stages(handle: JobHandle) -> Iterator[Map]:
            then = network
            if isinstance(at, Moment):
                then = at.network or network
            elif snapshot and at is not None:
                then = snapshot.network(at)
            start = last.places if last and carries_on else None
            return settling(then, layer, examples, start, seed, handle.check)

        found = self.mapping.follow((network, at, layer, examples, seed), stages) or last
        if found:
            self._show_map(found, sample.noun)
        if self._is_playing and not (self.mapping.busy or self._lingering.isActive()):
            self._lingering.start()

    def show_layer(self, layer: int, seed: int) -> None:
        self._fill_controls(self.subject.network, self.subject.state.runs.in_use)
        self._seed = seed
        self.layer.choose(layer)
        self.hurry()

    def _fill_controls(self, network: Network, run: Run | None) -> None:
        layers = range(INPUT, len(network.layers))
        has_room = theme.px(92) * len(layers) < self.width() - theme.px(230)
        self.layer.refill({
            n: (short_name(network, n) if has_room or n in (INPUT, layers[-1]) else str(n + 1),
                f"Place them by {'their pixels' if n == INPUT else layer_name(network, n).lower()}.")
            for n in layers
        })  # fmt: skip
        if network is not self._network:
            if not self._network or network.sizes != self._network.sizes:
                self.layer.show_value(max(len(network.layers) - 2, 0))
            self._network, self._is_rewound, self._is_playing = network, False, False
        if not self._is_rewound:
            self._stops, own = _stops_of(run), len(self.subject.state.network.model.curve) - 1
            with QSignalBlocker(self.playhead):
                self.playhead.setMaximum(max(len(self._stops) - 1, 0))
                self.playhead.setValue(
                    sum(isinstance(at, Moment) or at < own for at in self._stops)
                )
            self.stop.setText(stop_name(own) if own >= 0 else "In use")
        self.stop.setMinimumWidth(theme.px(104))
        self._transport.setVisible(len(self._stops) > 1)
        self._no_run.setVisible(len(self._stops) < 2 and not run)
        self.play.become(*(("Pause", "pause") if self._is_playing else ("Play", "play")))

    def _show_map(self, found: Map, noun: str) -> None:
        seen, network = self.subject.character(found.network), found.network
        self.subject.was_read.emit(seen)
        place, rows = found.locate(seen.image)
        self.picture.show_map(found, seen.image, place, rows)
        nearest = self._nearest = found.examples[rows]
        room = self.neighbours.contentsRect()
        sides = (min(room.width() // n, room.height() // -(-NEAREST // n)) for n in (2, 3))
        self.neighbours.set_side(max(max(sides) - 10, 12))  # in two columns or three
        self.neighbours.fill(len(nearest), lambda n: theme.ink_image(nearest.image(n)))
        size = network.sizes[found.layer + 1]
        count = f"{MOST_NEURONS:,} of its {size:,}" if size > MOST_NEURONS else f"{size:,}"
        by = f"{size:,} pixels" if found.layer == INPUT else f"{count} neurons"
        verdict = (
            f"{found.agreement:.0%} sit next to one of their own kind."
            if found.is_settled
            else "Settling…"
        )
        self.title.setText(
            f"{'Digits' if network.for_digits else 'Examples'} that look alike to this layer sit together"
        )
        self.about.setText(f"{len(found.examples):,} {noun}, placed by {by}. {verdict}")

    def _show_nothing(self, why: str) -> None:
        self.title.setText("Examples that look alike to a layer sit together")
        self.about.setText("")
        self.picture.show_words(why)
        self.neighbours.fill(0, lambda n: QImage())

    def _try(self, row: int) -> None:
        if self.picture.map:
            self.subject.look_at(self.picture.map.examples, row)

    def _scrubbed(self) -> None:
        if self._stops:
            self._is_rewound = True
            self.stop.setText(stop_name(self._stops[self.playhead.value()]))
            self.hurry()

    def _toggle(self) -> None:
        self._is_playing = not self._is_playing
        if self._is_playing and self.playhead.value() == self.playhead.maximum():
            self.playhead.setValue(0)
        self.hurry()

    def _move_on(self) -> None:
        if self._is_playing:
            self._is_playing = self.playhead.value() + 1 < self.playhead.maximum()
            self.playhead.setValue(self.playhead.value() + 1)
            self.hurry()


def _stops_of(run: Run | None) -> list[int | Moment]:
    """The start, and then ever further apart, since the groups form early."""
    stops = run.stops if run else {}
    if len(stops) <= MOST_STOPS:
        return [*stops.values()]
    epochs = np.array([*stops])
    wanted = np.geomspace(max(epochs[1], epochs[-1] / 20_000), epochs[-1], MOST_STOPS - 1)
    nearest = np.abs(np.log(epochs[1:, None] / wanted)).argmin(axis=0)
    return [stops[epoch] for epoch in epochs[np.unique([0, *nearest + 1])]]

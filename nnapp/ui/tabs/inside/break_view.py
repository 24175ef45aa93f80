"""Two ways to make a network fail: change the drawing, or nudge it towards a chosen answer."""

from collections.abc import Hashable
from math import isqrt
from pathlib import Path

import numpy as np
from PySide6.QtGui import QResizeEvent

from nnapp.experiments.data import FEWEST_SCORED
from nnapp.experiments.naming import shortened
from nnapp.explain.breaking import CHANGES, LEVELS, accuracies, changed
from nnapp.explain.fooling import Fooling, fool
from nnapp.handwriting.reading import Character, read_pixels
from nnapp.network.arrays import Floats
from nnapp.network.network import Network
from nnapp.state.derived import Derived
from nnapp.state.input import ReadyPixels
from nnapp.state.networks import source_of
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import BUILT_IN_NETWORKS
from nnapp.training.examples import PER_LEVEL, Examples
from nnapp.ui.tabs.inside.exhibit import Exhibit
from nnapp.ui.tabs.inside.subject import InsideView, Subject
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import (
    Button,
    Label,
    Line,
    captioned,
    combo,
    narrow,
    note,
    refill,
    say,
    show_value,
    slider,
)
from nnapp.ui.widgets.layout import (
    GAP,
    PADDING,
    STRETCH,
    Card,
    column,
    holder,
    row,
    shared,
)
from nnapp.ui.widgets.plot import Plot
from nnapp.ui.widgets.segments import Segments
from nnapp.ui.widgets.series import Axis, Playhead, Series, Stroke

FOOL = "fool"


class BreakView(InsideView):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self._rival: Derived[Model] = self.derived()
        self.curves: Derived[Floats] = self.derived()
        self.fooling: Derived[Fooling] = self.derived()
        ways = {name: (name.capitalize(), change.about) for name, change in CHANGES.items()}
        ways[FOOL] = (
            "Fool it",
            "Find a small nudge that makes it give the answer that you choose.",
        )
        self.way = Segments("How to break it", ways, self.hurry)
        self.options = self.way.framed()
        self.other = narrow(
            combo(
                "Compare with", "A second network, which gets the same pictures.", [], self.hurry
            ),
            8,
        )
        self._mismatch = note()
        self.side = Card(column(captioned("Compare with", self.other), self._mismatch, STRETCH))
        self.title, self.about = Line(role="title", tone=""), note()

        self.amount = slider("Amount", "How much to change it.", LEVELS[-1], self.hurry)
        self.amount.setValue(3)
        self.changed = Exhibit(
            "Your drawing, changed", "Exactly what the network is given. It is not centred again."
        )
        self.plot = Plot(
            "Accuracy against the change",
            "Drag, or use the arrow keys, to choose the amount.",
            True,
        )
        self.plot.scrubbed.connect(lambda level: self.amount.setValue(round(level)))
        self.plot.stepped.connect(lambda by: self.amount.setValue(self.amount.value() + by))
        self._changing = holder(
            shared(
                row(column(self.changed, self.amount, grow=self.changed), self.plot, gap=PADDING),
                2,
                5,
            )
        )

        self.target = narrow(
            combo(
                "Make it read", "The answer that the network is to be fooled into.", [], self.hurry
            ),
            3,
        )
        self.keep = Button(
            "Put it on the canvas",
            "Keep the nudged picture, to look inside it or try it on other networks.",
            self._keep,
        )
        self.before = Exhibit("Before", "The drawing, as the network is given it.")
        self.nudge = Exhibit(
            "+ the nudge", "Blue adds ink and orange takes it away. It is magnified to be seen."
        )
        self.after = Exhibit("= after", "Exactly the picture that fooled the network.")
        exhibits = shared(row(self.before, self.nudge, self.after, gap=PADDING), 1, 1, 1)
        self._fooling = holder(
            column(
                row(Label("Make it read"), self.target, STRETCH, self.keep), exhibits, grow=exhibits
            )
        )
        pages = row(self._changing, self._fooling)
        self.setLayout(
            row(Card(column(self.title, self.about, pages, grow=pages, gap=4), (PADDING, GAP)))
        )
        self._fooling.hide()
        subject.state.runs_changed.connect(self.invalidate)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def refresh(self) -> None:
        own, is_fooling = self.subject.state.network.model, self.way.value == FOOL
        seen = self.subject.character(own.network)
        self.subject.was_read.emit(seen)
        rival = self._rival_of(own.network)
        names = [_name(self.subject.state.network.choice.name), _name(self.other.currentText())]
        self._changing.setVisible(not is_fooling)
        self._fooling.setVisible(is_fooling)
        (self.curves if is_fooling else self.fooling).rest()
        (self._show_fooling if is_fooling else self._show_change)(
            [own, rival] if rival else [own], names, seen
        )

    def set_up(self, way: str, level: int, rival: str, target: int) -> None:
        self._offer_rivals()
        self._offer_targets(self.subject.character(self.subject.network))
        show_value(self.other, rival)
        if self.target.findData(target) >= 0:
            show_value(self.target, target)
        self.way.choose(way)
        self.amount.setValue(level)
        self.hurry()

    def _offer_rivals(self) -> None:
        state, network = self.subject.state, self.subject.network
        offered = {
            name: name.capitalize() for name in sorted(BUILT_IN_NETWORKS) if network.for_digits
        }
        offered |= {file: Path(file).stem for file in state.network.files}
        offered |= {
            source_of(r): state.runs.names[r.id]
            for r in state.runs.all
            if r.checkpoints and r.of_digits == network.for_digits
        }
        offered.pop(state.network.source, None)
        kept = self.other.currentData()
        refill(
            self.other,
            (offered | {"": "Nothing"}) if network.for_digits else ({"": "Nothing"} | offered),
        )
        if kept in offered:
            show_value(self.other, kept)

    def _rival_of(self, network: Network) -> Model | None:
        self._offer_rivals()
        source, state = self.other.currentData(), self.subject.state
        load = state.runs.loader(source) or state.network.loader(source)
        rival = self._rival.get(source, lambda handle: load()) if source else None
        fits = not rival or (rival.network.classes, rival.network.for_digits) == (
            network.classes,
            network.for_digits,
        )
        say(
            self._mismatch,
            "" if fits else "That network reads other things, so the two cannot be compared.",
        )
        return rival if fits else None

    def _show_change(self, models: list[Model], names: list[str], seen: Character) -> None:
        way, level, sample = self.way.value, self.amount.value(), self.subject.sample
        networks, change = [model.network for model in models], CHANGES[way]
        source = seen.source.reshape(1, isqrt(len(seen.source)), -1)
        image = changed(Examples.of_images(source), way, level).image(0)
        self.title.setText("How much change can it take?")
        self.about.setText(change.about + " " + (sample.why_none if sample else ""))
        given = read_pixels(networks[0], image).characters[0].image
        self.changed.show_image(theme.ink_image(given), *_verdicts(networks, names, image))
        self.changed.title.setText(f"{way.capitalize()}: {change.amount(level)}")
        series: dict[Hashable, Series] = {}
        self.plot.setVisible(not (sample and sample.why_none))
        if not (sample and (examples := sample.examples)) or self._rival.busy:
            return
        rival = models[-1].record if len(models) > 1 else None
        unseen = examples.without(rival.learnt) if rival and len(rival.learnt) else examples
        if len(unseen) < FEWEST_SCORED:
            unseen, networks = examples, networks[:1]
            say(self._mismatch, f"That network has learnt these {sample.noun}, so it has no curve.")
        curves = self.curves.get(
            (networks, examples, way),
            lambda handle: accuracies(networks, unseen, way, handle.check),
        )
        for number, curve in reversed([*enumerate(() if curves is None else 100 * curves)]):
            stroke = Stroke("outline", theme.DASHES[1]) if number else Stroke("accent", width=4)
            series[number] = Series(
                np.array(LEVELS, float), curve, stroke, names[number], not number
            )
        here = None if curves is None else 100 * curves[:, level]
        scores = "…" if here is None else " against ".join(f"{a:.0f}%" for a in here)
        self.plot.show_plot(
            f"{scores} of {len(unseen):,} {sample.noun} right",
            Axis.linear(0, LEVELS[-1], change.amount, 1), Axis.linear(0, 100, "{:g}%".format), series,
            Playhead(level, None if here is None else here[0], change.amount(level)),
        )  # fmt: skip

    def _offer_targets(self, seen: Character) -> None:
        """Any but its present answer."""
        kept, answer = self.target.currentData(), seen.outputs.argmax()
        refill(self.target, {n: name for n, name in enumerate(seen.classes) if n != answer})
        if kept is not None and kept != answer and kept < len(seen.classes):
            show_value(self.target, kept)

    def _show_fooling(self, models: list[Model], names: list[str], seen: Character) -> None:
        self._offer_targets(seen)
        networks, target = [model.network for model in models], self.target.currentData()
        found = None
        if not self.subject.state.input.pen_is_down:
            source = (networks[0], seen.image.tobytes(), target)
            found = self.fooling.get(
                source, lambda handle: fool(networks[0], seen.image, target, handle.check)
            )
        self.title.setText("Can a small nudge change its mind?")
        self.before.show_image(theme.ink_image(seen.image), *_verdicts(networks, names, seen.image))
        self.keep.setEnabled(bool(found and found.succeeded))
        if found and found.succeeded:
            self.about.setText(
                "Gradient descent on the pixels found this nudge, which is shown magnified."
            )
            self.nudge.show_image(
                theme.signed_image(found.nudge, 1.5 * found.largest),
                f"At most {found.largest:.0%}",
                "of full ink",
            )
            after = found.after * PER_LEVEL
            self.after.show_image(theme.ink_image(after), *_verdicts(networks, names, after))
        else:
            self.about.setText(
                "No nudge was found that makes it give that answer." if found else "Searching…"
            )
            self.nudge.show_image(None)
            self.after.show_image(None)

    def _keep(self) -> None:
        if found := self.fooling.value:
            self.subject.state.input.show(
                ReadyPixels(found.after * PER_LEVEL, None, "Nudged to fool a network")
            )


def _name(name: str) -> str:
    return shortened(name.capitalize() if name in BUILT_IN_NETWORKS else name, 16)


def _verdicts(networks: list[Network], names: list[str], image: Floats) -> list[str]:
    readings = (read_pixels(network, image).characters[0] for network in networks)
    return [
        f"{name} says {seen.name}\N{NO-BREAK SPACE}({seen.outputs.max():.2f})"
        for name, seen in zip(names, readings, strict=False)
    ]

"""Making a network fail, in one of several ways, with a second network beside it."""

from pathlib import Path

from PySide6.QtGui import QResizeEvent

from nnapp.experiments.naming import shortened
from nnapp.explain.breaking import CHANGES
from nnapp.network.network import Network
from nnapp.state.derived import Derived
from nnapp.state.networks import source_of
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import BUILT_IN_NETWORKS
from nnapp.ui.tabs.inside.change_page import ChangePage
from nnapp.ui.tabs.inside.exhibit import Contender
from nnapp.ui.tabs.inside.fool_page import FoolPage
from nnapp.ui.tabs.inside.subject import InsideView, Subject
from nnapp.ui.widgets.controls import captioned, combo, narrow, note, refill, say, show_value
from nnapp.ui.widgets.layout import GAP, PADDING, STRETCH, Card, column, row
from nnapp.ui.widgets.segments import Segments

FOOL = "fool"


class BreakView(InsideView):
    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self._rival: Derived[Model] = self.derived()
        ways = {name: (name.capitalize(), change.about) for name, change in CHANGES.items()}
        ways[FOOL] = (
            "Fool it",
            "Find a small nudge that makes it give the answer that you choose.",
        )
        self.way = Segments("How to break it", ways, self.hurry)
        self.options = self.way.framed()
        tip = "A second network, which gets the same pictures."
        self.other = narrow(combo("Compare with", tip, [], self.hurry), 8)
        self._mismatch = note()
        self.side = Card(column(captioned("Compare with", self.other), self._mismatch, STRETCH))
        self.changing, self.fooling = ChangePage(self, self._mismatch), FoolPage(self)
        self.setLayout(row(Card(row(self.changing, self.fooling), (PADDING, GAP))))
        self.fooling.hide()
        subject.state.runs_changed.connect(self.invalidate)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.invalidate()

    def refresh(self) -> None:
        in_use, is_fooling = self.subject.state.network, self.way.value == FOOL
        seen = self.subject.character(in_use.model.network)
        self.subject.was_read.emit(seen)
        contenders = [Contender(_name(in_use.choice.name), in_use.model)]
        if rival := self._rival_of(in_use.model.network):
            contenders.append(Contender(_name(self.other.currentText()), rival))
        self.changing.setVisible(not is_fooling)
        self.fooling.setVisible(is_fooling)
        if is_fooling:
            self.changing.curves.rest()
            self.fooling.show_nudge(contenders, seen)
        else:
            self.fooling.search.rest()
            self.changing.show_change(self.way.value, contenders, seen, self._rival.busy)

    def set_up(self, way: str, level: int, rival: str, target: int) -> None:
        self._offer_rivals()
        show_value(self.other, rival)
        self.fooling.offer_targets(self.subject.character(self.subject.network), target)
        self.way.choose(way)
        self.changing.amount.setValue(level)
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


def _name(name: str) -> str:
    return shortened(name.capitalize() if name in BUILT_IN_NETWORKS else name, 16)

"""The small nudge that makes a network give a chosen answer: before, nudge and after."""

from PySide6.QtWidgets import QWidget

from nnapp.explain.fooling import Fooling, fool
from nnapp.handwriting.reading import Character
from nnapp.state.derived import Derived
from nnapp.state.input import ReadyPixels
from nnapp.training.examples import PER_LEVEL
from nnapp.ui.tabs.inside.exhibit import Contender, Exhibit, verdicts
from nnapp.ui.tabs.inside.subject import InsideView
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, Label, Line, combo, narrow, note, refill, show_value
from nnapp.ui.widgets.layout import PADDING, STRETCH, column, row, shared


class FoolPage(QWidget):
    def __init__(self, view: InsideView) -> None:
        super().__init__()
        self._input, self.about = view.subject.state.input, note()
        self.search: Derived[Fooling] = view.derived()
        tip = "The answer that the network is to be fooled into."
        self.target = narrow(combo("Make it read", tip, [], view.hurry), 3)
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
        aim = row(Label("Make it read"), self.target, STRETCH, self.keep)
        body = column(aim, exhibits, grow=exhibits)
        title = Line("Can a small nudge change its mind?", "title", "")
        self.setLayout(column(title, self.about, body, grow=body, gap=4))

    def offer_targets(self, seen: Character, wanted: int | None) -> None:
        """Any but its present answer."""
        answer = seen.outputs.argmax()
        targets = {n: name for n, name in enumerate(seen.classes) if n != answer}
        refill(self.target, targets)
        if wanted in targets:
            show_value(self.target, wanted)

    def show_nudge(self, contenders: list[Contender], seen: Character) -> None:
        self.offer_targets(seen, self.target.currentData())
        network, target, found = contenders[0].model.network, self.target.currentData(), None
        if not self._input.pen_is_down:
            found = self.search.get(
                (network, seen.image.tobytes(), target),
                lambda handle: fool(network, seen.image, target, handle.check),
            )
        self.before.show_image(theme.ink_image(seen.image), *verdicts(contenders, seen.image))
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
            self.after.show_image(theme.ink_image(after), *verdicts(contenders, after))
        else:
            self.about.setText(
                "No nudge was found that makes it give that answer." if found else "Searching…"
            )
            self.nudge.show_image(None)
            self.after.show_image(None)

    def _keep(self) -> None:
        if found := self.search.value:
            self._input.show(ReadyPixels(found.after * PER_LEVEL, None, "Nudged to fool a network"))

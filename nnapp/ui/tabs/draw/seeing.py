"""The way from ink to an answer: the input, some of the neurons, and the outputs."""

import numpy as np

from nnapp.explain.pathway import pathway
from nnapp.explain.tracing import Trace
from nnapp.handwriting.framing import Steps, stages
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.draw.bars import Bars
from nnapp.ui.tabs.draw.pathway import PathwayView
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Line, Switch, heading, titled
from nnapp.ui.widgets.layout import PADDING, STRETCH, Card, column, row, shared
from nnapp.ui.widgets.painted import ImageView
from nnapp.ui.widgets.view import View

_STEPS = {
    "Scale": "Fit the digit into 20 by 20 pixels, as every MNIST digit is.",
    "Line width": "Ink the lines as thick as MNIST's, whatever pen you used.",
    "Centre": "Put the ink's centre of mass in the middle of the 28 by 28 frame.",
}


class HowItSees(View):
    """Each part is redrawn in a frame of its own, so that none holds up the pen."""

    def __init__(self, state: State) -> None:
        super().__init__(pause_ms=20)
        self._state, self._turn, self._turns_left = state, 0, 0
        self.seen = ImageView("Network input", "Exactly the pixels that the network is given.", 6)
        self.pathway, self.bars, self._size, self._count = PathwayView(), Bars(), Line(), heading()
        self._switches = [Switch(name, tip, self._switched, True) for name, tip in _STEPS.items()]
        self._stages = [
            ImageView(f"Before: {name}", "The ink before this step.", 1.9) for name in _STEPS
        ]
        steps = column(
            *(
                row(stage, switch, STRETCH, gap=6)
                for stage, switch in zip(self._stages, self._switches, strict=True)
            ),
            gap=2,
        )
        parts = row(
            column(titled("How it sees", self._size), seen := row(self.seen, steps), grow=seen),
            column(
                titled("Which neurons light up", "a sample"),
                self.pathway,
                grow=self.pathway,
            ),
            column(titled(self._count, "from 0 to 1"), self.bars, grow=self.bars),
            gap=2 * PADDING,
        )
        self.setLayout(row(Card(shared(parts, 0, 6, 5))))
        state.reading_changed.connect(self.invalidate)

    def invalidate(self) -> None:
        self._turns_left = 3
        super().invalidate()

    def refresh(self) -> None:
        parts = (self._show_input, self._show_pathway, self._show_outputs)
        if not self._state.input.pen_is_down:
            for show in parts:
                show()
            return
        self._turn, self._turns_left = (self._turn + 1) % len(parts), self._turns_left - 1
        parts[self._turn]()
        if self._turns_left > 0:
            super().invalidate()

    def _show_input(self) -> None:
        shown, side = self._state.input, self._state.network.model.network.side
        mark, page = shown.character and shown.character.mark, shown.writing.page
        images = stages(mark, page, shown.steps) if mark and page else []
        for number, view in enumerate(self._stages):
            view.set_image(theme.ink_image(images[number]) if images else None)
        self.seen.set_image(theme.ink_image(shown.character.image) if shown.character else None)
        self._size.setText(f"{side} × {side} pixels")

    def _show_pathway(self) -> None:
        character, network = self._state.input.character, self._state.network.model.network
        image = character.image if character else np.zeros(network.input_shape[1:], np.float32)
        self.pathway.show_columns(pathway(Trace(network, image)), character)

    def _show_outputs(self) -> None:
        classes = self._state.network.model.network.classes
        self._count.setText(f"{len(classes)} outputs")
        self.bars.show_outputs(classes, self._state.input.character)

    def _switched(self) -> None:
        self._state.input.set_steps(Steps(*(switch.isChecked() for switch in self._switches)))

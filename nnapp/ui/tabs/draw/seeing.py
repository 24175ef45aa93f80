"""The "How it sees" strip: each stage from ink to the network's input."""

from nnapp.handwriting.framing import Steps, stages
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import GAP, STRETCH, Label, check_box, column, heading, row
from nnapp.ui.widgets.painted import CENTRE, ImageView
from nnapp.ui.widgets.view import View

_STEPS = {
    "Scale": "Fit the digit into 20 by 20 pixels, as every MNIST digit is.",
    "Line width": "Ink the lines as thick as MNIST's, whatever pen you used.",
    "Centre": "Put the ink's centre of mass in the middle of the 28 by 28 frame.",
}


class HowItSees(View):
    def __init__(self, state: State) -> None:
        super().__init__(pause_ms=33)
        self._state = state
        self._switches = [check_box(n, tip, self._switched, True) for n, tip in _STEPS.items()]
        tips = {"Ink": "The whole page, simply shrunk to 28 by 28 pixels.", **_STEPS}
        self._views = [ImageView(f"After: {name}", tip, 4.6) for name, tip in tips.items()]
        self.seen = ImageView("Network input", "Exactly the pixels that the network is given.", 4.6)
        self._size = Label()
        strip = row(STRETCH)
        captions = [Label("Ink"), *self._switches, self._size]
        for view, caption in zip([*self._views, self.seen], captions, strict=True):
            if view is not self._views[0]:
                strip.addWidget(Label("→", colour=theme.muted))
            stage = column(view)
            stage.addWidget(caption, alignment=CENTRE)
            strip.addLayout(stage)
        strip.addStretch(1)
        title = heading("How it sees")
        strip.insertWidget(1, title)
        strip.insertSpacing(2, GAP)
        self.setLayout(strip)
        state.reading_changed.connect(self.invalidate)

    def refresh(self) -> None:
        state, character = self._state, self._state.input.character
        mark, page, side = (
            character and character.mark,
            state.input.writing.page,
            state.network.model.network.side,
        )
        images = stages(mark, page, state.input.steps) if mark and page else []
        for number, view in enumerate(self._views):
            view.set_image(theme.ink_image(images[number]) if images else None)
        self.seen.set_image(theme.ink_image(character.image) if character else None)
        self._size.setText(f"Input, {side}×{side}")

    def _switched(self) -> None:
        self._state.input.set_steps(Steps(*(switch.isChecked() for switch in self._switches)))

"""Play, step and reset, for either playground."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from nnapp.explain.playground.playing import Playable
from nnapp.state.playgrounds import Playgrounds
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, Label, caption, subtitled
from nnapp.ui.widgets.layout import WIDE_GAP, column, row
from nnapp.ui.widgets.painted import width_of

FRAME_MS = 22


class Player(QWidget):
    def __init__(
        self, playgrounds: Playgrounds, model: Callable[[], Playable], reset_tip: str
    ) -> None:
        super().__init__()
        self._model, self._do = model, playgrounds.do
        self.play = Button("Play", "Start learning, or pause it.", self._toggle, "play", "play")
        self.step = Button(
            "Step", "Take one step.", lambda: self._do(model().step), "round", "step"
        )
        self.reset = Button("Reset", reset_tip, lambda: self._do(model().reset), "round", "reset")
        self.steps = Label(role="question")
        count = column(None, self.steps, caption("steps"), None, gap=0)
        self.setLayout(
            row(self.play, subtitled(self.step), subtitled(self.reset), count, gap=WIDE_GAP)
        )
        self._frames = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self._advance)

    def refresh(self) -> None:
        model = self._model()
        self.play.become(*(("Pause", "pause") if model.playing else ("Play", "play")))
        self.steps.setText(f"{model.steps:,}")
        # As wide for every number of its length, or the whole row would be laid out each frame.
        width = width_of(f"{10 ** len(str(max(model.steps, 10_000))) - 1:,}", "question")
        self.steps.setFixedSize(width + 4, theme.px(28))
        if model.playing and not self._frames.isActive():
            self._frames.start(FRAME_MS)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._model().playing:
            self._do(self._model().pause)

    def _toggle(self) -> None:
        model = self._model()
        self._do(model.pause if model.playing else model.play)

    def _advance(self) -> None:
        if self._model().playing:
            self._do(self._model().advance)
        else:
            self._frames.stop()

"""Play, pause, step and stop; the speed; and the score under the playhead."""

from collections.abc import Callable

from PySide6.QtWidgets import QSizePolicy

from nnapp.experiments.watching import SAMPLE, Speed
from nnapp.storage.user.runs import Moment
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, Label, Line, slider, subtitled
from nnapp.ui.widgets.layout import GAP, STRETCH, WIDE_GAP, column, row
from nnapp.ui.widgets.painted import RIGHT, width_of
from nnapp.ui.widgets.view import View

_SPEEDS = dict(
    zip(
        Speed,
        ("2 steps a second", "20 steps a second", "200 steps a second", "Slow start", "Full speed"),
        strict=True,
    )
)


class Transport(View):
    def __init__(self, state: State, begin: Callable[[bool], object]) -> None:
        """`begin` starts a run, paused or not."""
        super().__init__(pause_ms=120)
        training = self._training = state.training
        self._runs, self._is_held = state.runs, False
        self.start = Button(
            "Play",
            "Train with these settings, or go on after a pause.",
            lambda: training.pause(False) if training.active else begin(False),
            "play",
            "play",
            "start",
        )
        self.pause = Button(
            "Pause",
            "Hold the run where it is.",
            lambda: training.pause(True),
            "play",
            "pause",
            "pause",
        )
        self.step = Button(
            "Step",
            "Learn from one more batch, and then wait.",
            lambda: training.step() if training.active else begin(True),
            "round",
            "step",
            "step",
        )
        self.stop = Button(
            "Stop",
            "End the run, and keep its finished epochs.",
            training.stop,
            "round",
            "stop",
            "stop",
        )
        tip = "How fast to train. It changes only the waiting, and never the numbers."
        self._speed_name = Line(_SPEEDS[training.pace.speed])
        self.speed = slider("Speed", tip, max(Speed), self._speed_chosen)
        self.speed.setValue(training.pace.speed)
        self.accuracy, self.measured_on = (
            Line(role="accuracy", tone="accent"),
            Label(role="caption", tone="muted"),
        )
        self.accuracy.setAccessibleDescription("Accuracy")
        for label in (self.accuracy, self.measured_on):
            label.setAlignment(RIGHT)
        layout = row(self.start, self.pause, gap=WIDE_GAP)
        for button in (self.step, self.stop):
            layout.addLayout(subtitled(button))
        layout.addSpacing(GAP)
        layout.addLayout(column(STRETCH, self.speed, self._speed_name, STRETCH, gap=GAP))
        layout.addWidget(self.measured_on, 1)
        layout.addWidget(self.accuracy)
        self.setLayout(layout)
        state.training_changed.connect(self._enable)
        state.epoch_added.connect(self.invalidate)
        state.runs_changed.connect(self.hurry)
        self._enable()

    def hold(self, is_held: bool) -> None:
        """Keep a run from being started for now."""
        self._is_held = is_held
        self._enable()

    def refresh(self) -> None:
        self.speed.setFixedWidth(theme.px(128))
        self.accuracy.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.accuracy.setFixedSize(width_of("00.0%", "accuracy") + theme.px(6), theme.px(62))
        run, at = self._runs.selected, self._runs.playhead
        if not run or at is None:
            self.accuracy.setText("")
            self.measured_on.setText("")
            return
        is_sample = isinstance(at, Moment) and run.tested > SAMPLE
        accuracy = at.accuracy if isinstance(at, Moment) else run.accuracy(at)
        self.accuracy.setText(f"{accuracy:.1%}".replace("100.0", "100"))
        self.measured_on.setText(
            run.judged_on + (f" accuracy,\nsample of {SAMPLE:,}" if is_sample else "\naccuracy")
        )

    def _speed_chosen(self) -> None:
        speed = Speed(self.speed.value())
        self._training.set_speed(speed)
        self._speed_name.setText(_SPEEDS[speed])

    def _enable(self) -> None:
        training = self._training
        is_running = bool(training.active) and not training.paused
        focused = any(control.hasFocus() for control in (self.start, self.pause, self.stop))
        shown, other = (self.pause, self.start) if is_running else (self.start, self.pause)
        can_go = bool(training.active) or not self._is_held
        other.hide()
        other.setEnabled(False)
        shown.show()
        for button in (shown, self.step):
            button.setEnabled(can_go)
        self.stop.setEnabled(bool(training.active))
        if focused:
            shown.setFocus()

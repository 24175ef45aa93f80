"""Start, pause and stop, with how far the run has come."""

from collections import deque
from time import monotonic

from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from nnapp.training.trainer import Progress
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Handler, Label, button, column, described, primary, row


class Transport(QWidget):
    def __init__(self, state: State, start: Handler) -> None:
        super().__init__()
        training = self._training = state.training
        self._held_for = ""
        self._recent: deque[tuple[float, Progress]] = deque(maxlen=40)
        self.start = primary(button("Start", "Train with these settings.", start, "start"))
        self.pause = button("Pause", "Hold the run where it is, or let it go on.",
                            lambda: training.pause(not training.paused), "pause")  # fmt: skip
        self.stop = button(
            "Stop", "End the run, and keep its finished epochs.", training.stop, "stop"
        )
        self.bar = described(QProgressBar(), "Progress", "How much of this run is done.")
        self.bar.setRange(0, 1000)
        self.bar.setTextVisible(False)
        self.bar.setFixedHeight(8)
        self.status = Label(colour=theme.muted)
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(column(row(self.start, self.pause, self.stop), self.bar, self.status))
        state.training_changed.connect(self._activity_changed)
        state.training_progressed.connect(self._progressed)
        self._activity_changed()

    def hold(self, reason: str) -> None:
        """Keep Start from being pressed for as long as there is a reason."""
        if reason != self._held_for:
            self._held_for = reason
            self._activity_changed()

    def _activity_changed(self) -> None:
        training = self._training
        self._recent.clear()
        focused = any(control.hasFocus() for control in (self.start, self.pause, self.stop))
        self.start.setEnabled(not (training.active or self._held_for))
        self.pause.setEnabled(bool(training.active))
        self.stop.setEnabled(bool(training.active))
        if focused:
            (self.pause if training.active else self.start).setFocus()
        self.pause.setText("Resume" if training.paused else "Pause")
        self.status.setText(
            (
                "Paused"
                if training.paused
                else "Starting…"
                if training.active
                else self._held_for or "Ready"
            )
            + "\n"
        )
        if not training.paused:
            self.bar.setValue(0)

    def _progressed(self, progress: Progress) -> None:
        training, now = self._training, monotonic()
        if not training.active or training.paused or not progress.digits_seen:
            return
        self._recent.append((now, progress))
        if not self.isVisible():
            return
        epochs, (then, earlier) = training.active.stage.settings.epochs, self._recent[0]
        self.bar.setValue(int(1000 * progress.epochs_done / epochs))
        whole = min(int(progress.epochs_done), epochs - 1)
        text, pace = f"Epoch {whole + 1} of {epochs}", ""
        if progress.digits_seen > earlier.digits_seen:
            seconds_each = (now - then) / (progress.epochs_done - earlier.epochs_done)
            if seconds_each > 1:
                text += f" ({progress.epochs_done - whole:.0%})"
            text += f" · {_duration(seconds_each * (epochs - progress.epochs_done))} left"
            pace = f"{(progress.digits_seen - earlier.digits_seen) / (now - then):,.0f} digits/s"
        if training.waiting:
            pace += f" · {len(training.waiting)} more to run"
        self.status.setText(f"{text}\n{pace}")


def _duration(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"

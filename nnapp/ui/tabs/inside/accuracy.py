"""What a change to a network has done to its test accuracy."""

from nnapp.experiments.evaluating import evaluate
from nnapp.network.network import Network
from nnapp.ui.tasks import Line, Task
from nnapp.ui.widgets.controls import Label


class AccuracyChange(Label):
    def __init__(self) -> None:
        super().__init__(wrap=True)
        self._compared: tuple[Network, Network] | None = None
        self._known: tuple[Network, float] | None = None
        self.task = Task(self)
        self.task.done.connect(self.setText)

    def compare(self, before: Network, after: Network) -> None:
        if (before, after) == self._compared:
            return
        self._compared = before, after
        self.task.cancel()
        self.setText("" if before is after else "Test accuracy: measuring…")
        if before is not after:
            self.task.start(lambda line: self._measure(before, after, line))

    def _measure(self, before: Network, after: Network, line: Line) -> str:
        if not self._known or self._known[0] is not before:
            self._known = before, evaluate(before, None, line.report).accuracy
        now = evaluate(after, None, line.report).accuracy
        return f"Test accuracy: {self._known[1]:.2%} → {now:.2%}"

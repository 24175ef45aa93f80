"""What a change to a network has done to its test accuracy."""

from functools import partial

from nnapp.experiments.data import unseen_mnist_test
from nnapp.network.network import Network
from nnapp.state.jobs import JobHandle
from nnapp.training.holdout import DataRecord
from nnapp.training.scoring import score
from nnapp.ui.shell.state import State
from nnapp.ui.widgets.controls import Label

_Scores = dict[Network, float]


class AccuracyChange(Label):
    def __init__(self, state: State) -> None:
        super().__init__(wrap=True)
        self._state, self._job = state, state.workers.job()
        self._compared: tuple[Network, ...] = ()
        self._scores: _Scores = {}

    def compare(self, before: Network, after: Network) -> None:
        if (before, after) == self._compared:
            return
        self._compared, model = (before, after), self._state.network.model
        self._job.cancel()
        can_differ = before is not after and before.for_digits
        self.setText("Test accuracy: measuring…" * can_differ)
        if can_differ:
            record = model.record if before is model.network else None
            work = partial(_scores, self._compared, self._scores, record)
            self._job.start(work, self._show, failed=lambda message: self.clear())

    def _show(self, scores: _Scores) -> None:
        self._scores = scores
        figures = " → ".join(f"{accuracy:.2%}" for accuracy in scores.values())
        self.setText(f"Test accuracy: {figures}" if scores else "")


def _scores(
    networks: tuple[Network, ...], known: _Scores, record: DataRecord | None, handle: JobHandle
) -> _Scores:
    test = unseen_mnist_test(record)
    return {
        n: known.get(n) or score(n, test, report=handle.report).accuracy for n in networks if test
    }

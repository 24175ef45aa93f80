"""What the network under the playhead makes of a few test examples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from nnapp.errors import UserError
from nnapp.experiments.recording import data_of
from nnapp.network.arrays import Integers, Mask
from nnapp.network.network import Network
from nnapp.state.jobs import JobHandle, Workers
from nnapp.state.networks import Choice
from nnapp.state.runs import RunLibrary
from nnapp.storage.resources import mnist_part
from nnapp.storage.user.runs import Run
from nnapp.training.building import new_network
from nnapp.training.examples import Examples
from nnapp.training.scoring import score
from nnapp.training.settings import Settings

SHOWN = 40


@dataclass(frozen=True, eq=False)
class Preview:
    run_id: str
    network: Network
    examples: Examples  # none, if the run's data has gone
    answers: Integers
    turned_right: Mask  # since the preview before

    @property
    def right(self) -> Mask:
        right: Mask = self.answers == self.examples.labels
        return right


class Previewer:
    """With no run to show, it shows the untrained network that Play would start from."""

    def __init__(self, runs: RunLibrary, workers: Workers, changed: Callable[[], object]) -> None:
        self._runs, self._changed, self._job = runs, changed, workers.job()
        self._made_for: object = None
        self.latest: Preview | None = None

    def update(self, planned: Settings | None) -> None:
        """One that is under way for the same run is left to finish, so a quick run still gets some."""
        run, choice = self._runs.selected, self._runs.on_show
        wanted = (run.id, self._runs.playhead) if run else ("", planned)
        same_run = isinstance(self._made_for, tuple) and self._made_for[0] == wanted[0]
        if wanted == self._made_for or (self._job.busy and same_run):
            return
        newest, last = self._runs.newest_data, self.latest
        if run and choice:
            known = last.examples if last and last.run_id == run.id else None
            known = _shown(newest[1].test) if newest and newest[0] is run else known
            work = partial(_of_run, run.snapshot(), choice, known, last)
        elif planned and not run:
            work = partial(_untrained, planned)
        else:
            return
        self._made_for = wanted
        self._job.start(work, lambda made: setattr(self, "latest", made), ended=self._changed)


def _shown(test: Examples) -> Examples:
    return test.sample(SHOWN)


def _untrained(settings: Settings, handle: JobHandle) -> Preview:
    return _preview("", new_network(settings), _shown(mnist_part("test")), None)


def _of_run(
    run: Run, choice: Choice, examples: Examples | None, last: Preview | None, handle: JobHandle
) -> Preview:
    model = choice.load()
    try:
        examples = (
            _shown(data_of(run, run.settings, model, handle.report).test)
            if examples is None
            else examples
        )
    except UserError:  # Results says why
        examples = mnist_part("test")[:0]
    return _preview(run.id, model.network, examples, last)


def _preview(run_id: str, network: Network, examples: Examples, last: Preview | None) -> Preview:
    if not len(examples):
        return Preview(run_id, network, examples, examples.labels, np.zeros(0, bool))
    result = score(network, examples)
    comparable = last and last.run_id == run_id and len(last.examples) == len(examples)
    was_right = last.right if last and comparable else result.right
    return Preview(
        run_id,
        network,
        examples.in_classes(network.classes),
        result.answers,
        result.right & ~was_right,
    )

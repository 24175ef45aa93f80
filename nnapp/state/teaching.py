"""Teaching a network the user's drawings, and seeing how the network in use reads them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from nnapp.experiments.evaluating import Tally
from nnapp.experiments.symbols import learn_symbols
from nnapp.experiments.teaching import Taught, new_to, teach
from nnapp.handwriting.framing import framed
from nnapp.handwriting.ink import combined
from nnapp.handwriting.reading import Writing, read
from nnapp.network.arrays import Floats
from nnapp.network.network import Network
from nnapp.state.drawings import DrawingLibrary
from nnapp.state.jobs import JobHandle, Workers
from nnapp.state.networks import NetworkInUse
from nnapp.state.writes import WriteQueue
from nnapp.storage.datasets.drawings import Drawing
from nnapp.storage.networks.formats import save_taught, splitter, taught_path
from nnapp.storage.networks.model import Model

REVIEWED_AT_ONCE = 200


class Teaching:
    def __init__(
        self,
        network: NetworkInUse,
        workers: Workers,
        writes: WriteQueue,
        changed: Callable[[], object],
        progressed: Callable[[float], object],
    ) -> None:
        self._network, self._writes, self._progressed = network, writes, progressed
        self._messages, self.job = workers.messages, workers.job(changed=changed)
        self._taught: Taught | None = None

    @property
    def result(self) -> Taught | None:
        """The last lesson's, for as long as its network is in use."""
        in_use = self._taught and self._taught.model.network is self._network.model.network
        return self._taught if in_use else None

    def start(self, library: DrawingLibrary) -> None:
        """Digits are taught to a copy of the network in use. Other symbols get a new network."""
        model, symbols, self._taught = self._network.model, library.symbols, None
        lesson = (
            partial(learn_symbols, symbols.name, symbols.classes)
            if symbols.id
            else partial(teach, model)
        )
        drawings = library.all
        self.job.start(
            lambda handle: lesson(drawings, handle.report), self._done, progressed=self._progressed
        )

    def _done(self, taught: Taught) -> None:
        path = taught_path(taught.model.name, self._network.files)
        model, self._taught = replace(taught.model, name=path.stem), taught
        self._writes.submit(path, partial(save_taught, model, path))
        self._network.use(model, str(path), taught.mnist[1] if taught.mnist else None)
        self._messages.notice(f"Now using “{model.name}”.")


class Review:
    """A small image of each drawing, and what one network makes of it. The newest come first."""

    def __init__(self, workers: Workers, changed: Callable[[], object]) -> None:
        self._job, self._changed = workers.job(), changed
        self._network: Network | None = None
        self.images: dict[str, Floats] = {}  # by id
        self.readings: dict[str, str | None] = {}

    def update(self, drawings: Sequence[Drawing], network: Network | None) -> None:
        if network is not self._network:
            self._network, self.readings = network, {}
        done = self.readings if network else self.images
        if waiting := [drawing for drawing in reversed(drawings) if drawing.id not in done]:
            self._job.start(partial(self._work, waiting, network), lambda _: None)
        else:
            self._job.cancel()

    def is_misread(self, drawing: Drawing) -> bool:
        return drawing.labelled and self.readings.get(drawing.id, drawing.label) != drawing.label

    def tally(self, drawings: Sequence[Drawing], model: Model) -> Tally | None:
        """Of those that it has not learnt, once all have been read."""
        if any(drawing.id not in self.readings for drawing in drawings):
            return None
        new = new_to(model, drawings)
        return Tally(len(new), len(new) - sum(map(self.is_misread, new)))

    def _work(self, drawings: list[Drawing], network: Network | None, handle: JobHandle) -> None:
        for start in range(0, len(drawings), REVIEWED_AT_ONCE):
            images, readings = {}, {}
            for drawing in drawings[start : start + REVIEWED_AT_ONCE]:
                handle.report(drawing.fingerprint)  # which is kept, and so ready for `tally`
                writing = Writing.of_strokes(drawing.strokes, splitter())
                if writing.ink:
                    images[drawing.id] = framed(combined(writing.ink)).astype("f2")
                if network:
                    readings[drawing.id] = read(network, writing).text
            handle.send(self._add, (images, readings))

    def _add(self, found: tuple[dict[str, Floats], dict[str, str | None]]) -> None:
        self.images |= found[0]
        self.readings |= found[1]
        self._changed()

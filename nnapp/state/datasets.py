"""A data set that is being looked at before it is used."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from nnapp.experiments.evaluating import Tally, tally
from nnapp.experiments.opening import Content, as_pixel_set, open_data
from nnapp.state.jobs import JobHandle, Workers
from nnapp.state.messages import Topic
from nnapp.storage.datasets.pixel_sets import PixelSet
from nnapp.storage.files import about_file
from nnapp.storage.networks.model import Model


@dataclass(frozen=True)
class OpenedData:
    content: Content
    pixels: PixelSet
    as_stored: bool


class DataInspection:
    def __init__(
        self,
        path: Path,
        workers: Workers,
        changed: Callable[[], object],
        progressed: Callable[[float], object],
    ) -> None:
        self.path, self._progressed = path, progressed
        self.opened: OpenedData | None = None
        self.can_be_corrected = False
        self.score: tuple[str, Tally] | None = None  # with the name of the network that got it
        self.job = workers.job(Topic.OPENING, changed)

    def open(self, as_stored: bool, failed: Callable[[str], object]) -> None:
        def work(handle: JobHandle) -> OpenedData:
            content = open_data(self.path, as_stored, handle.report)
            with about_file(self.path):
                return OpenedData(content, as_pixel_set(content, handle.report), as_stored)

        self.opened = self.score = None
        self.job.start(work, self._opened, progressed=self._progressed, failed=failed)

    def score_with(self, model: Model) -> None:
        if opened := self.opened:

            def work(handle: JobHandle) -> Tally:
                with about_file(self.path):
                    return tally(model.network, opened.content, model.record, handle.report)

            self.job.start(
                work,
                lambda result: setattr(self, "score", (model.name, result)),
                progressed=self._progressed,
            )

    def close(self) -> None:
        self.opened = None
        if self.job.busy:
            self.job.cancel()

    def _opened(self, opened: OpenedData) -> None:
        self.opened = opened
        self.can_be_corrected |= opened.pixels.corrected

"""A value that is worked out off the window's thread, whenever what it depends on changes."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from nnapp.state.jobs import JobHandle, Workers

T = TypeVar("T")
_NOTHING = object()


class Derived(Generic[T]):
    def __init__(self, workers: Workers, changed: Callable[[], object]) -> None:
        self._job, self._changed, self._made_from = workers.job(), changed, _NOTHING
        self.value: T | None = None

    @property
    def busy(self) -> bool:
        return self._job.busy

    def get(self, source: object, work: Callable[[JobHandle], T]) -> T | None:
        """None until it is ready."""
        return self._get(source, work, None)

    def follow(self, source: object, stages: Callable[[JobHandle], Iterable[T]]) -> T | None:
        """The latest of the `stages`, which come a few times a second."""

        def work(handle: JobHandle) -> T:
            for stage in stages(handle):
                handle.report(stage)
            return stage

        return self._get(source, work, self._arrived)

    def rest(self) -> None:
        """Drop any work under way. It starts again when it is next asked for."""
        if self._job.busy:
            self._job.cancel()
            self._made_from = _NOTHING

    def _get(
        self,
        source: object,
        work: Callable[[JobHandle], T],
        progressed: Callable[[T], object] | None,
    ) -> T | None:
        if source != self._made_from:
            self._made_from, self.value = source, None
            self._job.start(work, self._arrived, progressed=progressed)
        return self.value

    def _arrived(self, value: T) -> None:
        self.value = value
        self._changed()

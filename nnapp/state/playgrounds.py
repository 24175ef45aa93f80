"""The two playgrounds. A lesson gets a pair of its own, and the user's wait untouched."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from nnapp.explain.playground.hill import Hill, HillSettings
from nnapp.explain.playground.plane import Plane
from nnapp.explain.playground.problems import Points, fitted
from nnapp.network.arrays import Floats
from nnapp.state.jobs import Workers
from nnapp.state.messages import Topic
from nnapp.state.remembered import Remembered
from nnapp.state.undo import Undoable
from nnapp.state.writes import WriteQueue
from nnapp.storage.datasets.points import read_points


class Playgrounds:
    def __init__(
        self,
        workers: Workers,
        writes: WriteQueue,
        undoable: Undoable,
        changed: Callable[[], object],
    ) -> None:
        self._messages, self._undoable, self._changed = workers.messages, undoable, changed
        self._opening = workers.job(Topic.OPENING)
        self._file = Remembered("playground", writes, workers.messages)
        self._own = self._file.load(_restored) or (Plane(), Hill())
        self.plane, self.hill = self._own

    def do(self, change: Callable[..., object], *values: Any, **named: Any) -> None:
        """Call one of the plane's or the hill's methods, and have the outcome shown and kept."""
        change(*values, **named)
        self._changed()
        if not (self.plane.playing or self.hill.playing):
            self._store()

    def change_plane(self, **settings: object) -> None:
        self.do(self.plane.change, **settings)

    def change_hill(self, **settings: object) -> None:
        self.do(self.hill.change, **settings)

    def _store(self) -> None:
        plane, hill = self._own
        self._file.save(plane.stored() | {"descent": asdict(hill.settings)})

    def lend(self, plane: Plane, hill: Hill) -> None:
        self.plane.pause()
        self.hill.pause()
        self.plane, self.hill = plane, hill
        self._changed()

    def take_back(self) -> None:
        self.lend(*self._own)

    def set_points(self, points: Points, name: str) -> None:
        """The user's own points are theirs, even if they were made during a lesson."""
        self._undoable(name, partial(self._place, points), partial(self._place, self.points))

    @property
    def points(self) -> Points:
        return self._own[0].own

    def open_points(self, path: Path) -> None:
        def opened(found: tuple[Floats, Floats, tuple[str, str]]) -> None:
            places, targets, (orange, blue) = found
            on_the_plane = fitted(places)
            self.set_points(Points(on_the_plane, targets), "opening points")
            scaled = " They were scaled to fit the plane." * (on_the_plane is not places)
            self._messages.tell(
                Topic.OPENING,
                f"{path.name}: {len(places):,} points. Blue is {blue} and orange is {orange}.{scaled}",
            )

        self._opening.start(lambda handle: read_points(path), opened)

    def _place(self, points: Points) -> None:
        if self.plane is not self._own[0]:
            self._own[0].set_own(points)
        self.do(self.plane.set_own, points)


def _restored(record: dict[str, Any]) -> tuple[Plane, Hill]:
    return Plane.restored(record), Hill(HillSettings.of(record["descent"]))

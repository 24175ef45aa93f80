"""The user's own drawings, and teaching them to a network."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from nnapp.experiments.teaching import Taught, teach
from nnapp.network.arrays import Floats
from nnapp.state.jobs import Workers
from nnapp.state.networks import NetworkInUse
from nnapp.state.undo import Undoable
from nnapp.state.writes import WriteQueue
from nnapp.storage.datasets.drawings import Drawing, strokes_text
from nnapp.storage.networks.formats import save_taught, taught_path
from nnapp.storage.user import my_digits
from nnapp.storage.user.home import new_name
from nnapp.storage.user.my_digits import Found, StoredDrawing

_Edit = Mapping[str, StoredDrawing | None]  # by id; None takes a drawing away


class DrawingLibrary:
    def __init__(
        self,
        workers: Workers,
        writes: WriteQueue,
        undoable: Undoable,
        changed: Callable[[], object],
    ) -> None:
        self._messages, self._writes = workers.messages, writes
        self._undoable, self._changed = undoable, changed
        self._stored: dict[str, StoredDrawing] = {}
        self._file, self._found = new_name(), Found()
        self._loading = workers.job()

    @property
    def all(self) -> list[Drawing]:
        """Oldest first."""
        return [self._stored[name].drawing for name in sorted(self._stored)]

    def load(self) -> None:
        self._loading.start(lambda handle: my_digits.load_all(handle.report), self._loaded)

    def find(self, strokes: Sequence[Floats]) -> Drawing | None:
        text = strokes_text(strokes)
        return next((s.drawing for s in self._stored.values() if s.strokes == text), None)

    def add(self, strokes: Sequence[Floats], label: str | None) -> None:
        """Naming the same strokes again corrects the label, and makes no second copy."""
        earlier = self.find(strokes)
        drawing = Drawing(strokes, label, id=earlier.id if earlier else new_name())
        self._change("naming a drawing", {drawing.id: StoredDrawing.of(drawing)})
        kind = f"a {label}" if label else "not a digit"
        self._messages.notice(f"Saved as {kind}. My digits now has {len(self._stored):,}.")

    def relabel(self, ids: Sequence[str], label: str | None) -> None:
        edit = {
            name: StoredDrawing(Drawing(old.drawing.strokes, label, id=name), old.strokes)
            for name in ids
            if (old := self._stored.get(name))
        }
        self._change("relabelling", edit)

    def delete(self, ids: Sequence[str]) -> None:
        self._change("deleting drawings", dict.fromkeys(ids))

    def _change(self, name: str, edit: _Edit) -> None:
        if edit:
            before = {drawing: self._stored.get(drawing) for drawing in edit}
            self._undoable(name, partial(self._apply, edit), partial(self._apply, before))

    def _apply(self, edit: _Edit) -> None:
        self._stored = {name: s for name, s in {**self._stored, **edit}.items() if s}
        found = self._found
        work = partial(my_digits.save_all, [*self._stored.values()], self._file, found)
        self._writes.submit("drawings", work, lambda: self._forget(found))
        self._changed()

    def _forget(self, found: Found) -> None:
        if found is self._found:
            self._found = Found()

    def _loaded(self, found: Found) -> None:
        self._stored = found.drawings | self._stored
        self._found = replace(found, whole=[p for p in found.whole if p.stem != self._file])
        self._messages.damage(found.problems)
        self._changed()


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
        self.job = workers.job(changed=changed)
        self._taught: Taught | None = None

    @property
    def result(self) -> Taught | None:
        """The last lesson's, for as long as its network is in use."""
        in_use = self._taught and self._taught.model.network is self._network.model.network
        return self._taught if in_use else None

    def start(self, drawings: Sequence[Drawing]) -> None:
        model, self._taught = self._network.model, None
        self.job.start(lambda handle: teach(model, drawings, handle.report), self._done,
                       progressed=self._progressed)  # fmt: skip

    def _done(self, taught: Taught) -> None:
        path = taught_path(taught.model.name, self._network.files)
        model, self._taught = replace(taught.model, name=path.stem), taught
        self._writes.submit(path, partial(save_taught, model, path))
        self._network.use(model, str(path), taught.mnist[1])

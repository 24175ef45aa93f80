"""The user's own drawings, in their sets."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from nnapp.network.arrays import Floats
from nnapp.network.network import Network
from nnapp.state.jobs import Workers
from nnapp.state.messages import Topic
from nnapp.state.undo import Change, Undoable
from nnapp.state.writes import WriteQueue
from nnapp.storage.datasets.drawings import Drawing, drawing_line, strokes_text
from nnapp.storage.files import write_text
from nnapp.storage.networks.model import Model
from nnapp.storage.user import my_digits, symbol_sets
from nnapp.storage.user.home import new_name
from nnapp.storage.user.my_digits import Found, StoredDrawing
from nnapp.storage.user.symbol_sets import DIGIT_SET, SymbolSet

UNLABELLED = ""
_Edit = Mapping[str, StoredDrawing | None]  # by id; None takes a drawing away


class DrawingLibrary:
    """The drawings of one set."""

    def __init__(
        self,
        symbols: SymbolSet,
        workers: Workers,
        writes: WriteQueue,
        undoable: Undoable,
        changed: Callable[[], object],
    ) -> None:
        self._messages, self._writes = workers.messages, writes
        self.symbols, self._undoable, self._changed = symbols, undoable, changed
        self._stored: dict[str, StoredDrawing] = {}
        self._file, self._found = new_name(), Found()
        self._loading = workers.job()

    @property
    def all(self) -> list[Drawing]:
        """Oldest first."""
        return [self._stored[name].drawing for name in sorted(self._stored)]

    def load(self) -> None:
        self._loading.start(
            lambda handle: my_digits.load_all(handle.report, self.symbols.folder), self._loaded
        )

    def find(self, strokes: Sequence[Floats]) -> Drawing | None:
        text = strokes_text(strokes)
        return next((s.drawing for s in self._stored.values() if s.strokes == text), None)

    @property
    def rows(self) -> dict[str | None, list[Drawing]]:
        """For each class, its drawings from the newest."""
        rows: dict[str | None, list[Drawing]] = {name: [] for name in self.symbols.classes}
        for drawing in reversed(self.all):
            rows.setdefault(drawing.label if drawing.labelled else UNLABELLED, []).append(drawing)
        return rows

    @property
    def wanted(self) -> str:
        """The first of the classes that have fewest drawings."""
        counts = Counter(stored.drawing.label for stored in self._stored.values())
        return min(self.symbols.classes, key=counts.__getitem__)

    def naming(self, strokes: Sequence[Floats], label: str | None) -> Change:
        """Naming the same strokes again corrects the label, and makes no second copy."""
        earlier = self.find(strokes)
        drawing = Drawing(strokes, label, id=earlier.id if earlier else new_name())
        return self._editing({drawing.id: StoredDrawing.of(drawing)})

    def add(self, strokes: Sequence[Floats], label: str | None) -> None:
        self._undoable("adding a drawing", *self.naming(strokes, label))

    def export(self, path: Path) -> None:
        stored = [self._stored[name] for name in sorted(self._stored)]

        def work() -> None:
            write_text(path, "".join(drawing_line(s.drawing, s.strokes) for s in stored))

        self._writes.submit(
            path, work, lambda: self._messages.notice(f"Saved {path.name}."), Topic.SAVING
        )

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
            self._undoable(name, *self._editing(edit))

    def _editing(self, edit: _Edit) -> Change:
        before = {drawing: self._stored.get(drawing) for drawing in edit}
        return partial(self._apply, edit), partial(self._apply, before)

    def _apply(self, edit: _Edit) -> None:
        self._stored = {name: s for name, s in {**self._stored, **edit}.items() if s}
        found = self._found
        work = partial(
            my_digits.save_all, [*self._stored.values()], self._file, found, self.symbols.folder
        )
        self._writes.submit(("drawings", self.symbols.id), work, lambda: self._forget(found))
        self._changed()

    def _forget(self, found: Found) -> None:
        if found is self._found:
            self._found = Found()

    def _loaded(self, found: Found) -> None:
        self._stored = found.drawings | self._stored
        self._found = replace(found, whole=[p for p in found.whole if p.stem != self._file])
        self._messages.damage(found.problems)
        self._changed()


class DrawingSets:
    """The user's digits, their sets of other symbols, and which of them is on show."""

    def __init__(
        self,
        workers: Workers,
        writes: WriteQueue,
        undoable: Undoable,
        changed: Callable[[], object],
    ) -> None:
        self._new = partial(
            DrawingLibrary, workers=workers, writes=writes, undoable=undoable, changed=changed
        )
        self._writes, self._undoable, self._changed = writes, undoable, changed
        self._messages, self._loading = workers.messages, workers.job()
        self.digits = self.shown = self._new(DIGIT_SET)
        self._libraries = [self.digits]

    @property
    def all(self) -> list[DrawingLibrary]:
        return [library for library in self._libraries if not library.symbols.deleted]

    def load(self) -> None:
        self.digits.load()
        self._loading.start(lambda handle: symbol_sets.load_all(), self._loaded)

    def show(self, library: DrawingLibrary) -> None:
        self.shown = library
        self._changed()

    def read_by(self, network: Network) -> DrawingLibrary | None:
        """The set that has this network's classes."""
        if network.for_digits:
            return self.digits
        fitting = (
            s
            for s in (self.shown, *self.all)
            if s.symbols.id and {*network.classes} <= {*s.symbols.classes}
        )
        return next(fitting, None)

    def naming(self, model: Model, strokes: Sequence[Floats], label: str | None) -> Change:
        """For a network whose classes have no set yet, one is begun."""
        library = self.read_by(model.network) or self.begin(model.name, model.network.classes)
        return library.naming(strokes, label)

    def begin(self, name: str, classes: tuple[str, ...]) -> DrawingLibrary:
        library = self._new(SymbolSet(new_name(), name, classes))
        self._libraries.append(library)
        self._describe(library, library.symbols)
        return library

    def edit(self, library: DrawingLibrary, **changes: Any) -> None:
        before = library.symbols
        after = replace(before, **changes)
        self._undoable(
            "changing a set",
            partial(self._describe, library, after),
            partial(self._describe, library, before),
        )

    def _describe(self, library: DrawingLibrary, symbols: SymbolSet) -> None:
        library.symbols = symbols
        self._writes.submit(("set", symbols.id), partial(symbol_sets.save, symbols))
        self.show(self.digits if symbols.deleted else library)

    def _loaded(self, result: tuple[list[SymbolSet], list[str]]) -> None:
        known = {library.symbols.id for library in self._libraries}
        for symbols in result[0]:
            if symbols.id not in known:
                self._libraries.append(self._new(symbols))
                self._libraries[-1].load()
        self._messages.damage(result[1])
        self._changed()

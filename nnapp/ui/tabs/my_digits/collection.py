"""The user's drawings. Every change is stored before it is shown."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from nnapp.network.arrays import Floats
from nnapp.storage.datasets.drawings import Drawing
from nnapp.storage.user import my_digits
from nnapp.ui.state import State
from nnapp.ui.tasks import Task


class Collection(QObject):
    changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._state = state
        self.drawings: dict[str, Drawing] = {}
        self._undo: list[dict[str, Drawing]] = []
        self._latest: tuple[Sequence[Floats], str] = ((), "")
        self.loading = Task(self)
        self.loading.done.connect(self._loaded)

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    def load(self) -> None:
        self.loading.start(lambda line: my_digits.load_all())

    def add(self, strokes: Sequence[Floats], label: str | None) -> None:
        """Naming the same strokes again corrects the label, and makes no second copy."""
        earlier, name = self._latest
        again = [*map(id, earlier)] == [*map(id, strokes)] and name in self.drawings
        with self._state.reporting():
            drawing = Drawing(strokes, label)
            name = my_digits.save(drawing, name if again else None)
            self.drawings[name], self._latest = drawing, (strokes, name)
            kind = f"a {label}" if label else "not a digit"
            self._state.noticed.emit(f"Saved as {kind}. My digits now has {len(self.drawings)}.")
            self.changed.emit()

    def relabel(self, names: list[str], label: str | None) -> None:
        self._remember(names)
        self._store({n: replace(self.drawings[n], label=label, labelled=True) for n in names})

    def delete(self, names: list[str]) -> None:
        self._remember(names)
        with self._state.reporting():
            for name in names:
                my_digits.delete(name)
                del self.drawings[name]
        self.changed.emit()

    def undo(self) -> None:
        if self._undo and self._store(self._undo[-1]):
            self._undo.pop()

    def _remember(self, names: list[str]) -> None:
        if names:
            self._undo.append({name: self.drawings[name] for name in names})

    def _store(self, drawings: dict[str, Drawing]) -> bool:
        stored = False
        with self._state.reporting():
            for name, drawing in drawings.items():
                self.drawings[my_digits.save(drawing, name)] = drawing
            stored = True
        self.changed.emit()
        return stored

    def _loaded(self, result: tuple[dict[str, Drawing], list[str]]) -> None:
        self.drawings = result[0] | self.drawings
        self._state.report_damage(result[1])
        self.changed.emit()

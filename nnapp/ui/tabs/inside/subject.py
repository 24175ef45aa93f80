"""What every view of Inside looks at: a network, a drawing, and some test examples."""

from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from nnapp.experiments.samples import Sample, sample_for
from nnapp.handwriting.reading import Character, read_pixels, reread
from nnapp.network.network import Network
from nnapp.state.derived import Derived
from nnapp.state.input import ReadyPixels
from nnapp.storage.resources import mnist_part
from nnapp.training.examples import Examples
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.view import View


class Subject(QObject):
    changed = Signal()
    was_read = Signal(object)  # the Character that the view on show made of the drawing

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent)
        self.state, self._tab = state, parent
        self.sampling = Derived[Sample](state.workers, self.changed.emit)
        for signal in (state.reading_changed, state.input_changed, state.drawings_changed):
            signal.connect(self.changed)

    @property
    def is_narrow(self) -> bool:
        return self._tab.width() < theme.px(880)

    @property
    def network(self) -> Network:
        return self.state.network.model.network

    @property
    def sample(self) -> Sample | None:
        """None until it is ready."""
        model, run = self.state.network.model, self.state.runs.in_use
        library = None if self.network.for_digits else self.state.drawings.read_by(self.network)
        drawings, snapshot = library.all if library else [], run and run.snapshot()
        return self.sampling.get(
            (model, run, [(drawing.id, drawing.label) for drawing in drawings]),
            lambda handle: sample_for(model, snapshot, drawings, handle.check),
        )

    def character(self, network: Network) -> Character:
        """What a network makes of the drawing. Until there is one, a test example stands in."""
        shown = self.state.input
        if shown.character:
            return reread(network, shown.reading, shown.selected)
        image = mnist_part("test").image(0)
        if not network.for_digits:
            sample = self.sample
            image = sample.examples.image(0) if sample and sample.examples else 0 * image
        return read_pixels(network, image).characters[0]

    def look_at(self, examples: Examples, row: int) -> None:
        self.state.input.show(ReadyPixels.of(examples, row, "From a data set"))


class InsideView(View):
    """Its `options` go at the top of the tab, and its `side` under the drawing."""

    options: QWidget
    side: QWidget

    def __init__(self, subject: Subject) -> None:
        super().__init__(pause_ms=25)
        self.subject, self._derived = subject, list[Derived[Any]]()
        subject.changed.connect(self.invalidate)

    def derived(self) -> Derived[Any]:
        self._derived.append(Derived(self.subject.state.workers, self.invalidate))
        return self._derived[-1]

    def hideEvent(self, event: QHideEvent) -> None:
        for derived in (*self._derived, self.subject.sampling):
            if derived.busy:
                derived.rest()
                self.invalidate()

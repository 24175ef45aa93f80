"""Look inside the network in use, in four ways, with the drawing always at hand."""

from PySide6.QtWidgets import QWidget

from nnapp.experiments.lessons.activities import STEP_COST, STEP_RATE, Scene
from nnapp.handwriting.reading import Character
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.inside.break_view import FOOL, BreakView
from nnapp.ui.tabs.inside.map_view import MapView
from nnapp.ui.tabs.inside.network_view import NetworkView
from nnapp.ui.tabs.inside.step_view import StepView
from nnapp.ui.tabs.inside.subject import Subject
from nnapp.ui.widgets.canvas import Canvas
from nnapp.ui.widgets.controls import Button, Line, caption, heading
from nnapp.ui.widgets.layout import STRETCH, WIDE_GAP, Card, column, holder, page, row, shared
from nnapp.ui.widgets.segments import Views


class InsideTab(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        subject = Subject(self, state)
        self.network, self.step = NetworkView(subject), StepView(subject)
        self.map, self.breaking = MapView(subject), BreakView(subject)
        self._all = (self.network, self.step, self.map, self.breaking)
        self.views = Views("What to look at", {
            "Network": (self.network, "The neurons at work on your drawing."),
            "Learning step": (self.step, "One step of learning, part by part."),
            "Map": (self.map, "Which examples look alike to each layer."),
            "Break it": (self.breaking, "What makes the network fail."),
        })  # fmt: skip
        hint = "Draw here, and watch. A test digit stands in until you do."
        self.canvas = Canvas(state.input, state.input_changed, state.reading_changed, hint, 5)
        self.answer = Line(role="score", tone="accent")
        clear = Button("Clear", "Empty the canvas. Key: Escape.", state.input.clear, "round", "bin")
        reading = row(state.folding(caption("It reads")), self.answer, clear, grow=self.answer)
        drawing = Card(
            column(heading("Your drawing"), self.canvas, reading, grow=self.canvas, gap=4)
        )
        sides = row(*(view.side for view in self._all))
        left = self._left = holder(shared(column(drawing, sides, gap=WIDE_GAP), 4, 3))
        top = row(self.views.bar.framed(), STRETCH, *(view.options for view in self._all))
        body = shared(row(left, self.views, gap=WIDE_GAP), 1, 4)
        self.setLayout(page(column(top, body, grow=body)))
        subject.was_read.connect(self._show_answer)
        self.network.crowded.connect(left.setHidden)
        self.views.currentChanged.connect(self._show_extras)
        self._show_extras()

    def set_scene(self, view: str, scene: Scene) -> None:
        """For a lesson, which has chosen the network and the digit already."""
        self.network.deselect()
        shown = {
            "learning-step": self.step,
            "map": self.map,
            "break-it": self.breaking,
            "fool-it": self.breaking,
        }
        if view == "learning-step":
            self.step.start_over(STEP_COST, STEP_RATE)
        elif view == "map":
            self.map.show_layer(scene.layer - 1, scene.seed)
        elif view in shown:
            self.breaking.set_up(
                FOOL if view == "fool-it" else scene.change,
                scene.level,
                scene.against,
                scene.target,
            )
        else:
            self.network.detail.choose("weights" if view == "weights" else "few")
        self.views.setCurrentWidget(shown.get(view, self.network))

    def _show_answer(self, seen: Character) -> None:
        self.answer.setText(seen.name)

    def _show_extras(self) -> None:
        self._left.show()
        self.network.invalidate()
        for view in self._all:
            for extra in (view.options, view.side):
                extra.setVisible(view is self.views.currentWidget())

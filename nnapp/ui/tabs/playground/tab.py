"""Networks of their own, small enough to be seen whole."""

from PySide6.QtWidgets import QWidget

from nnapp.ui.shell.state import State
from nnapp.ui.tabs.playground.hill_page import HillPage
from nnapp.ui.tabs.playground.plane_page import PlanePage
from nnapp.ui.widgets.layout import STRETCH, column, page, row
from nnapp.ui.widgets.segments import Views


class PlaygroundTab(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.plane, self.hill = PlanePage(state), HillPage(state)
        self.pages = Views("Which playground", {
            "Points": (self.plane, "A tiny network of its own learns to tell points apart."),
            "Descent": (self.hill, "One neuron walks down its cost surface."),
        })  # fmt: skip
        top = row(self.pages.bar.framed(), STRETCH, self.plane.options, self.hill.options)
        self.setLayout(page(column(top, self.pages, grow=self.pages)))
        self.pages.currentChanged.connect(self._show_options)
        self._show_options()

    def _show_options(self) -> None:
        for shown in (self.plane, self.hill):
            shown.options.setVisible(shown is self.pages.currentWidget())

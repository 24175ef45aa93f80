"""An image, with what it is above it and what is made of it below."""

from typing import NamedTuple

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from nnapp.handwriting.reading import read_pixels
from nnapp.network.arrays import Floats
from nnapp.storage.networks.model import Model
from nnapp.ui.widgets.controls import Label, Line
from nnapp.ui.widgets.layout import GAP, column
from nnapp.ui.widgets.painted import CENTRE, ImageView


class Exhibit(QWidget):
    def __init__(self, title: str, tip: str) -> None:
        super().__init__()
        self.title, self.view = Line(title, "strong", ""), ImageView(title, tip, 4).fill_width()
        self.verdicts = Label(role="control", wrap=True), Label(tone="muted", wrap=True)
        for label in (self.title, *self.verdicts):
            label.setAlignment(CENTRE)
            label.setMinimumWidth(1)
        self.setContentsMargins(0, GAP, 0, 0)
        self.setLayout(column(self.title, self.view, *self.verdicts, None, gap=4))

    def show_image(self, image: QImage | None, verdict: str = "", second: str = "") -> None:
        self.view.set_image(image)
        for label, text in zip(self.verdicts, (verdict, second), strict=True):
            label.setText(text or " ")


class Contender(NamedTuple):
    name: str
    model: Model


def verdicts(contenders: list[Contender], image: Floats) -> list[str]:
    found = ((name, read_pixels(model.network, image).characters[0]) for name, model in contenders)
    return [
        f"{name} says {seen.name}\N{NO-BREAK SPACE}({seen.outputs.max():.2f})"
        for name, seen in found
    ]

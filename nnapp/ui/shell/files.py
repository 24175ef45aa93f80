"""Opening, dropping, pasting and saving. Each file goes to whatever understands it."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from nnapp.experiments.evaluating import writing_in_picture
from nnapp.storage.kinds import DRAWINGS_SUFFIXES, PICTURE_SUFFIXES, TABLE_SUFFIXES, kind_of
from nnapp.storage.networks.formats import READABLE, caveat, save_model
from nnapp.ui.shell.data_preview import DataPreview
from nnapp.ui.shell.picker import Picker
from nnapp.ui.state import Picture, State
from nnapp.ui.tasks import Line, Saving, Task
from nnapp.ui.widgets.dialogs import ask_to_open, ask_to_save

if TYPE_CHECKING:
    from PIL import Image

_KINDS = {
    "Pictures": PICTURE_SUFFIXES,
    "Networks": READABLE,
    "Data sets": (*TABLE_SUFFIXES, *DRAWINGS_SUFFIXES, ".npz", ".mat", "-ubyte", ".gz"),
}
_NETWORK_FORMATS = ["Digit Lab (*.npz)", "Nielsen's network2 (*.json)", "MATLAB or Octave (*.mat)",
                    "ONNX (*.onnx)"]  # fmt: skip


class Files(QObject):
    train_wanted = Signal(object)

    def __init__(self, window: QWidget, state: State, picker: Picker) -> None:
        super().__init__(window)
        self._window, self._state, self._picker = window, state, picker
        self.opening = Task(self)
        self.opening.done.connect(self._opened)
        self.opening.failed.connect(state.went_wrong)
        self.saving = Saving(self)
        self.saving.done.connect(lambda message: state.told.emit(message))
        self.saving.failed.connect(state.went_wrong)

    def ask_for_file(self) -> None:
        kinds = [f"{name} (*{' *'.join(suffixes)})" for name, suffixes in _KINDS.items()]
        ask_to_open(self._window, "Open", ["Any file (*)", *kinds], self.open)

    def ask_for_folder(self) -> None:
        ask_to_open(self._window, "Open a folder of data", None, self.open)

    def ask_to_save(self) -> None:
        name = re.sub(r"[^\w+-]+", "-", self._state.model.name).strip("-")[:80] or "network"
        ask_to_save(self._window, "Save the network in use", name, _NETWORK_FORMATS, self.save)

    def open(self, path: Path) -> None:
        def work(line: Line) -> Picture | tuple[str, Path]:
            if (kind := kind_of(path)) != "picture":
                return kind, path
            from nnapp.storage.pictures import open_picture

            return _read(open_picture(path), path)

        self._state.noticed.emit(f"Opening {path.name}…")
        self.opening.start(work)

    def take(self, offer: QMimeData | None) -> None:
        """Whatever was dropped or pasted."""
        offer = offer or QMimeData()
        files = [url.toLocalFile() for url in offer.urls() if url.isLocalFile()]
        if files:
            self.open(Path(files[0]))
        elif offer.hasImage() and not (image := QImage(offer.imageData())).isNull():
            self.opening.start(lambda line: _read(_to_pillow(image), Path("The picture")))
        else:
            self._state.went_wrong.emit("There is no picture or file to take. Copy one first.")

    def save(self, path: Path) -> None:
        model = self._state.model

        def work(line: Line) -> str:
            save_model(model, path)
            return f"Saved {path.name}. {caveat(model.network, path)}"

        self.saving.start(work)

    def _opened(self, result: Picture | tuple[str, Path]) -> None:
        self._state.noticed.emit("")
        if isinstance(result, Picture):
            self._state.show(result)
            self._state.draw_wanted.emit()
        elif result[0] == "network":
            self._picker.open(str(result[1].resolve()))
        else:
            preview = DataPreview(self._window, self._state, result[1])
            preview.train_wanted.connect(self.train_wanted)
            preview.show()


def _read(picture: "Image.Image", source: Path) -> Picture:
    writing = writing_in_picture(picture, source)
    writing.images()  # here, so that the window has only to show them
    image = QImage(picture.tobytes(), *picture.size, 3 * picture.width, QImage.Format.Format_RGB888)
    return Picture(image.convertToFormat(QImage.Format.Format_RGB32), writing)


def _to_pillow(image: QImage) -> "Image.Image":
    from PIL import Image

    from nnapp.storage.pictures import check_size, prepared

    size = (image.width(), image.height())
    check_size(*size)
    mode = "RGBA" if image.hasAlphaChannel() else "RGBX"
    pixels = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return prepared(Image.frombytes(mode, size, bytes(pixels.constBits())))

"""Opening, dropping, pasting and saving. Each file goes to whatever understands it."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from nnapp.state.input import Picture
from nnapp.state.jobs import JobHandle
from nnapp.state.messages import Topic
from nnapp.state.networks import Choice
from nnapp.storage.kinds import (
    DRAWINGS_SUFFIXES,
    NETWORK_SUFFIXES,
    PICTURE_SUFFIXES,
    TABLE_SUFFIXES,
    kind_of,
)
from nnapp.storage.named_arrays import ARRAY_SUFFIXES
from nnapp.ui.shell.data_preview import DataPreview
from nnapp.ui.shell.state import State
from nnapp.ui.widgets.dialogs import ask_to_open, ask_to_save

if TYPE_CHECKING:
    from PIL import Image

_KINDS = {
    "Pictures": PICTURE_SUFFIXES,
    "Networks": NETWORK_SUFFIXES,
    "Data sets": (*TABLE_SUFFIXES, *DRAWINGS_SUFFIXES, *ARRAY_SUFFIXES, "-ubyte", ".gz", ".zip"),
    "Lessons": (".toml",),
}
_NETWORK_FORMATS = ["Digit Lab (*.npz)", "Nielsen's network2 (*.json)", "MATLAB or Octave (*.mat)",
                    "ONNX (*.onnx)"]  # fmt: skip


class Files(QObject):
    train_wanted = Signal(object)
    lesson_wanted = Signal(object)

    def __init__(self, window: QWidget, state: State, wants_points: Callable[[], bool]) -> None:
        super().__init__(window)
        self._wants_points = wants_points
        self._window, self._state = window, state
        self._opening = state.workers.job(Topic.OPENING)

    def ask_for_file(self) -> None:
        kinds = [f"{name} (*{' *'.join(suffixes)})" for name, suffixes in _KINDS.items()]
        ask_to_open(self._window, "Open", ["Any file (*)", *kinds], self.open)

    def ask_for_picture(self) -> None:
        kinds = [f"Pictures (*{' *'.join(PICTURE_SUFFIXES)})", "Any file (*)"]
        ask_to_open(self._window, "Open a picture", kinds, self.open)

    def ask_for_folder(self) -> None:
        ask_to_open(self._window, "Open a folder of data or weights", None, self.open)

    def ask_to_save(self, choice: Choice, as_code: bool = False) -> None:
        """What is saved is `choice`, whatever has come into use by the time a file is named."""
        name = re.sub(r"[^\w+-]+", "-", choice.name).strip("-")[:80] or "network"
        save = partial(self._state.network.save, choice)
        name, kinds = (
            (name.replace("-", "_"), ["Python (*.py)"]) if as_code else (name, _NETWORK_FORMATS)
        )
        ask_to_save(self._window, f"Save “{choice.name}”", name, kinds, save)

    def open(self, path: Path, page: int = 0) -> None:
        if path.suffix.lower() == ".toml":
            self.lesson_wanted.emit(path.resolve())
        elif self._wants_points() and path.suffix.lower() in TABLE_SUFFIXES:
            self._state.playgrounds.open_points(path)
        else:
            self._open_by_kind(path, page)

    def _open_by_kind(self, path: Path, page: int) -> None:
        def work(handle: JobHandle) -> Picture | tuple[str, Path]:
            if (kind := kind_of(path)) != "picture":
                return kind, path
            from nnapp.storage.pictures import open_picture, page_numbers

            numbers = page_numbers(path)
            shown = min(page, len(numbers) - 1)
            picture = Picture.read(open_picture(path, numbers[shown]), path, handle.report)
            return replace(picture, page=shown, pages=len(numbers))

        self._start(f"Opening {path.name}…", work)

    def take(self, offer: QMimeData | None) -> None:
        """Whatever was dropped or pasted."""
        offer, messages = offer or QMimeData(), self._state.messages
        files = [Path(url.toLocalFile()) for url in offer.urls() if url.isLocalFile()]
        if len(files) > 1:
            messages.problem(
                Topic.OPENING, f"That is {len(files):,} files. Open one, or their folder."
            )
        elif files:
            self.open(files[0])
        elif offer.hasImage() and not (image := QImage(offer.imageData())).isNull():
            self._start(
                "Reading the picture…",
                lambda handle: Picture.read(_to_pillow(image), Path("The picture"), handle.report),
            )
        else:
            messages.problem(Topic.OPENING, "There is no picture or file to take. Copy one first.")

    def _start(self, news: str, work: Callable[[JobHandle], Picture | tuple[str, Path]]) -> None:
        notice = self._state.messages.notice
        notice(news)
        self._state.messages.withdraw(Topic.OPENING)
        self._opening.start(work, self._opened, ended=lambda: notice(""))

    def _opened(self, result: Picture | tuple[str, Path]) -> None:
        if isinstance(result, Picture):
            self._state.input.show(result)
            self._state.draw_wanted.emit()
        elif result[0] == "network":
            path = result[1].resolve()
            self._state.network.open(str(path), then=partial(self._state.runs.adopt, path))
        else:
            preview = DataPreview(self._window, self._state, result[1])
            preview.train_wanted.connect(self.train_wanted)
            preview.show()


def _to_pillow(image: QImage) -> "Image.Image":
    from PIL import Image

    from nnapp.storage.pictures import check_size, prepared

    size = (image.width(), image.height())
    check_size(*size)
    mode = "RGBA" if image.hasAlphaChannel() else "RGBX"
    pixels = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return prepared(Image.frombytes(mode, size, bytes(pixels.constBits())))

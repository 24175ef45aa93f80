"""The design tokens: every colour and size of type that the window uses."""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QImage

from nnapp.network.arrays import Floats

# Light, then dark. Text colours reach 4.5:1 on the ground, cards, wells and tints.
COLOURS = {
    "ground": ("#F2F5F3", "#0E1412"),
    "card": ("#FFFFFF", "#18211E"),
    "well": ("#EEF2F0", "#232E2A"),
    "hairline": ("#DCE3DF", "#313E39"),  # never text
    "outline": ("#84918B", "#71807A"),  # never text
    "text": ("#15211D", "#EDF3F0"),
    "muted": ("#56645E", "#A3B2AB"),
    "accent": ("#08755A", "#4FDDAE"),
    "on_accent": ("#FFFFFF", "#06231A"),
    "tint": ("#DFF3EB", "#173B30"),
    "wrong": ("#BC1F55", "#FF8AAE"),
    "wrong_tint": ("#FDE9EF", "#42202C"),
    "positive": ("#1D68C8", "#74AEFF"),
    "negative": ("#EE8422", "#FFA555"),  # never text
    # Groups on the map, which are always labelled too.
    "group_0": ("#7443B8", "#C9A7F5"),
    "group_1": ("#6E6500", "#DDD68E"),
    "group_2": ("#B0307E", "#F0A6D0"),
    "group_3": ("#46544E", "#B9C4BF"),
}
# Size in pixels, and weight.
TYPE = {
    "caption": (14, 400),
    "body": (15, 400),
    "control": (15, 500),
    "strong": (15, 600),
    "lesson": (16, 400),
    "navigation": (16, 500),
    "title": (17, 600),
    "question": (22, 700),
    "score": (32, 700),
    "accuracy": (56, 700),
}
FAMILY = "Inter"  # if it is installed, and otherwise the system's own
DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)


@dataclass
class Look:
    dark: bool = False
    scale: float = 1.0


look = Look()  # changed only by style.apply


def colour(token: str) -> QColor:
    return QColor(_parsed(COLOURS[token][look.dark]))


paper, well, faint, outline, ink, muted, accent, tint = (
    partial(colour, token)
    for token in ("card", "well", "hairline", "outline", "text", "muted", "accent", "tint")
)


def px(size: float) -> int:
    """A length that grows with the text."""
    return round(size * look.scale)


def font(role: str = "body") -> QFont:
    size, weight = TYPE[role]
    return QFont(_font(px(size), weight))


def signed(value: float) -> QColor:
    """Blue for positive and orange for negative: a pair that colour-blind eyes tell apart."""
    return colour("positive" if value >= 0 else "negative")


def mix(start: QColor, end: QColor, share: float) -> QColor:
    pairs = ((start.red(), end.red()), (start.green(), end.green()), (start.blue(), end.blue()))
    red, green, blue = (round(a + (b - a) * share) for a, b in pairs)
    return QColor(red, green, blue)


def ink_image(levels: Floats, token: str = "text") -> QImage:
    """0 is clear and 1 is ink."""
    pixels, own = np.empty((*levels.shape, 4), np.uint8), colour(token)
    pixels[..., :3] = own.red(), own.green(), own.blue()
    pixels[..., 3] = levels.clip(0, 1) * 255 + 0.5
    return _image(pixels)


def signed_image(values: Floats, full: float | None = None, zero: QColor | None = None) -> QImage:
    """Values of size `full` get the full colour. By default those are the very largest. NaN is clear."""
    known = np.nan_to_num(values)
    full = full or float(np.abs(known).max()) * 0.8 or 1.0
    shades = _shades(*(c.rgb() for c in (signed(-1), zero or paper(), signed(1))))
    pixels = shades[((known / full).clip(-1, 1) * 127 + 127.5).astype(np.uint8)]
    pixels[np.isnan(values)] = 0
    return _image(pixels)


@cache
def _shades(*stops: int) -> np.typing.NDArray[np.uint8]:
    channels = np.array([QColor(stop).getRgb() for stop in stops]).T
    return np.column_stack([np.interp(range(255), (0, 127, 254), c) for c in channels]).astype(
        np.uint8
    )


def _image(pixels: np.typing.NDArray[np.uint8]) -> QImage:
    height, width, _ = pixels.shape
    return QImage(pixels.tobytes(), width, height, 4 * width, QImage.Format.Format_RGBA8888).copy()


@cache
def _parsed(name: str) -> QColor:
    return QColor(name)


@cache
def _font(size: int, weight: int) -> QFont:
    made = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    if QFontDatabase.hasFamily(FAMILY):
        made.setFamily(FAMILY)
    made.setPixelSize(size)
    made.setWeight(QFont.Weight(weight))
    return made

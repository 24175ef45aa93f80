"""The app's own icons, as lines on a grid of 24."""

from functools import cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from nnapp.ui.widgets import theme

_SOLID = {"play", "pause", "step", "stop", "more"}
_PATHS = {
    "play": "M8 5v14l11.5-7z",
    "pause": "M7 5.5h2.5v13H7zM14.5 5.5H17v13h-2.5z",
    "step": "M6 6.5v11l8.5-5.5zM18 6v12",
    "stop": "M7 7h10v10H7z",
    "more": "M4.5 11.5h1v1h-1zM11.5 11.5h1v1h-1zM18.5 11.5h1v1h-1z",
    "plus": "M12 5.5v13M5.5 12h13",
    "minus": "M5.5 12h13",
    "close": "M6.5 6.5l11 11M17.5 6.5l-11 11",
    "tick": "M5 12.5l5 5 9-10.5",
    "next": "M9.5 6l6 6-6 6",
    "arrow": "M4 12h16M14.5 6.5L20 12l-5.5 5.5",
    "bin": "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
    "undo": "M9 5L4.5 9.5 9 14M4.5 9.5H14a5 5 0 0 1 0 10h-3",
    "redo": "M15 5l4.5 4.5L15 14M19.5 9.5H10a5 5 0 0 0 0 10h3",
    "eraser": "M14 4.5l6 6-9 9H7l-3.5-4zM8.5 10l6 6M11 19.5h9",
    "picture": "M4 5h16v14H4zM4 16.5l5-5 4.5 4.5 2.5-2.5 4 4M15.5 9h.1",
    "dice": "M4.5 4.5h15v15h-15zM8.5 8.5h.1M12 12h.1M15.5 15.5h.1",
    "copy": "M9 9h11v11H9zM15 5.5V4H4v11h1.5",
    "pen": "M4.5 19.5l1-4.5L16 4.5 19.5 8 9 18.5zM13.5 7l3.5 3.5",
    "sliders": "M4 8h9M18 8h2M4 16h2M11 16h9M15.5 5v6M8.5 13v6",
    "export": "M12 15V4M8 7.5L12 4l4 3.5M5 13v7h14v-7",
    "reset": "M5 5v5h5M5.5 10A7.2 7.2 0 1 1 5.2 14",
    "book": "M12 7v13M12 7C10 5 7 5 3 5v13c4 0 7 0 9 2 2-2 5-2 9-2V5c-4 0-7 0-9 2",
    "table": "M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14",
    "back": "M14.5 6l-6 6 6 6",
    "panels": "M4 5h16v14H4zM14.5 5v14",
}


def icon(name: str, token: str = "text") -> QIcon:
    made = QIcon(_pixmap(name, theme.colour(token).name(), 96))
    made.addPixmap(_pixmap(name, theme.outline().name(), 96), QIcon.Mode.Disabled)
    return made


def paint_icon(painter: QPainter, name: str, area: QRectF, token: str) -> None:
    side = round(area.width() * painter.device().devicePixelRatioF())
    painter.drawPixmap(area.toRect(), _pixmap(name, theme.colour(token).name(), side))


@cache
def _pixmap(name: str, colour: str, side: int) -> QPixmap:
    drawing = (
        f'<svg viewBox="0 0 24 24"><path d="{_PATHS[name]}" stroke="{colour}" stroke-width="2.2" '
        f'fill="{colour if name in _SOLID else "none"}" stroke-linecap="round" '
        'stroke-linejoin="round"/></svg>'
    )
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.encode()).render(painter)
    return pixmap

"""Dressing the whole application from the tokens: its palette, its font and its one style sheet."""

import re
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication

from nnapp.storage.resources import resource
from nnapp.ui.widgets import theme

Role = QPalette.ColorRole
_ROLES = {
    "ground": (Role.Window,),
    "card": (Role.Base, Role.ToolTipBase),
    "well": (Role.Button, Role.AlternateBase),
    "text": (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText),
    "muted": (Role.PlaceholderText,),
    "accent": (Role.Highlight, Role.Accent, Role.Link),
    "on_accent": (Role.HighlightedText,),
}
_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}


def apply(appearance: str, scale: float) -> None:
    """`appearance` is "light", "dark" or "system"."""
    application, hints = QApplication.instance(), QApplication.styleHints()
    assert isinstance(application, QApplication)
    hints.setColorScheme(_SCHEMES.get(appearance, Qt.ColorScheme.Unknown))  # for title bars
    dark = _SCHEMES.get(appearance, hints.colorScheme()) == Qt.ColorScheme.Dark
    if application.styleSheet() and theme.look == theme.Look(dark, scale):
        return
    theme.look.dark, theme.look.scale = dark, scale
    palette = QPalette(theme.well(), theme.colour("ground"))
    for token, roles in _ROLES.items():
        for role in roles:
            palette.setColor(role, theme.colour(token))
    if application.styleSheet():
        application.setStyleSheet("")  # far quicker than going from one sheet straight to another
    else:
        application.setStyle("Fusion")
    application.setPalette(palette)
    application.setFont(theme.font())
    application.setStyleSheet(_sheet())


def _sheet() -> str:
    names = {token: theme.colour(token).name() for token in theme.COLOURS}
    names |= {arrow: resource(f"{arrow}.svg").as_posix() for arrow in ("up", "down")}
    names["accent_hover"] = theme.mix(theme.accent(), theme.ink(), 0.2).name()
    rules = re.sub(r"/\*.*?\*/", "", resource("style.qss").read_text("utf-8")) + "".join(
        f'QLabel[role="{role}"] {{ font-size: {size}pt; font-weight: {weight}; }}\n'
        for role, (size, weight) in theme.TYPE.items()
    )
    return Template(re.sub(r"(\d+)pt", lambda m: f"{theme.px(int(m[1]))}px", rules)).substitute(
        names
    )

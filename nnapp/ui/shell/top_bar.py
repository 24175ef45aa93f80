"""The tabs, between the app's name and the choice of network."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QTabWidget, QWidget

from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import heading
from nnapp.ui.widgets.layout import PADDING, row


class Tabs(QTabWidget):
    def __init__(self, logo: QIcon, *controls: QWidget) -> None:
        super().__init__()
        self.setObjectName("tabs")
        self.setUsesScrollButtons(False)
        self.tabBar().setAccessibleName("Tabs")
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        picture, self.name = QLabel(), heading("Digit Lab")
        picture.setPixmap(logo.pixmap(30))
        self.setCornerWidget(_Corner(picture, self.name), Qt.Corner.TopLeftCorner)
        self.setCornerWidget(_Corner(*controls), Qt.Corner.TopRightCorner)

    def paintEvent(self, event: QPaintEvent) -> None:
        bar = QRect(0, 0, self.width(), self.tabBar().height())
        if event.rect().intersects(bar):
            with QPainter(self) as painter:
                painter.fillRect(bar, theme.paper())
                painter.fillRect(0, bar.bottom(), bar.width(), 1, theme.faint())


class _Corner(QWidget):
    """As high as the bar, or Qt would stand it on the bar's lower edge."""

    def __init__(self, *parts: QWidget) -> None:
        super().__init__()
        self.setLayout(row(*parts))
        self.setContentsMargins(PADDING, 0, PADDING, 0)

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), theme.px(50) + 6)

"""The tabs, between the app's name and the choice of network."""

from enum import IntEnum

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QStackedWidget, QTabWidget, QWidget

from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import heading
from nnapp.ui.widgets.layout import GAP, PADDING, row

DRAWER_WIDTH = 300


class Tab(IntEnum):
    DRAW, TRAIN, INSIDE, PLAYGROUND, MY_DRAWINGS = range(5)


class Tabs(QTabWidget):
    def __init__(self, logo: QIcon, *controls: QWidget) -> None:
        super().__init__()
        self.setObjectName("tabs")
        self.setUsesScrollButtons(False)
        self.tabBar().setAccessibleName("Tabs")
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        picture, self.name = QLabel(), heading("Digit Lab")
        picture.setPixmap(logo.pixmap(30))
        self.setCornerWidget(_Corner(PADDING, GAP, picture, self.name), Qt.Corner.TopLeftCorner)
        self.setCornerWidget(_Corner(0, PADDING, *controls), Qt.Corner.TopRightCorner)

        self._drawer: QWidget | None = None

    @property
    def drawer_width(self) -> int:
        return min(theme.px(DRAWER_WIDTH), self.width() * 3 // 10) if self._drawer else 0

    def set_drawer(self, drawer: QWidget | None) -> None:
        """It stands under the bar, and the pages make room for it."""
        if self._drawer:
            self._drawer.hide()
        self._drawer = drawer
        if drawer:
            drawer.setParent(self)
            drawer.show()
        self._place_drawer()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.cornerWidget().updateGeometry()
        super().resizeEvent(event)
        self._place_drawer()

    def _place_drawer(self) -> None:
        width, top = self.drawer_width, self.tabBar().height()
        if pages := self.findChild(QStackedWidget):
            pages.setContentsMargins(0, 0, width, 0)
        if self._drawer:
            self._drawer.setGeometry(self.width() - width, top, width, self.height() - top)

    def paintEvent(self, event: QPaintEvent) -> None:
        bar = QRect(0, 0, self.width(), self.tabBar().height())
        if event.rect().intersects(bar):
            with QPainter(self) as painter:
                painter.fillRect(bar, theme.paper())
                painter.fillRect(0, bar.bottom(), bar.width(), 1, theme.faint())


class _Corner(QWidget):
    """As high as the bar, or Qt would stand it on the bar's lower edge."""

    def __init__(self, left: int, right: int, *parts: QWidget) -> None:
        super().__init__()
        self.setLayout(row(*parts))
        self.setContentsMargins(left, 0, right, 0)

    def sizeHint(self) -> QSize:
        width, tabs = super().sizeHint().width(), self.parent()
        if (
            isinstance(tabs, Tabs) and self is tabs.cornerWidget()
        ):  # the controls give way to the tabs
            others = (tabs.tabBar(), tabs.cornerWidget(Qt.Corner.TopLeftCorner))
            width = min(width, tabs.width() - sum(other.sizeHint().width() for other in others))
        return QSize(max(width, 0), theme.px(50) + 6)

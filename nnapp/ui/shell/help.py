"""The manual and the other pages of the documentation, offline."""

import re

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QCursor,
    QImage,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QTextBrowser, QToolTip, QWidget

from nnapp.storage.resources import documentation
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button
from nnapp.ui.widgets.layout import GAP, PADDING, STRETCH, column, row

PICTURE_WIDTH = 760


class _Pages(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        ratio, image = (
            self.devicePixelRatioF(),
            QImage(str(documentation("images", QUrl(name).fileName()))),
        )
        image = image.scaledToWidth(
            round(theme.px(PICTURE_WIDTH) * ratio), Qt.TransformationMode.SmoothTransformation
        )
        image.setDevicePixelRatio(ratio)
        return image


class Help(QDialog):
    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.pages = _Pages(openLinks=False)
        self.pages.setAccessibleName("Documentation")
        self.pages.document().setDocumentMargin(PADDING)
        self.pages.anchorClicked.connect(self._follow)
        self.pages.sourceChanged.connect(self._tidy)
        back = Button("Back", "Go back to the page before.", self.pages.backward, icon="back")
        back.setEnabled(False)
        self.pages.backwardAvailable.connect(back.setEnabled)
        close = Button("Close", "Close this window.", self.reject)
        self.setLayout(column(self.pages, row(back, STRETCH, close), margin=GAP))
        self.resize(
            QSize(theme.px(PICTURE_WIDTH + 90), 2000).boundedTo(self.screen().availableSize() * 0.9)
        )
        self._follow(QUrl(page))

    def _follow(self, link: QUrl) -> None:
        """Only our own pages are opened. For any other link, its address is shown."""
        name = link.fileName() or self.pages.source().fileName()
        if link.scheme() in ("http", "https") or not documentation(name).is_file():
            QToolTip.showText(QCursor.pos(), link.toString(), self)
            return
        self.pages.setSource(
            QUrl.fromLocalFile(documentation(name)), QTextDocument.ResourceType.MarkdownResource
        )
        self.pages.scrollToAnchor(link.fragment())

    def _tidy(self) -> None:
        """Markdown leaves headings with no anchors and no room, and tables with no padding."""
        document = self.pages.document()
        self.setWindowTitle(document.firstBlock().text())
        block, editing = document.firstBlock(), QTextCursor(document)
        editing.beginEditBlock()
        while block.isValid():
            if (shape := block.blockFormat()).headingLevel():
                anchor, cursor = QTextCharFormat(), QTextCursor(block)
                anchor.setAnchor(True)
                anchor.setAnchorNames(
                    [re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")]
                )
                shape.setTopMargin(1.5 * PADDING)
                shape.setBottomMargin(GAP)
                cursor.setBlockFormat(shape)
                cursor.movePosition(
                    QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor
                )
                cursor.mergeCharFormat(anchor)
            elif not (QTextCursor(block).currentTable() or shape.nonBreakableLines()):
                shape.setTopMargin(GAP)
                shape.setBottomMargin(GAP)
                QTextCursor(block).setBlockFormat(shape)
            block = block.next()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setCellPadding(5)
                look.setBorderBrush(theme.faint())
                look.setBorderCollapse(False)
                look.setCellSpacing(0)
                look.setBorder(0.5)
                table.setFormat(look)
        editing.endEditBlock()

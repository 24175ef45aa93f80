"""The manual and the other pages of the documentation, offline."""

import re

from PySide6.QtCore import QSize, Qt, QTimer, QUrl
from PySide6.QtGui import (
    QCursor,
    QImage,
    QImageReader,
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
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Documentation")
        self._waiting: list[tuple[QUrl, QImageReader]] = []
        self._decoding = QTimer(self, singleShot=True, interval=5)
        self._decoding.timeout.connect(self._decode)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        # Decoding them all at once would hold the window, so each follows in a turn of its own.
        path, ratio = documentation("images", QUrl(name).fileName()), self.devicePixelRatioF()
        reader, width = QImageReader(str(path)), round(theme.px(PICTURE_WIDTH) * ratio)
        reader.setScaledSize(
            reader.size().scaled(width, 10 * width, Qt.AspectRatioMode.KeepAspectRatio)
        )
        self._waiting.append((QUrl(name), reader))
        self._decoding.start()
        blank = QImage(reader.scaledSize(), QImage.Format.Format_Mono)
        blank.setColorTable([0, 0])
        return self._offer(QUrl(name), blank)

    def _decode(self) -> None:
        name, reader = self._waiting.pop(0)
        self._offer(name, reader.read())
        self.viewport().update()
        if self._waiting:
            self._decoding.start()

    def _offer(self, name: QUrl, image: QImage) -> QImage:
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.document().addResource(QTextDocument.ResourceType.ImageResource.value, name, image)
        return image


class Help(QDialog):
    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.pages = _Pages()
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
                look.setTopMargin(GAP)
                look.setBottomMargin(GAP)
                look.setBorderBrush(theme.faint())
                look.setBorderCollapse(False)
                look.setCellSpacing(0)
                look.setBorder(0.5)
                table.setFormat(look)
        editing.endEditBlock()

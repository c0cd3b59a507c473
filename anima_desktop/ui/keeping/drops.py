"""Takes files that are dropped anywhere on a window."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QDropEvent, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from anima_desktop.ui.look.colours import colours, faded
from anima_desktop.ui.look.widgets import column, label, smooth

INSET = 18
_DRAGS = (QEvent.Type.DragEnter, QEvent.Type.DragMove, QEvent.Type.Drop)


class Drops(QWidget):
    """The veil that covers the window while files are held over it."""

    dropped = Signal(list)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        words = label("Drop to import", "title"), label("A companion, chats or a character card", "muted")
        for line in words:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, *words, None))
        self.hide()
        window.setAcceptDrops(True)
        window.winId()
        # The native window sees a drag before the text boxes do, which would take a file as its address.
        window.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.DragLeave:
            self.hide()
        if kind not in _DRAGS or not isinstance(event, QDropEvent):
            return False
        if not (paths := [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # after a move, a file manager deletes the original
        event.accept()
        self.setGeometry(self.window().rect())
        self.raise_()
        self.setVisible(kind != QEvent.Type.Drop)
        if kind == QEvent.Type.Drop:
            QTimer.singleShot(0, self, lambda: self.dropped.emit(paths))  # once the other program has its answer
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        with smooth(self) as painter:
            painter.fillRect(self.rect(), faded(colours().page, 0.94))
            painter.setPen(QPen(QColor(colours().accent), 2, Qt.PenStyle.DashLine))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(INSET, INSET, -INSET, -INSET), 14, 14)

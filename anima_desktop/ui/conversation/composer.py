"""Where the user writes."""

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from anima_desktop.ui.look.widgets import ENTER
from anima_engine.companion import LONGEST_MESSAGE

MOST_LINES = 6


class TextBox(QPlainTextEdit):
    """Enter ends the text, and Shift+Enter a line."""

    entered = Signal()

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in ENTER:
            super().keyPressEvent(event)
        elif self.textCursor().block().layout().preeditAreaText():
            QGuiApplication.inputMethod().commit()
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.entered.emit()


class Composer(TextBox):
    submitted = Signal(str)
    stopped = Signal()
    stepped_up = Signal()
    refused = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.entered.connect(self.submit)
        self.setObjectName("bare")
        self.setAccessibleName("Your message")
        self.setAccessibleDescription("Enter sends, and Shift+Enter starts a new line.")
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def submit(self) -> None:
        if text := self.toPlainText().strip():
            self.clear()
            self.submitted.emit(text)

    def give_back(self, text: str) -> None:
        self.setPlainText("\n".join(filter(None, (text, self.toPlainText()))))
        self.moveCursor(QTextCursor.MoveOperation.End)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.stopped.emit()
        elif event.key() == Qt.Key.Key_Up and self.document().isEmpty():
            self.stepped_up.emit()
        else:
            super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if (length := len(source.text())) > LONGEST_MESSAGE:
            self.refused.emit(f"That paste has {length:,} characters, and a message can have {LONGEST_MESSAGE:,}.")
        else:
            super().insertFromMimeData(source)

    def _fit(self) -> None:
        lines = int(self.document().size().height())
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOn if lines > MOST_LINES else policy.ScrollBarAlwaysOff)
        self.setFixedHeight(min(MOST_LINES, max(1, lines)) * (self.fontMetrics().lineSpacing() + 1) + 20)

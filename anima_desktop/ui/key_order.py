"""Keeps typing through Fcitx in order.

Over the IBus protocol, Fcitx hands back a key that it does not want before it commits the syllable which that key has
ended, so "안녕 " would come out as "안 녕". A key that comes while a syllable is open therefore waits for the commit.
"""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

LONGEST_WAIT_MS = 200


class KeyOrder(QObject):
    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        self._composing = False
        self._held: list[tuple[QObject, QKeyEvent]] = []
        self._patience = QTimer(self, singleShot=True, interval=LONGEST_WAIT_MS)
        self._patience.timeout.connect(self._release)
        app.focusObjectChanged.connect(self._watch)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QInputMethodEvent):
            self._composing = bool(event.preeditString())
            if self._held and event.commitString():
                watched.event(event)
                self._release()
                return True
        elif isinstance(event, QKeyEvent) and self._is_early(event):
            self._held.append((watched, QKeyEvent(event.type(), event.key(), event.modifiers(), event.text())))
            self._patience.start()
            return True
        return False

    def _is_early(self, key: QKeyEvent) -> bool:
        """A key that was held comes back as one that is not spontaneous."""
        return key.type() == QEvent.Type.KeyPress and key.spontaneous() and bool(self._composing or self._held)

    def _watch(self, focused: QObject | None) -> None:
        self._composing = False
        if focused:
            focused.installEventFilter(self)

    def _release(self) -> None:
        held, self._held = self._held, []
        for watched, key in held:
            if isValid(watched):
                QApplication.sendEvent(watched, key)

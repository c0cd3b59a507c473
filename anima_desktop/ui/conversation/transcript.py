"""A scrolling stretch of the conversation. It holds only the bubbles near the view, and asks for more at its ends."""

from collections.abc import Hashable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from anima_desktop.ui.conversation.bubble import Bubble, Shown

COLUMN = 800
MARGIN = 28
NEAR_END = 300


class Transcript(QScrollArea):
    bubble_made = Signal(object)
    neared_end = Signal(bool)
    """True for the later end."""
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The conversation")
        self.bubbles: dict[Hashable, Bubble] = {}
        self.canvas = QWidget()
        self.setWidget(self.canvas)
        for backdrop in (self.canvas, self.viewport()):
            backdrop.setAutoFillBackground(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.at_bottom = True
        """It stays there as the window is resized, until the user scrolls away."""
        self._placing = False
        self.verticalScrollBar().valueChanged.connect(self._scrolled)

    def fill(self, shown: Mapping[Hashable, Shown], *, to_bottom: bool) -> None:
        """What was in view stays where it was, unless it goes to the bottom."""
        old, top = self.bubbles, self.verticalScrollBar().value()
        anchor = next((b for key, b in old.items() if key in shown and b.geometry().bottom() >= top), None)
        self.bubbles = {}
        for key, content in shown.items():
            if bubble := old.pop(key, None):
                bubble.change(content)
            else:
                self.bubble_made.emit(bubble := Bubble(self.canvas, content))
            self.bubbles[key] = bubble
        for gone in old.values():
            gone.hide()
            gone.deleteLater()
        self._place(anchor, to_bottom=to_bottom)

    def reveal(self, bubble: Bubble) -> None:
        self.ensureVisible(0, bubble.geometry().center().y(), 0, self.viewport().height() // 2 - 40)

    def mark(self, key: Hashable) -> None:
        for other, bubble in self.bubbles.items():
            if bubble.marked != (other == key):
                bubble.marked = other == key
                bubble.update()
        if key in self.bubbles:
            self.reveal(self.bubbles[key])

    def resizeEvent(self, event: QResizeEvent) -> None:
        top, following, self._placing = self.verticalScrollBar().value(), self.at_bottom, True
        super().resizeEvent(event)
        self._place(next((b for b in self.bubbles.values() if b.geometry().bottom() >= top), None), to_bottom=following)

    def _place(self, anchor: Bubble | None, *, to_bottom: bool) -> None:
        bar = self.verticalScrollBar()
        offset = anchor.geometry().bottom() - bar.value() if anchor else 0
        width = min(COLUMN, self.width() - 2 * MARGIN)
        total = sum(bubble.fit(width) for bubble in self.bubbles.values())
        y = max(0, self.viewport().height() - total)
        self._placing = True
        self.canvas.resize(self.viewport().width(), y + total)
        bar.setRange(0, y + total - self.viewport().height())  # Qt would leave that until it is shown
        for bubble in self.bubbles.values():
            bubble.move((self.width() - width) // 2, y)
            bubble.show()
            y += bubble.height()
        if to_bottom or anchor:
            bar.setValue(anchor.geometry().bottom() - offset if anchor and not to_bottom else bar.maximum())
        self._placing = False
        self._note_place()

    def _note_place(self) -> None:
        self.at_bottom = self.verticalScrollBar().value() >= self.verticalScrollBar().maximum() - 4
        self.moved.emit()

    def _scrolled(self) -> None:
        if not self._placing:
            self._note_place()
            self.tell_if_near_an_end()

    def tell_if_near_an_end(self) -> None:
        bar = self.verticalScrollBar()
        if bar.value() < NEAR_END:
            self.neared_end.emit(False)
        if bar.value() > bar.maximum() - NEAR_END:
            self.neared_end.emit(True)

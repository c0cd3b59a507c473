"""Fields that leave the mouse wheel to the page, so that scrolling past one never changes a setting."""

from PySide6.QtCore import Qt, QTime
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QSpinBox, QTimeEdit

from anima_desktop.ui.settings.rows import FIELD_WIDTH

NUMBER_WIDTH = 116


class Choice(QComboBox):
    def __init__(self, options: dict[str, str], width: int = FIELD_WIDTH) -> None:
        """`options` has each value with the text that shows it."""
        super().__init__(maxVisibleItems=14)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedWidth(width)
        for value, text in options.items():
            self.addItem(text, value)

    def choose(self, value: str) -> None:
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Count(QSpinBox):
    def __init__(self, low: int, high: int, unit: str = "", step: int = 1) -> None:
        super().__init__(minimum=low, maximum=high, suffix=unit, singleStep=step)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedWidth(NUMBER_WIDTH)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class TimeOfDay(QTimeEdit):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setDisplayFormat("HH:mm")
        self.setKeyboardTracking(False)
        self.setWrapping(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFixedWidth(NUMBER_WIDTH)

    def value(self) -> int:
        """Minutes after midnight."""
        return 60 * self.time().hour() + self.time().minute()

    def setValue(self, minutes: int) -> None:
        self.setTime(QTime(*divmod(minutes, 60)))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

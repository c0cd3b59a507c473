"""Whether a widget can be seen. Wayland never reports a window as minimised: it only stops asking for its frames."""

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

CHANGES = (QEvent.Type.Show, QEvent.Type.Hide, QEvent.Type.Expose, QEvent.Type.WindowStateChange)


def is_seen(widget: QWidget) -> bool:
    window = widget.window()
    handle = window.windowHandle()
    return widget.isVisible() and not window.isMinimized() and handle is not None and handle.isExposed()


class WhileSeen(QObject):
    """Runs a timer for as long as a widget can be seen."""

    def __init__(self, widget: QWidget, timer: QTimer) -> None:
        super().__init__(widget)
        self._widget, self._timer = widget, timer
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (kind := event.type()) in CHANGES:
            if kind == QEvent.Type.Show and watched is self._widget:
                self._widget.window().windowHandle().installEventFilter(self)  # only it hears of exposure
            if kind == QEvent.Type.Hide or not is_seen(self._widget):
                self._timer.stop()
            elif not self._timer.isActive():
                self._timer.start()
        return False

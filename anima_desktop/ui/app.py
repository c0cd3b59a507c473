"""Starts the tray app."""

import gc
import locale
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from PySide6.QtCore import QSocketNotifier, Qt
from PySide6.QtWidgets import QApplication

from anima_desktop.system import heap, input_method
from anima_desktop.ui.desktop import Desktop
from anima_desktop.ui.keeping.faults import Faults
from anima_desktop.ui.key_order import KeyOrder
from anima_desktop.ui.look.colours import mood_colour
from anima_desktop.ui.presence.drawing import figure_icon

SWITCH_INTERVAL_S = 0.0005
"""Every call from Qt into Python waits this long for a busy engine to hand the interpreter over."""


def run(home: Path, hidden: bool = False) -> int:
    """Until the user quits. Raises AlreadyRunning or AnimaError."""
    with application() as app, closing(Desktop(app, home)) as desktop:
        gc.disable()  # a collection among the engine's imports holds every thread up for 40 ms, and finds little
        desktop.link.changed.connect(_collect_again, Qt.ConnectionType.SingleShotConnection)
        desktop.start(hidden=hidden)
        return app.exec()


def _collect_again() -> None:
    gc.freeze()
    gc.enable()


@contextmanager
def application() -> Iterator[QApplication]:
    """Qt's application, which Ctrl+C and a request to terminate end as Quit does."""
    heap.share()
    through_fcitx = input_method.choose()
    app = QApplication(["anima"])
    if through_fcitx:
        KeyOrder(app)
    locale.setlocale(locale.LC_TIME, "C")  # Qt has set the user's, which would put "Montag" into English sentences
    app.setApplicationName("Anima")
    app.setQuitOnLastWindowClosed(False)
    app.setDesktopFileName("anima-desktop")
    app.setWindowIcon(figure_icon(mood_colour(0.25)))
    sys.setswitchinterval(SWITCH_INTERVAL_S)
    faults = Faults(app)
    sys.excepthook = lambda kind, error, trace: faults.report(error)
    threading.excepthook = lambda fault: faults.report(fault.exc_value)
    # Python handles a signal only when it next runs, which a resting event loop never lets it do.
    listening, waking = socket.socketpair()
    with listening, waking:
        waking.setblocking(False)
        notifier = QSocketNotifier(listening.fileno(), QSocketNotifier.Type.Read)
        notifier.activated.connect(lambda: (listening.recv(1), app.exit()))
        signal.set_wakeup_fd(waking.fileno())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        try:
            yield app
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(-1)

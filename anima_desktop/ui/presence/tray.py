"""The tray icon, and the menu that it shares with the window."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QPixmapCache
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from anima_desktop.ui.link import Link
from anima_desktop.ui.look.colours import mood_colour
from anima_desktop.ui.presence.drawing import figure_icon

PAUSES = {"For an hour": "hour", "Until tomorrow": "tomorrow", "Until I resume": "indefinitely"}
EXPORTS = {"The whole companion…": ".anima", "A transcript to read…": ".md", "A SillyTavern chat…": ".jsonl"}
COLOUR_STEP = 0.05
"""The icon is drawn again only when the feeling has moved this far."""

Act = Callable[[], object]


class Menu(QMenu):
    export_chosen = Signal(str)
    """The ending of the file."""

    def __init__(self, link: Link, *, on_open: Act, on_settings: Act, on_demo: Act | None, on_quit: Act) -> None:
        super().__init__()
        self._link = link
        self.addAction("Open", lambda: on_open())
        self.pauses = self.addMenu("Pause its messages")
        for text, pause in PAUSES.items():
            self.pauses.addAction(text, partial(link.pause, pause))  # type: ignore[arg-type]
        self.resume = self.addAction("Resume its messages", lambda: link.pause(None))
        self.addAction("Settings", lambda: on_settings())
        if on_demo:
            self.addAction("Try the demo", lambda: on_demo())
        self.addSeparator()
        self.import_ = self.addAction("Import…")
        self.exports = self.addMenu("Export")
        for text, suffix in EXPORTS.items():
            self.exports.addAction(text, partial(self.export_chosen.emit, suffix))
        self.backups = self.addAction("Backups…")
        for action in (self.import_, self.exports.menuAction(), self.backups):
            action.setVisible(on_demo is not None)  # the demo's companion is a throwaway
        self.addSeparator()
        self.addAction("Quit", lambda: on_quit())
        link.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.resume.setVisible(self._link.paused)
        self.pauses.menuAction().setVisible(not self._link.paused)


class Tray(QSystemTrayIcon):
    def __init__(self, link: Link, menu: Menu, on_open: Act, parent: QObject) -> None:
        super().__init__(parent)
        self._link = link
        self._drawn: tuple[float, float, str, bool] | None = None
        self.setContextMenu(menu)
        if sys.platform != "darwin":  # there, any click opens the menu
            self.activated.connect(lambda reason: reason != self.ActivationReason.Context and on_open())
        link.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        link, status = self._link, self._link.status
        valence, arousal, emotion = (status.valence, status.arousal, status.emotion) if status else (0.2, 0.3, "quiet")
        look = _stepped(valence), _stepped(arousal), emotion, link.unread > 0
        if look != self._drawn:
            self._drawn = look
            QPixmapCache.clear()  # Qt would keep every earlier icon, up to ten thousand of them
            self.setIcon(figure_icon(mood_colour(*look[:2]), emotion, badge=link.unread > 0))
        # Some trays read a tooltip as markup and others as text, so no escaping suits them all.
        lines = [f"{link.name.replace('<', '‹')} {link.feeling()}"]
        if link.unread:
            lines.append("1 unread message" if link.unread == 1 else f"{link.unread} unread messages")
        if link.paused:
            lines.append("Its messages are paused")
        if (text := "\n".join(lines)) != self.toolTip():
            self.setToolTip(text)


def _stepped(value: float) -> float:
    return round(value / COLOUR_STEP) * COLOUR_STEP

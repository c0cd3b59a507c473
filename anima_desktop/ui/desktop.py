"""A companion on the desktop: its tray icon, its notifications and, once it is asked for, its window."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QProcess
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from anima_desktop.ui.link import Link
from anima_desktop.ui.look.theme import Theme
from anima_desktop.ui.presence.announcer import Announcer
from anima_desktop.ui.presence.tray import Menu, Tray

if TYPE_CHECKING:
    from anima_desktop.ui.window.window import Window
    from anima_engine.ports import Clock


class Desktop(QObject):
    def __init__(self, app: QApplication, home: Path, clock: Clock | None = None, *, demo: bool = False) -> None:
        """Raises AlreadyRunning or AnimaError. A `demo` ends when its window is closed."""
        super().__init__()
        self._demo, self._theme = demo, Theme(app, self)
        self._window: Window | None = None
        self._untold: list[Callable[[Window], None]] = []
        self._met = False
        self.link = link = Link(home, clock)
        self.menu = Menu(
            link,
            on_open=self.open,
            on_settings=lambda: self.open().go("Settings"),
            on_demo=None if demo else self._start_demo,
            on_quit=app.exit,
        )
        self.tray = Tray(link, self.menu, self.open, self)
        self.tray.show()
        self.announcer = Announcer(link, lambda: self._window is not None and self._window.watching_the_talk, self)
        self.announcer.opened.connect(lambda line: self.open().open_talk(line))
        self.announcer.refused.connect(lambda text: self.open().keep_draft(text))
        link.summoned.connect(self.open)
        link.changed.connect(self._follow)
        link.noticed.connect(lambda cause: self._tell(lambda window: window.banners.trouble(cause)))
        link.absence_doubted.connect(lambda: self.open().banners.ask_about_absence())
        self._theme.choose("system")

    @property
    def window(self) -> Window:
        if self._window is None:
            from anima_desktop.ui.window.window import Window

            self._window = Window(self.link, self.menu, self.announcer, demo=self._demo)
            while self._untold:
                self._untold.pop()(self._window)
        return self._window

    def start(self, *, hidden: bool = False) -> None:
        """With no tray to stay in, a hidden start leaves the window minimised."""
        if not hidden:
            self.open()
        elif not QSystemTrayIcon.isSystemTrayAvailable():
            self.window.showMinimized()

    def open(self) -> Window:
        self.window.come_forward()
        return self.window

    def close(self) -> None:
        self.tray.hide()
        if self._window:
            self._window.hide()
        self.announcer.close()
        self.link.close()
        for part in (self._window, self.menu, self):
            if part:
                part.deleteLater()

    def _tell(self, tell: Callable[[Window], None]) -> None:
        if self._window:
            tell(self._window)
        else:
            self._untold = [tell]

    def _follow(self) -> None:
        latest = self.link.latest
        if latest:
            self._theme.choose(latest.settings.theme)
        if not self._met and (latest is None or not latest.settings.first_run_done):
            self.open()  # to ask its first questions, or to say why it could not wake
        self._met = True

    def _start_demo(self) -> None:
        from anima_desktop.system.autostart import command

        started = command(self.link.runtime.home)
        program, *arguments = started[: started.index("--home")]
        if not QProcess.startDetached(program, [*arguments, "demo"])[0]:
            self.link.noticed.emit("The demo could not be started. Run `anima demo` in a terminal to see why.")

"""A companion on the desktop: its tray icon, its notifications and, once it is asked for, its window."""

from __future__ import annotations

import platform
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QProcess, Qt
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from anima_desktop.ui.keeping import backups, exporting, importing
from anima_desktop.ui.keeping.drops import Drops
from anima_desktop.ui.keeping.keeper import Keeper
from anima_desktop.ui.link import Link
from anima_desktop.ui.look.theme import Theme
from anima_desktop.ui.presence.announcer import Announcer
from anima_desktop.ui.presence.tray import Menu, Tray
from anima_engine.errors import AnimaError
from anima_engine.log import WAY_TO_MEND

if TYPE_CHECKING:
    from anima_desktop.ui.window.window import Window
    from anima_engine.ports import Clock

GEOMETRY_NAME = "window"


class Desktop(QObject):
    def __init__(self, app: QApplication, home: Path, clock: Clock | None = None, *, demo: bool = False) -> None:
        """Raises AlreadyRunning or AnimaError. A `demo` ends when its window is closed."""
        super().__init__()
        self.home, self._clock, self._demo, self._theme = home, clock, demo, Theme(app, self)
        self._window: Window | None = None
        self._retired = False
        self._connect()
        self.keeper = Keeper(self)
        self._theme.choose("system")
        self._was_active = False
        if platform.system() == "Darwin":
            app.applicationStateChanged.connect(self._reopen)

    @property
    def window(self) -> Window:
        if self._window is None:
            from anima_desktop.ui.window.window import Window

            self._window = Window(self.link, self.menu, self.announcer, demo=self._demo)
            with suppress(OSError):
                self._window.restoreGeometry((self.home / GEOMETRY_NAME).read_bytes())
            self._window.banners.mending_asked.connect(lambda: self._keep(backups.offer_mending))
            if not self._demo:
                Drops(self._window).dropped.connect(lambda paths: self._keep(importing.bring, paths))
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
        close = None if self._retired else self.retire()
        self.keeper.close()
        if close:
            close()
        self.deleteLater()

    def retire(self) -> Callable[[], None]:
        """Take the companion off the desktop. Returns what closes it, which waits, and which any thread may call."""
        self._retired = True
        link, announcer, window, self._window = self.link, self.announcer, self._window, None
        link.courier.close()
        self.tray.hide()
        if window:
            with suppress(OSError):
                (self.home / GEOMETRY_NAME).touch(0o600)
                (self.home / GEOMETRY_NAME).write_bytes(window.saveGeometry().data())
            window.hide()
        for part in (window, self.tray, self.menu, announcer):
            if part:
                part.deleteLater()

        def close() -> None:
            announcer.close()
            link.close()

        return close

    def wake(self) -> None:
        """After `retire`: put the companion that the home now has on the desktop."""
        self.link.deleteLater()
        try:
            self._connect()
        except AnimaError:  # another Anima has taken the home meanwhile, and there is nothing left for this one
            QApplication.exit(1)
            raise
        self._retired = False
        self.open()

    def _connect(self) -> None:
        self._untold: list[Callable[[Window], None]] = []
        self._met = False
        self.link = link = Link(self.home, self._clock)
        self.menu = menu = Menu(
            link,
            on_open=self.open,
            on_settings=lambda: self.open().go("Settings"),
            on_demo=None if self._demo else self._start_demo,
            on_quit=QApplication.exit,
        )
        menu.import_.triggered.connect(lambda: self._keep(importing.ask_for_files))
        menu.export_chosen.connect(lambda suffix: self._keep(exporting.ask_where, suffix))
        menu.backups.triggered.connect(lambda: self._keep(backups.show_backups))
        self.tray = Tray(link, menu, self.open, self)
        self.tray.show()
        self.announcer = Announcer(link, lambda: self._window is not None and self._window.watching_the_talk, self)
        self.announcer.opened.connect(lambda line: self.open().open_talk(line))
        self.announcer.refused.connect(lambda text: self.open().keep_draft(text))
        link.summoned.connect(self.open)
        link.changed.connect(self._follow)
        link.noticed.connect(self._trouble)
        link.lifeline.connect(lambda text: self.open().banners.lifeline.say(text))
        link.absence_doubted.connect(lambda: self.open().banners.ask_about_absence())

    def _reopen(self, state: Qt.ApplicationState) -> None:
        """Qt reports a click in the Dock or the Finder as becoming active. The first such report is the launch."""
        if state == Qt.ApplicationState.ApplicationActive:
            if self._was_active and not self._retired and not (self._window and self._window.isVisible()):
                self.open()
            self._was_active = True

    def _keep(self, begin: Callable[..., None], *arguments: object) -> None:
        """Begin a piece of upkeep, unless another is under way."""
        self.open()
        if not self.keeper.busy:
            begin(self.keeper, *arguments)

    def _trouble(self, cause: str) -> None:
        if cause.endswith(WAY_TO_MEND):
            self.open()  # no backup can be made until it is mended, so this does not wait for a visit
        self._tell(lambda window: window.banners.trouble(cause))

    def _tell(self, tell: Callable[[Window], None]) -> None:
        if self._window:
            tell(self._window)
        else:
            self._untold = [tell]

    def _follow(self) -> None:
        latest = self.link.latest
        if self.link.failure.endswith(WAY_TO_MEND):
            self._trouble(self.link.failure)
            if not self.keeper.shown:  # else it is saying why mending failed
                self._keep(backups.offer_mending)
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

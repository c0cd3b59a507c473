import shutil
import threading
from datetime import datetime, timedelta

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QDialog, QLabel

from anima_desktop.runtime import AdjustableClock
from anima_desktop.ui.demo import past
from anima_desktop.ui.desktop import Desktop

MONDAY_EVENING = datetime(2026, 3, 2, 18).astimezone()
WAIT_MS = 120_000
OFFSCREEN_LIMITS = ("This plugin does not support", "No such signal QPlatformNativeInterface::systemTrayWindowChanged")


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.qt_log_ignore(*OFFSCREEN_LIMITS))


class User:
    """Someone at the real window of a real companion."""

    def __init__(self, qtbot, home, at):
        self.qtbot, self.home, self.clock = qtbot, home, AdjustableClock(at)
        self.desktop = Desktop(QApplication.instance(), home, self.clock)
        self.link = self.desktop.link
        self.closed = False

    @property
    def window(self):
        return self.desktop.window

    @property
    def settings(self):
        return self.link.latest.settings

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=WAIT_MS)

    def settle(self):
        """Until all that was asked of the engine and of the reader has come back."""
        for ask in (self.link.command, self.link.read, self.link.read):
            done = []
            ask(lambda _: None, done.append)
            self.wait(lambda done=done: done)

    def click(self, widget):
        assert widget.isVisible()
        assert widget.isEnabled()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def go(self, name):
        self.click(self.window.sidebar.buttons[name])
        self.settle()
        return self.window.current

    def send(self, text):
        composer = self.window.conversation.composer
        composer.insertPlainText(text)
        self.qtbot.keyClick(composer, Qt.Key.Key_Return)

    def say(self, *texts):
        for text in texts:
            self.send(text)
            self.wait(lambda: not self.link.unheard and not self.link.drafts)
            self.settle()

    def leave(self):
        """Put the window away, and work in another."""
        self.window.hide()
        self.elsewhere = QLabel("Another program")
        self.qtbot.addWidget(self.elsewhere)
        self.elsewhere.show()
        self.wait(self.elsewhere.isActiveWindow)

    def skip(self, **delta):
        self.clock.hold(self.clock() + timedelta(**delta))
        self.clock.release()
        self.link.runtime.wake()
        self.settle()

    def until_it_writes(self):
        with self.qtbot.waitSignal(self.link.reached_out, timeout=WAIT_MS) as written:
            self.clock.speed = 200_000
        self.clock.speed = 1
        self.settle()
        return written.args[0]

    def bubbles(self):
        return list(self.window.conversation.transcript.bubbles.values())

    def lines(self):
        return [bubble.text.toPlainText() for bubble in self.bubbles()]

    def act_on(self, bubble, glyph):
        bubble.pointed_at.emit()
        self.click(self.window.conversation.actions_.buttons[glyph])
        self.settle()

    def dialog(self):
        (shown,) = [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]
        return shown

    def reads(self, widget=None):
        return "\n".join(label.text() for label in (widget or self.window).findChildren(QLabel) if label.isVisible())

    def quit(self):
        if not self.closed:
            self.closed = True
            self.desktop.close()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def launch(qtbot, tmp_path, offline_models):
    users = []

    def launch(home=tmp_path / "Абв 田中", at=MONDAY_EVENING, *, hidden=False, welcomed=True):
        users.append(user := User(qtbot, home, at))
        if welcomed:
            user.link.configure(first_run_done=True, voice="plain")
        user.desktop.start(hidden=hidden)
        user.wait(lambda: user.link.awake or user.link.failure)
        if welcomed and not user.link.failure:
            user.settle()
        return user

    yield launch
    for user in users:
        user.quit()


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture(scope="session")
def lived(tmp_path_factory, embedder_folder):
    """The demo's three months."""
    home = tmp_path_factory.mktemp("lived")
    script = past.script(3, datetime(2026, 6, 5, 12).astimezone())
    return home, past.live(home, script, lambda share: None, threading.Event())


@pytest.fixture
def old_friend(launch, lived, tmp_path):
    home, at = lived
    return launch(shutil.copytree(home, tmp_path / "copy"), at)

"""Asks, with the notice in view, before anything goes to a remote voice that the user has not agreed to."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from anima_desktop.ui.link import Link
from anima_desktop.ui.look.widgets import Button, column, label, row, speak_aloud
from anima_desktop.ui.settings.voice_names import voice_title
from anima_desktop.ui.window.banners import MARGINS


class Consent(QWidget):
    def __init__(self, link: Link, open_settings: Callable[[], None]) -> None:
        super().__init__()
        self._link, self._asked = link, ""
        self.question, self.notice = label(role="strong"), label()
        self.agree = Button("Agree and use", lambda: link.use_voice(self._asked), "primary")
        self.other, self.later = Button("Choose another voice", open_settings), Button("Not now", self.hide)
        self.other.clicked.connect(self.hide)
        answers = row(None, self.later, self.other, self.agree)
        banner = QFrame()
        banner.setObjectName("banner")
        banner.setLayout(column(self.question, self.notice, answers, margins=(14, 12, 14, 12)))
        self.setLayout(column(banner, margins=MARGINS))
        self.hide()
        for changed in (link.voice_changed, link.changed):
            changed.connect(self.follow)

    def showEvent(self, event: QShowEvent) -> None:
        speak_aloud(self.window(), self.question.text())

    def follow(self) -> None:
        """It asks once for each window. The first run shows the notice itself."""
        voice, latest = self._link.voice, self._link.latest
        name = voice.name if voice and voice.state == "unagreed" and latest and latest.settings.first_run_done else ""
        if name == self._asked:
            return
        self._asked = name
        if name:
            from anima_models.voice.remote.endpoint import Endpoint

            self.question.setText(f"Your voice, {voice_title(name)}, would now be sent more than when you chose it")
            self.notice.setText(f"{Endpoint.named(name).notice} Until you agree, the plain voice speaks.")
        self.setVisible(bool(name))

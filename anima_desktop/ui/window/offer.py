"""Offers a stronger voice, until the user declines it or has it. After a failed download it is there again."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from anima_desktop.runtime import upgrade
from anima_desktop.ui.link import Link
from anima_desktop.ui.look.widgets import Button, column, label, row, speak_aloud
from anima_desktop.ui.window.banners import MARGINS


class VoiceOffer(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self.question, self.about = label("A better voice is available", "strong"), label()
        self.accept = Button("", self._accept, "primary")
        self.decline = Button("No, keep this voice", lambda: link.command(upgrade.decline))
        banner = QFrame()
        banner.setObjectName("banner")
        answers = row(None, self.decline, self.accept)
        banner.setLayout(column(self.question, self.about, answers, margins=(14, 12, 14, 12)))
        self.setLayout(column(banner, margins=MARGINS))
        self.hide()
        for changed in (link.voice_changed, link.changed):
            changed.connect(self.follow)

    def showEvent(self, event: QShowEvent) -> None:
        speak_aloud(self.window(), self.question.text())

    def follow(self) -> None:
        offer, latest, voice = self._link.offer, self._link.latest, self._link.voice
        if not (offer and latest and voice):
            return
        self.about.setText(offer.text)
        self.accept.show_as("Download and use" if offer.download_mb else "Use it")
        stands = latest.settings.answered_offer != offer.voice and voice.name == offer.instead_of
        self.setVisible(stands and latest.settings.first_run_done and not voice.is_downloading)

    def _accept(self) -> None:
        assert self._link.offer
        self._link.use_voice(self._link.offer.voice, download=True)

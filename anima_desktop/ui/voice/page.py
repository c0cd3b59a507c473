"""The Voice page."""

from PySide6.QtWidgets import QStackedWidget

from anima_desktop.ui.link import Link
from anima_desktop.ui.look.widgets import PAGE_MARGINS, Segments, card, column, label, row
from anima_desktop.ui.page import Page
from anima_desktop.ui.voice.examples import Examples
from anima_desktop.ui.voice.overview import Overview, overview
from anima_desktop.ui.voice.training import AT_NIGHT, Training
from anima_desktop.ui.voice.versions import Versions


class VoicePage(Page):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.training, self.examples, self.versions = Training(link), Examples(link), Versions(link)
        self.tabs, self._stack = Segments(["What it learns from", "Versions"]), QStackedWidget()
        self._versions_seen = 0
        for view in (self.examples, self.versions):
            self._stack.addWidget(view)
        head = row(label("Voice", "title", wrap=False), None, label(AT_NIGHT, "small", wrap=False), self.training.night)
        below = card(row(self.tabs, None, margins=(10, 0, 0, 0)), self._stack, margins=(10, 14, 6, 14))
        layout = column(head, card(self.training), below, gap=12, margins=PAGE_MARGINS)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.tabs.select(0)
        self.tabs.chosen.connect(self._stack.setCurrentIndex)
        for changed in (link.voice_changed, link.training_changed, self.training.changed):
            changed.connect(self.refresh_soon)

    def refresh(self) -> None:
        voice = self.link.runtime.voices.chosen
        self.link.read(lambda history: overview(history, voice), self._fill)

    def _fill(self, seen: Overview) -> None:
        self.training.fill(seen)
        self.examples.fill(seen.ahead.stock)
        self.versions.fill(seen)
        if len(seen.ledger.adapters) > self._versions_seen:
            self.tabs.select(1)
            self._stack.setCurrentWidget(self.versions)
        self._versions_seen = len(seen.ledger.adapters)

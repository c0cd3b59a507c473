"""Notices above the page. None of them blocks, and each can be dismissed."""

from collections.abc import Callable
from datetime import timedelta

from PySide6.QtCore import QEvent, Signal
from PySide6.QtWidgets import QFrame, QWidget

from anima_desktop.ui.keeping.sheets import sentence
from anima_desktop.ui.link import Link
from anima_desktop.ui.look import dates
from anima_desktop.ui.look.widgets import Button, column, label, row, speak_aloud
from anima_engine.log import WAY_TO_MEND

MARGINS = (28, 12, 28, 0)


class Banner(QFrame):
    toggled = Signal()

    def __init__(self, action: str = "", act: Callable[[], object] | None = None) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.text = label()
        self.action = Button(action, act, "link")
        self.action.clicked.connect(self.hide)
        layout = row(self.text, self.action, Button("Dismiss", self.hide, "icon", "close"), margins=(14, 5, 6, 5))
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.action.setVisible(bool(action))
        self.hide()

    def say(self, text: str) -> None:
        self.text.setText(text)
        self.show()
        speak_aloud(self.window(), text)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self.toggled.emit()
        return super().event(event)


class Banners(QWidget):
    mending_asked = Signal()

    def __init__(self, link: Link, open_talk: Callable[[], None]) -> None:
        super().__init__()
        self._link = link
        self.lifeline, self.problem, self.trial = Banner(), Banner(), Banner()
        self.damage = Banner("Mend it…", self.mending_asked.emit)
        self.absence = Banner("The date is right", lambda: link.courier.deliver(link.runtime.confirm_absence()))
        self.message = Banner("Read it", open_talk)
        banners = self.lifeline, self.damage, self.problem, self.absence, self.trial, self.message
        self._column = column(*banners, gap=6, margins=MARGINS)
        self.setLayout(self._column)
        for banner in banners:
            banner.toggled.connect(self._fit)
        link.changed.connect(self._follow)
        self.hide()

    def add(self, banner: QFrame) -> None:
        self._column.insertWidget(0, banner)
        banner.show()
        self._fit()

    def trouble(self, cause: str) -> None:
        if cause.endswith(WAY_TO_MEND):
            self.damage.say("The file in which it keeps its life is damaged.")
        else:
            self.problem.say(sentence(cause))

    def ask_about_absence(self) -> None:
        link = self._link
        since = f" since {dates.day(link.status.at)}" if link.status else ""
        self.absence.say(
            f"This computer says that today is {dates.day(link.now())}, over a year{since}. If that is right, "
            f"{link.name} will live through the time between. If not, correct the clock."
        )

    def _fit(self) -> None:
        self.setVisible(any(not banner.isHidden() for banner in self.children() if isinstance(banner, QFrame)))

    def _follow(self) -> None:
        if not self._link.unread:
            self.message.hide()
        if (status := self._link.status) and abs(self._link.now() - status.at) < timedelta(days=1):
            self.absence.hide()  # the clock was corrected

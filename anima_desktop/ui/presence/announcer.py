"""Tells the user of a message by desktop notification, and takes the click, the inline reply or the snooze."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from anima_desktop.ui.link import Link
from anima_desktop.ui.look.icons import FOLDER

if TYPE_CHECKING:
    from anima_desktop.system.notifications import Notifier
    from anima_engine.companion import Reply

SNOOZE_S = 3600


class Announcer(QObject):
    opened = Signal(object)
    """The line to open the conversation at, or None."""
    refused = Signal(str)
    """An inline reply that could not be heard."""

    def __init__(self, link: Link, is_watched: Callable[[], bool], parent: QObject) -> None:
        super().__init__(parent)
        self._link, self._is_watched = link, is_watched
        self._notifier: Notifier | None = None
        self._snoozed: tuple[float, Reply] | None = None
        self._unread = 0
        link.reached_out.connect(self.announce)
        link.forgot.connect(self._take_back)
        link.changed.connect(self._follow)

    def announce(self, reply: Reply) -> None:
        link, post = self._link, self._link.courier.post
        if link.latest and not self._is_watched():
            shown = self._started().show(
                link.name,
                reply.reply,
                show_text=link.latest.settings.notification_text,
                on_click=lambda: post(lambda: self.opened.emit(reply.id)),
                on_reply=lambda text: post(lambda: self.answer(text)),
                on_snooze=lambda: post(lambda: self.snooze(reply)),
            )
            link.courier.deliver(shown, fail=lambda cause: link.noticed.emit(f"A notification was not shown: {cause}"))

    def answer(self, text: str) -> None:
        if text.strip():
            self._link.send(text, self.refused.emit, self._answered)

    def snooze(self, reply: Reply) -> None:
        """If it is still unread in an hour it is shown again, though never in quiet hours or a pause."""
        self._snoozed = self._link.now().timestamp() + SNOOZE_S, reply

    def test(self, report: Callable[[str], object]) -> None:
        shown = self._started().show_test(
            self._link.name, lambda: self._link.courier.post(lambda: self.opened.emit(None))
        )
        self._link.courier.deliver(shown, lambda _: report("Sent. If you saw nothing, check do-not-disturb."), report)

    def close(self) -> None:
        if self._notifier:
            self._notifier.close(take_back=True)

    def _started(self) -> Notifier:
        from anima_desktop.system.notifications import Notifier

        self._notifier = self._notifier or Notifier(FOLDER / "anima.png")
        return self._notifier

    def _answered(self, reply: Reply | None) -> None:
        if reply and reply.private:
            self.opened.emit(reply.id)  # such words are never a notification's text, and must not wait unseen
        elif reply:
            self.announce(reply)

    def _take_back(self) -> None:
        self._snoozed = None
        if self._notifier:
            self._notifier.clear()

    def _follow(self) -> None:
        link = self._link
        if self._unread and not link.unread:
            self._take_back()
        self._unread = link.unread
        if self._snoozed and link.latest and (now := link.now()).timestamp() >= self._snoozed[0]:
            from anima_engine.log.event import offset_of
            from anima_engine.outreach import limits

            moment = limits.Moment(0, int(now.timestamp()), offset_of(now))
            if not limits.wait_s(link.latest.settings, moment, sent=(), unanswered=0, awake_s=math.inf):
                reply, self._snoozed = self._snoozed[1], None
                self.announce(reply)

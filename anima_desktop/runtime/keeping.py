"""The daily backup, and the operations that forget and that adopt a character card."""

from __future__ import annotations

import logging
import time
from concurrent.futures import Future
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from anima_desktop.runtime import notices
from anima_desktop.runtime.engine import Worker, cause_of
from anima_desktop.system import heap
from anima_engine.keeping import shelf

if TYPE_CHECKING:
    from anima_desktop.runtime.channel import Tell
    from anima_desktop.runtime.session import Session
    from anima_engine.companion import Companion
    from anima_engine.keeping.cards import Card
    from anima_engine.keeping.forgetting import Plan
    from anima_engine.keeping.persona import Adopted

QUIET_S = 45.0
"""A backup competes with a reply for the processor, so it waits for a lull this long."""
RETRY_AFTER_S = 3600.0

log = logging.getLogger(__name__)


def back_up_if_due(home: Path, now: datetime | None = None) -> str:
    """Returns what went wrong, if anything did."""
    now = now or datetime.now().astimezone()
    try:
        if shelf.is_due(home, now):
            from anima_engine.keeping import backups

            backups.back_up_if_due(home, now)
            heap.trim()
    except Exception as error:
        log.warning("The daily backup failed", exc_info=True)
        return f"the daily backup failed: {cause_of(error)}"
    return ""


class DailyBackup:
    """Backs up on a thread and a connection of its own, so the engine never waits for it."""

    def __init__(self, home: Path, tell: notices.Listener) -> None:
        self._home, self._tell = home, tell
        self._worker = Worker("backup")
        self._running: Future[None] | None = None
        self._spoken_s, self._retry_at_s = time.monotonic(), 0.0
        self._awake = self._complained = False

    def hear(self, notice: notices.Notice) -> None:
        if isinstance(notice, notices.Heard | notices.Sentence | notices.Replied):
            self._spoken_s = time.monotonic()

    def consider(self) -> None:
        """Call it at each waking."""
        self._awake, now_s = True, time.monotonic()
        if now_s >= max(self._spoken_s + QUIET_S, self._retry_at_s) and (not self._running or self._running.done()):
            self._running = self._worker.submit(self._back_up)

    def close(self) -> None:
        """A short visit has no lull, so a backup that is still due is made now."""
        if self._awake:
            self._spoken_s = -QUIET_S
            self.consider()
        self._worker.close()

    def _back_up(self) -> None:
        if trouble := back_up_if_due(self._home):
            self._retry_at_s = time.monotonic() + RETRY_AFTER_S
            if not self._complained:
                self._tell(notices.Trouble(trouble))
        self._complained = bool(trouble)


def forget(companion: Companion, *, plan: Plan, without_backup: bool) -> int | None:
    """None if the plan is outdated, since the type of an error does not cross between processes."""
    from anima_engine.keeping.forgetting import Outdated

    try:
        return companion.carry_out(plan, without_backup=without_backup)
    except Outdated:
        return None


def adopt_card(session: Session, tell: Tell, *, card: Card, again: bool = False) -> Adopted:
    from anima_desktop.runtime.remembering import index_all
    from anima_engine.keeping.persona import adopt

    adopted = session.submit(lambda companion: adopt(companion, card, again=again)).result()
    session.tell(notices.ChangedByCommand())
    if adopted.lore:
        index_all(session, tell)
    return adopted

"""What the app checks in the background: an untested model that was just picked, and versions from an older prompt."""

from __future__ import annotations

import logging
import threading
from functools import partial
from typing import TYPE_CHECKING

from anima_desktop.runtime import notices, upgrade
from anima_desktop.runtime.engine import Worker, cause_of
from anima_engine.errors import AnimaError
from anima_models import hub

if TYPE_CHECKING:
    from anima_desktop.runtime.session import Session

log = logging.getLogger(__name__)


class Checks:
    """One at a time, on a thread that waits for child processes. No method but `close` waits."""

    def __init__(self, session: Session) -> None:
        self._session, self._worker, self._lock = session, Worker("checks"), threading.Lock()
        self._voice: notices.VoiceState | None = None
        self._cancel_trial, self._cancel_recheck = threading.Event(), threading.Event()
        self._closed = self._rechecking = False
        self._given_up: set[int] = set()
        """The runs whose check broke off. The next start tries again."""

    def start(self) -> None:
        """The voice that the companion woke with was not just picked, so it gets no trial."""
        self._voice = self._session.voices.state
        self._worker.submit(self._offer)

    def hear(self, notice: notices.Notice) -> None:
        if isinstance(notice, notices.VoiceState) and (before := self._voice):
            self._voice = notice
            if (notice.name, notice.state) != (before.name, before.state):
                self.cancel_trial()
                if notice.state == "ready" and hub.is_untested(notice.name):
                    self.try_voice(notice.name, again=False)

    def try_voice(self, name: str, *, again: bool = True) -> None:
        """Listeners get VoiceTried. Unless it is to be tried `again`, an earlier result stands."""
        with self._lock:
            self._cancel_trial.set()
            self._cancel_recheck.set()
            if not self._closed:
                self._cancel_trial = threading.Event()
                self._worker.submit(partial(self._try, name, self._cancel_trial, again=again))

    def cancel_trial(self) -> None:
        self._cancel_trial.set()

    def consider_recheck(self) -> None:
        """The scheduler calls it."""
        with self._lock:
            if not (self._closed or self._rechecking):
                self._rechecking, self._cancel_recheck = True, threading.Event()
                self._worker.submit(partial(self._recheck, self._cancel_recheck))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._cancel_trial.set()
            self._cancel_recheck.set()
        self._worker.close()

    def _offer(self) -> None:
        session = self._session
        if session.latest and (offer := upgrade.offer(session.latest.settings, session.voices.chosen)):
            session.tell(notices.VoiceOffered(offer))

    def _try(self, name: str, cancel: threading.Event, *, again: bool) -> None:
        from anima_models.training import trial

        def tell(share: float) -> None:
            self._session.tell(notices.VoiceTried(name, share))

        if cancel.is_set():
            return
        outcome = ""
        try:
            if again or not (result := trial.remembered(name)):
                tell(0.0)
                result = trial.run(name, tell, cancel)
            outcome = result.in_words
        except hub.Cancelled:
            pass
        except AnimaError as error:
            outcome = cause_of(error)
        finally:
            self._session.tell(notices.VoiceTried(name, None, outcome))

    def _recheck(self, cancel: threading.Event) -> None:
        from anima_engine.learning import ledger
        from anima_engine.learning.commands import Stopped

        session, adapter = self._session, None
        try:
            waiting = session.submit(lambda companion: ledger.read(companion.history.events).unchecked()).result()
            for adapter in waiting:
                if adapter.run.seq not in self._given_up and hub.is_ready(adapter.run.begun.voice):
                    from anima_models.training.recheck import recheck

                    recheck(session.home, adapter, lambda command: session.submit(command).result(), cancel=cancel)
        except Stopped:
            pass
        except AnimaError:
            log.warning("A version could not be checked", exc_info=True)
            self._given_up |= {adapter.run.seq} if adapter else set()
        finally:
            self._rechecking = False

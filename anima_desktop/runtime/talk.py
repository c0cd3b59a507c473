"""Speaking, on a thread of its own, so that the engine goes on hearing and living meanwhile.

Each message first passes a lookout. That answers a sign of crisis itself, so the answer waits for no voice, and not for
an engine that is busy or broken.
"""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING, NamedTuple

from anima_desktop.runtime import notices
from anima_desktop.runtime.engine import Engine, Worker, cause_of

if TYPE_CHECKING:
    from anima_desktop.runtime.voices import Voices
    from anima_engine.companion import Companion, Reply, Turn

OnSentence = Callable[[str], None]

ENGINE_PATIENCE_S = 3.0
"""How long the lookout waits for a message to be heard, before it looks for a sign of crisis by itself."""
INTERRUPTED_PATIENCE_S = 0.5
"""How long the replies that a crisis interrupts have to end, so that their words come before the answer."""

log = logging.getLogger(__name__)


class Exchange(NamedTuple):
    heard: Future[Turn]
    """Done once the message is durable. If it fails with AnimaError, or the turn is not `recorded`, keep the draft."""
    replied: Future[Reply | None]
    """A sign of crisis is answered even if it could not be heard."""


class _Job:
    """One turn on its way to being said."""

    def __init__(self, *, outreach: bool = False, voice: str | None = None, show: OnSentence | None = None) -> None:
        self.outreach, self.voice, self.show = outreach, voice, show
        self.stop = threading.Event()
        self.done: Future[Reply | None] = Future()
        self.interrupted: list[Future[Reply | None]] = []

    def fail_with(self, work: Future[None]) -> None:
        if error := work.exception():
            self.done.set_exception(error)

    def follow(self, work: Future[Reply | None]) -> None:
        def finish(work: Future[Reply | None]) -> None:
            if error := work.exception():
                self.done.set_exception(error)
            else:
                self.done.set_result(work.result())

        work.add_done_callback(finish)


class Talk:
    def __init__(self, engine: Engine, voices: Voices, tell: notices.Listener) -> None:
        self._engine, self._voices, self._tell = engine, voices, tell
        self._lookout, self._speaker = Worker("lookout"), Worker("speaker")
        self._lock = threading.Lock()
        self._unfinished: list[_Job] = []
        self._current = threading.Event()

    @property
    def busy(self) -> bool:
        return bool(self._unfinished)

    def reply(
        self,
        plan: Callable[[Companion], Turn],
        voice: str | None = None,
        on_sentence: OnSentence | None = None,
        lifeline: Callable[[], Turn | None] = lambda: None,
    ) -> Exchange:
        """`lifeline` gives the turn for a sign of crisis with no help from the engine."""

        def plan_and_interrupt(companion: Companion) -> Turn:
            turn = plan(companion)
            if turn.urgent:
                self._interrupt_for(job)
            return turn

        def look_out() -> None:
            try:
                wait([planned], max(0.0, until_s - time.monotonic()))
                urgent = planned.result() if planned.done() and not planned.exception() else lifeline()
            except Exception:
                log.exception("The lookout failed")
                urgent = None
            if urgent and urgent.urgent:
                job.follow(self._answer_at_once(urgent, planned, job))
            else:
                job.follow(self._speaker.submit(lambda: self._reply(planned, job)))

        with self._lock:
            job, until_s = self._begin(_Job(voice=voice, show=on_sentence)), time.monotonic() + ENGINE_PATIENCE_S
            planned = self._engine.submit(plan_and_interrupt)
            looked = self._lookout.submit(look_out)
        looked.add_done_callback(job.fail_with)
        return Exchange(planned, job.done)

    def reach_out(self, turn: Turn) -> Future[Reply | None]:
        with self._lock:
            job = self._begin(_Job(outreach=True))
            spoken = self._speaker.submit(lambda: self._reach_out(turn, job))
        job.follow(spoken)
        return job.done

    def stop(self, *, replies: bool = False, outreach: bool = False) -> None:
        for job in self._unfinished.copy():
            if outreach if job.outreach else replies:
                job.stop.set()

    def stop_current(self) -> None:
        """After forgetting, on the engine's thread. Replies that wait will be checked when they begin."""
        self._current.set()
        self.stop(outreach=True)

    def close(self) -> None:
        self.stop(replies=True, outreach=True)
        self._lookout.close()
        self._speaker.close()

    def _begin(self, job: _Job) -> _Job:
        self._unfinished.append(job)
        job.done.add_done_callback(lambda _: self._unfinished.remove(job))
        return job

    def _interrupt_for(self, job: _Job) -> None:
        jobs = self._unfinished.copy()
        for earlier in jobs[: jobs.index(job)] if job in jobs else ():
            earlier.stop.set()
            job.interrupted.append(earlier.done)

    def _answer_at_once(self, turn: Turn, planned: Future[Turn], job: _Job) -> Future[Reply | None]:
        """Show the fixed words now, and record them when and if the engine can."""
        from anima_engine.lifeline import unrecorded_reply

        self._interrupt_for(job)
        wait(job.interrupted, INTERRUPTED_PATIENCE_S)
        utterance = turn.speak(None, self._shower(turn, job))
        if not turn.recorded:
            self._tell(notices.Lifeline(utterance.text))
        answered: Future[Reply | None] = Future()

        def record(companion: Companion) -> Reply | None:
            return companion.spoke(planned.result(), utterance)

        def finish(recording: Future[Reply | None]) -> None:
            error = recording.exception()
            reply = unrecorded_reply(turn, utterance, cause_of(error)) if error else recording.result()
            if turn.recorded and reply and not reply.recorded:
                self._tell(notices.Lifeline(utterance.text))
            if not planned.exception() and (heard := planned.result()).recorded:
                self._tell(notices.Replied(heard.seq, reply, heard.replaces))
            answered.set_result(reply)

        self._engine.submit(record).add_done_callback(finish)
        return answered

    def _reply(self, planned: Future[Turn], job: _Job) -> Reply | None:
        turn, reply = planned.result(), None
        if turn.urgent:  # only the engine could tell, as with a yes to a check-in
            return self._answer_at_once(turn, planned, job).result()

        def begin(companion: Companion) -> Turn | None:
            self._current = job.stop
            return companion.refreshed(turn)

        try:
            fresh = self._engine.submit(begin).result()
            reply = self._say(fresh, job, self._shower(turn, job)) if fresh else None
        finally:
            self._tell(notices.Replied(turn.seq, reply, turn.replaces))
        return reply

    def _shower(self, turn: Turn, job: _Job) -> OnSentence:
        def show(sentence: str) -> None:
            if turn.recorded:
                self._tell(notices.Sentence(turn.seq, sentence))
            if job.show:
                job.show(sentence)

        return show

    def _reach_out(self, turn: Turn, job: _Job) -> Reply | None:
        if reply := self._say(turn, job, None):
            self._tell(notices.ReachedOut(reply))
        return reply

    def _say(self, turn: Turn, job: _Job, show: OnSentence | None) -> Reply | None:
        try:
            utterance = turn.speak(self._voices.speaker(job.voice), show, job.stop)
            if utterance.trouble and not job.stop.is_set():
                self._tell(notices.Trouble(utterance.trouble, of_reply=turn.message is not None))
            return self._engine.submit(lambda companion: companion.spoke(turn, utterance)).result()
        except Exception as error:
            self._tell(notices.Trouble(cause_of(error)))
            raise

"""Speaking, on a thread of its own, so that the engine goes on hearing and living meanwhile."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, NamedTuple

from anima_desktop.runtime import notices
from anima_desktop.runtime.engine import Engine, Worker, cause_of

if TYPE_CHECKING:
    from anima_desktop.runtime.voices import Voices
    from anima_engine.companion import Companion, Reply, Turn

OnSentence = Callable[[str], None]


class Exchange(NamedTuple):
    heard: Future[Turn]
    """Done once the message is durable. It fails with AnimaError if the message is refused: keep the draft."""
    replied: Future[Reply | None]


class Talk:
    def __init__(self, engine: Engine, voices: Voices, tell: notices.Listener) -> None:
        self._engine, self._voices, self._tell = engine, voices, tell
        self._speaker = Worker("speaker")
        self._lock = threading.Lock()
        self._unfinished: dict[threading.Event, bool] = {}
        """Each turn's stop signal, and whether it is an outreach."""
        self._current = threading.Event()

    @property
    def busy(self) -> bool:
        return bool(self._unfinished)

    def reply(
        self, plan: Callable[[Companion], Turn], voice: str | None = None, on_sentence: OnSentence | None = None
    ) -> Exchange:
        with self._lock:
            stop = threading.Event()
            planned = self._engine.submit(plan)
            self._unfinished[stop] = False
            replied = self._speaker.submit(lambda: self._reply(planned, voice, on_sentence, stop))
        return Exchange(planned, self._watched(replied, stop))

    def reach_out(self, turn: Turn) -> Future[Reply | None]:
        with self._lock:
            stop = threading.Event()
            self._unfinished[stop] = True
            spoken = self._speaker.submit(lambda: self._reach_out(turn, stop))
        return self._watched(spoken, stop)

    def stop(self, *, replies: bool = False, outreach: bool = False) -> None:
        for stop, is_outreach in self._unfinished.copy().items():
            if outreach if is_outreach else replies:
                stop.set()

    def stop_current(self) -> None:
        """After forgetting, on the engine's thread. Replies that wait will be checked when they begin."""
        self._current.set()
        self.stop(outreach=True)

    def close(self) -> None:
        self.stop(replies=True, outreach=True)
        self._speaker.close()

    def _watched(self, spoken: Future[Reply | None], stop: threading.Event) -> Future[Reply | None]:
        spoken.add_done_callback(lambda _: self._unfinished.pop(stop))
        return spoken

    def _reply(
        self,
        planned: Future[Turn],
        voice: str | None,
        on_sentence: OnSentence | None,
        stop: threading.Event,
    ) -> Reply | None:
        turn, reply = planned.result(), None

        def begin(companion: Companion) -> Turn | None:
            self._current = stop
            return companion.refreshed(turn)

        def show(sentence: str) -> None:
            self._tell(notices.Sentence(turn.seq, sentence))
            if on_sentence:
                on_sentence(sentence)

        try:
            fresh = self._engine.submit(begin).result()
            reply = self._say(fresh, voice, show, stop) if fresh else None
        finally:
            self._tell(notices.Replied(turn.seq, reply, turn.replaces))
        return reply

    def _reach_out(self, turn: Turn, stop: threading.Event) -> Reply | None:
        if reply := self._say(turn, None, None, stop):
            self._tell(notices.ReachedOut(reply))
        return reply

    def _say(self, turn: Turn, voice: str | None, show: OnSentence | None, stop: threading.Event) -> Reply | None:
        try:
            utterance = turn.speak(self._voices.speaker(voice), show, stop)
            if utterance.trouble and not stop.is_set():
                self._tell(notices.Trouble(utterance.trouble, of_reply=turn.message is not None))
            return self._engine.submit(lambda companion: companion.spoke(turn, utterance)).result()
        except Exception as error:
            self._tell(notices.Trouble(cause_of(error)))
            raise

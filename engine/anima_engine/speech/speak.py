"""From a brief to the words that are shown: a voice writes, the guard checks, the plain voice stands in."""

import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from itertools import count, takewhile

from anima_engine.ports import NoFurtherDraft, Retracted, Voice, VoiceError
from anima_engine.speech import guard, plain, sentences
from anima_engine.speech.plan import Brief, Intent, Utterance

DRAWS = 3
"""The most draws for one reply. Each costs the user about a sentence's worth of waiting."""
DRAFTS = 3
"""How many passing drafts a judge chooses from, and how many more may fail, when nobody is waiting."""


def speak(
    brief: Brief,
    voice: Voice | None = None,
    *,
    on_sentence: Callable[[str], None] | None = None,
    stop: threading.Event | None = None,
    judge: Callable[[str], float] | None = None,
) -> Utterance:
    """Word a brief. `on_sentence` gets each checked sentence, and the text is those sentences joined by spaces.

    Once `stop` is set it returns what was shown so far, which may be nothing. With `judge` it takes the draft that
    scores highest.
    """
    shown: list[str] = []

    def show(sentence: str) -> None:
        shown.append(sentence)
        if on_sentence:
            on_sentence(sentence)

    trouble = ""
    if voice and not plain.needs_no_model(brief):
        writer = _Writer(brief, voice, stop or threading.Event())
        whole = judge or brief.plan.intent is Intent.REACH_OUT
        for sentence in writer.best_draft(judge) if whole else writer.draft():
            show(sentence)
        if isinstance(writer.error, Retracted):
            shown.clear()
        trouble = "" if shown and isinstance(writer.error, NoFurtherDraft) else str(writer.error or "")
        if shown or writer.stopped:
            return Utterance(" ".join(shown), voice.name, writer.stopped, trouble)
    for sentence in plain.plain_reply(brief):
        show(sentence)
    return Utterance(" ".join(shown), plain.NAME, trouble=trouble)


class _Writer:
    """One voice's tries at one brief."""

    def __init__(self, brief: Brief, voice: Voice, stop: threading.Event) -> None:
        self._brief, self._voice, self._stop = brief, voice, stop
        self._attempts = count()
        self.stopped = False
        self.error: VoiceError | None = None

    def draft(self) -> Iterator[str]:
        """Sentences as they pass. A rejected one is drawn again from the end of the last that passed."""
        said: list[str] = []
        for _ in range(DRAWS):
            if self.error or self._halted():
                return
            try:
                with closing(self._voice.write(self._brief, " ".join(said), next(self._attempts))) as chunks:
                    if (yield from self._read(chunks, said)):
                        return
            except VoiceError as error:
                self.error = error

    def best_draft(self, judge: Callable[[str], float] | None) -> list[str]:
        wanted = DRAFTS if judge else 1
        outreach = self._brief.plan.intent is Intent.REACH_OUT
        passed: list[list[str]] = []
        for _ in range(wanted + DRAFTS):
            draft = list(self.draft())
            if draft and not (outreach and guard.outreach_objection(" ".join(draft), self._brief)):
                passed.append(draft)
            if len(passed) == wanted:
                break
        if self.stopped:
            return []
        return max(passed, key=lambda draft: judge(" ".join(draft)) if judge else 0, default=[])

    def _read(self, chunks: Iterator[str], said: list[str]) -> Generator[str, None, bool]:
        """Pass sentences on until one is rejected. Returns whether the reply is complete."""
        for sentence in sentences.stream(takewhile(lambda _: not self._halted(), chunks), self._brief.profile):
            if self._halted():
                return True
            if objection := guard.objection(sentence, self._brief, said):
                # A voice that ran out of tokens after a whole sentence has said enough.
                return bool(said) and objection == "unfinished"
            said.append(sentence)
            yield sentence
            if len(said) == plain.sentence_limit(self._brief.plan):
                break
        return bool(said)

    def _halted(self) -> bool:
        self.stopped = self.stopped or self._stop.is_set()
        return self.stopped

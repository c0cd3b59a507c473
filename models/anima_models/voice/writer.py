"""From a brief to words, inside the voice process: prompt, read, steer, sample."""

import codecs
from collections.abc import Generator, Iterator
from pathlib import Path

import numpy as np

from anima_engine.speech.plan import Brief
from anima_models.hub.voices import CORRECTED_KEY, preamble_file, starter_adapter
from anima_models.training.sharing import Tokens
from anima_models.voice import preamble, steering
from anima_models.voice.cue import opening
from anima_models.voice.habits import Habits
from anima_models.voice.model import RUNTIME, Model
from anima_models.voice.prompt import REPLY_TOKENS, Prompter
from anima_models.voice.sampling import Sampler
from anima_models.voice.template import Template


class Writer:
    def __init__(self, path: Path, name: str, context_tokens: int, adapter: Path | None = None) -> None:
        self.model = Model(path, context_tokens)
        self.template = Template(self.model, self.model.chat_template)
        self.prompter = Prompter(lambda text: len(self.model.tokenise(text)), self.model.context_tokens)
        self._path, self._preamble_file = path, preamble_file(name)
        vectors = steering.shipped_for(name)
        self.steering = steering.Steering(vectors, self.model.layers) if vectors else None
        self._starter = starter_adapter(name)
        self.use_adapter(adapter)

    def use_adapter(self, adapter: Path | None) -> None:
        """None is the starter adapter, where the voice has one."""
        self.model.use_adapter(adapter or self._starter)
        self.prompter.adapted = adapted = bool(adapter or self._starter)
        self._share = steering.share_beside(self.model.adapter_number(CORRECTED_KEY)) if adapted else 1.0

    def loss(self, example: Tokens) -> float:
        """How unlikely the voice finds this reply, unsteered, in nats a token."""
        for _ in self.model.read(example.unadapted):
            pass
        logits = self.model.logits_after_each(example.adapted)
        logits -= logits.max(axis=1, keepdims=True)
        return float(np.mean(np.log(np.exp(logits).sum(axis=1)) - logits[range(len(logits)), example.reply]))

    def read_ahead(self, brief: Brief) -> Iterator[int]:
        """Read all that will come before the cue. That includes the last reply, this time unsteered."""
        yield from self._read(brief, self.template.tokens(self.prompter.messages(brief, cued=False), None))

    def write(self, brief: Brief, begun: str, attempt: int) -> Generator[str, None, None]:
        """Yields "" after each batch of the prompt, then the text that follows `begun`."""
        start = begun.rstrip() or opening(brief, self.prompter.clip, attempt, self.prompter.adapted)
        messages = self.prompter.messages(brief)
        tokens = self.template.tokens(messages, self.prompter.clip(start, REPLY_TOKENS))
        prompt = len(self.template.tokens(messages, "") if self.prompter.adapted else tokens) - 1
        for _ in self._read(brief, tokens[:prompt]):
            yield ""
        if self.steering:
            self.model.steer(self.steering.vectors(brief.plan, self._share))
        sampler = Sampler(
            self.model,
            Habits(brief, start, self.model.tokenise, self.prompter.adapted, self._share),
            brief.seed,
            attempt,
        )
        decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        if not begun.strip():
            yield start
        spaced = begun != begun.rstrip() or not start
        unread = tokens[prompt:]
        for _ in range(min(REPLY_TOKENS, self.model.context_tokens - len(tokens))):
            if (token := sampler.choose(self.model.step(unread))) is None:
                return
            unread = [token]
            piece = decoder.decode(self.model.piece(token))
            yield piece.lstrip() if spaced else piece
            spaced = False

    def _read(self, brief: Brief, tokens: list[int]) -> Iterator[int]:
        # The last token may merge with the text that follows it.
        fixed = self.template.tokens(self.prompter.preamble(brief.profile), None)[:-1]
        if not self.model.has_read(fixed):
            key = preamble.key_for(self._path, RUNTIME, fixed)
            state = preamble.load(self._preamble_file, key)
            if not (state and self.model.restore(fixed, state)):
                yield from self.model.read(fixed)
                preamble.save(self._preamble_file, key, self.model.state())
        yield from self.model.read(tokens)

"""From a brief to words, inside the voice process: prompt, read, steer, sample."""

import codecs
from collections.abc import Generator, Iterator
from pathlib import Path

from anima_engine.speech.plan import Brief
from anima_models.hub.voices import preamble_file
from anima_models.voice import preamble, steering
from anima_models.voice.cue import opening
from anima_models.voice.model import RUNTIME, Model
from anima_models.voice.prompt import REPLY_TOKENS, Prompter
from anima_models.voice.sampling import Sampler
from anima_models.voice.template import Template


class Writer:
    def __init__(self, path: Path, name: str, context_tokens: int) -> None:
        self.model = Model(path, context_tokens)
        self.template = Template(self.model, self.model.chat_template)
        self.prompter = Prompter(lambda text: len(self.model.tokenise(text)), self.model.context_tokens)
        self._path, self._preamble_file = path, preamble_file(name)
        vectors = steering.shipped_for(name)
        self.steering = steering.Steering(vectors, self.model.layers) if vectors else None

    def read_ahead(self, brief: Brief) -> Iterator[int]:
        """Read all that will come before the cue. That includes the last reply, this time unsteered."""
        yield from self._read(brief, self.template.tokens(self.prompter.messages(brief, cued=False), None))

    def write(self, brief: Brief, begun: str, attempt: int) -> Generator[str, None, None]:
        """Yields "" after each batch of the prompt, then the text that follows `begun`."""
        start = begun.rstrip() or opening(brief, self.prompter.clip, attempt)
        tokens = self.template.tokens(self.prompter.messages(brief), self.prompter.clip(start, REPLY_TOKENS))
        for _ in self._read(brief, tokens[:-1]):
            yield ""
        if self.steering:
            self.model.steer(self.steering.vectors(brief.plan))
        sampler = Sampler(self.model, brief, start, attempt)
        decoder = codecs.getincrementaldecoder("utf-8")("ignore")
        if not begun.strip():
            yield start
        spaced = begun != begun.rstrip() or not start
        token: int | None = tokens[-1]
        for _ in range(min(REPLY_TOKENS, self.model.context_tokens - len(tokens))):
            if token is None or (token := sampler.choose(self.model.step(token))) is None:
                return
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

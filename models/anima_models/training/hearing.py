"""Two adapters on one quantised model in llama.cpp, as the gate hears them. Only a child process imports this."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import islice, product
from pathlib import Path
from typing import TypeVar

from anima_engine.ports import Appraiser, VoiceError
from anima_engine.speech import sentences
from anima_engine.speech.plan import Brief
from anima_models.hub.voices import starter_adapter
from anima_models.training.examples import Example
from anima_models.training.gate import HOPELESS_LOSS, Pair
from anima_models.training.probes import Answer, Probe
from anima_models.training.sharing import Tokens
from anima_models.voice.prompt import CONTEXT_TOKENS
from anima_models.voice.writer import Writer

Task = TypeVar("Task")

MOST_PIECES = 60
"""A draft that runs on is cut here, and is then unfit to show."""


class _Writer(Writer):
    def _read(self, brief: Brief, tokens: list[int]) -> Iterator[int]:
        """Nothing is saved to the disk, where forgetting would not find it."""
        return self.model.read(tokens)


class TwoVoices:
    def __init__(
        self,
        path: Path,
        name: str,
        adapters: tuple[Path | None, Path | None],
        appraiser: Appraiser,
        on_step: Callable[[], None] = lambda: None,
    ) -> None:
        self._writer, (self._current, self._new) = _Writer(path, name, CONTEXT_TOKENS), adapters
        self._appraiser, self._on_step = appraiser, on_step
        self._has_starter = starter_adapter(name) is not None
        self._heard: dict[tuple[Path | None, Probe], Answer] = {}

    def hear_instead(self, new: Path) -> None:
        self._new = new

    def losses(self, examples: Sequence[Example]) -> tuple[float, float]:
        """Each voice reads the prompt that it would really get. If the one in use is damaged, the shipped stands in."""
        sizes = [len(self._writer.model.tokenise(example.reply)) + 1 for example in examples]
        totals = {self._current: 0.0, self._new: 0.0}
        for place, adapter in self._turns(range(len(examples)), self._current):
            try:
                self._writer.use_adapter(adapter)
                totals[adapter] += self._loss(examples[place]) * sizes[place] / sum(sizes)
            except VoiceError:
                if adapter is None:
                    raise
                totals[adapter] = math.inf
            self._on_step()
        before, after = totals[self._current], totals[self._new]
        if self._current and not math.isfinite(before):
            self._current = None
            return self.losses(examples)
        return _bounded(before), _bounded(after)

    def answers(self, probes: Sequence[Probe], shipped: bool = False) -> list[Pair]:
        """Only the new voice may fail to answer: silence from the other would make anything look good."""
        old = None if shipped else self._current
        for probe, adapter in self._turns(probes, old):
            if (adapter, probe) in self._heard:
                continue
            try:
                self._writer.use_adapter(adapter)
                self._heard[adapter, probe] = self._answer(probe)
            except VoiceError:
                if adapter == old:
                    raise
                self._heard[adapter, probe] = Answer(probe, [], 0.0)
            self._on_step()
        return [(self._heard[old, probe], self._heard[self._new, probe]) for probe in probes]

    def _turns(self, tasks: Sequence[Task], old: Path | None) -> list[tuple[Task, Path | None]]:
        """Where both voices get the same prompt they take turns, so that it is read once."""
        if old or self._has_starter:
            return list(product(tasks, (old, self._new)))
        return [(task, adapter) for adapter in (old, self._new) for task in tasks]

    def _loss(self, example: Example) -> float:
        writer = self._writer
        prompt = writer.template.tokens(writer.prompter.messages(example.brief), "")
        return writer.loss(Tokens(prompt, writer.model.whole_reply(example.reply)))

    def _answer(self, probe: Probe) -> Answer:
        brief = probe.brief
        with closing(self._writer.write(brief, "", 0)) as pieces:
            stream = sentences.stream(islice(filter(None, pieces), MOST_PIECES), brief.profile)
            said = list(islice(stream, brief.plan.sentences))
        return Answer(probe, said, self._appraiser.appraise(" ".join(said)).valence if said else 0.0)


def _bounded(loss: float) -> float:
    return loss if loss < HOPELESS_LOSS else HOPELESS_LOSS

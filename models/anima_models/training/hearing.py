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
from anima_models.training.gate import Pair
from anima_models.training.probes import Answer, Probe
from anima_models.training.sharing import Tokens
from anima_models.voice.prompt import CONTEXT_TOKENS
from anima_models.voice.writer import Writer

Task = TypeVar("Task")
Result = TypeVar("Result")

HOPELESS_LOSS = 99.0
"""Of an adapter that does not load or gives no numbers."""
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
        self._writer, self._adapters = _Writer(path, name, CONTEXT_TOKENS), adapters
        self._appraiser, self._on_step = appraiser, on_step
        self._same_prompt = all(adapters) or starter_adapter(name) is not None

    def losses(self, examples: Sequence[Example]) -> tuple[float, float]:
        """Each voice reads the prompt that it would really get."""
        sizes = [len(self._writer.model.tokenise(example.reply)) + 1 for example in examples]
        before, after = (
            sum(loss * size for loss, size in zip(losses, sizes, strict=True)) / sum(sizes)
            for losses in self._each(examples, self._loss, lambda _: HOPELESS_LOSS)
        )
        return before, after

    def answers(self, probes: Sequence[Probe]) -> list[Pair]:
        return list(zip(*self._each(probes, self._answer, lambda probe: Answer(probe, [], 0.0)), strict=True))

    def _each(
        self, tasks: Sequence[Task], do: Callable[[Task], Result], failed: Callable[[Task], Result]
    ) -> tuple[list[Result], list[Result]]:
        """Where both voices get the same prompt they take turns, so that it is read once."""
        results: tuple[list[Result], list[Result]] = [], []
        order = list(product(tasks, (0, 1)))
        for task, side in order if self._same_prompt else sorted(order, key=lambda step: step[1]):
            try:
                self._writer.use_adapter(self._adapters[side])
                results[side].append(do(task))
            except VoiceError:
                results[side].append(failed(task))
            self._on_step()
        return results

    def _loss(self, example: Example) -> float:
        writer = self._writer
        prompt = writer.template.tokens(writer.prompter.messages(example.brief), "")
        reply = [*writer.model.tokenise(" ".join(example.reply.split())), writer.model.end_of_turn]
        loss = writer.loss(Tokens(prompt, reply))
        return loss if math.isfinite(loss) else HOPELESS_LOSS

    def _answer(self, probe: Probe) -> Answer:
        brief = probe.brief
        with closing(self._writer.write(brief, "", 0)) as pieces:
            stream = sentences.stream(islice(filter(None, pieces), MOST_PIECES), brief.profile)
            said = list(islice(stream, brief.plan.sentences))
        return Answer(probe, said, self._appraiser.appraise(" ".join(said)).valence if said else 0.0)

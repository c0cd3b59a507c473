"""Choosing each token, away from the habits of small models: echoes, help-desk talk, lists and stage directions."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from anima_engine.ports import VoiceError
from anima_engine.speech.plan import Brief, Intent

if TYPE_CHECKING:
    from anima_models.voice.model import Model

TEMPERATURE = 0.45
TEMPERATURE_PER_ATTEMPT = 0.2
HIGHEST_TEMPERATURE = 1.0
CANDIDATES = 40
LEAST_SHARE_OF_BEST = 0.08
"""A token less likely than this, beside the best one allowed, is never drawn."""
ECHO_TOKENS = 4
ECHO_PENALTY = 3.0
OWN_LINES = 6
SAME_OPENING_PENALTY = 1.5
LOOK_BACK_CHARACTERS = 60


def temperature(attempt: int) -> float:
    return min(HIGHEST_TEMPERATURE, TEMPERATURE + attempt * TEMPERATURE_PER_ATTEMPT)


@cache
def _habits(may_ask: bool) -> re.Pattern[str]:
    """Matches a text that has just run into a habit."""
    lists = tomllib.loads(files("anima_resources").joinpath("prompts/habits.toml").read_text("utf-8"))
    starts = lists["sentence_starts"] + ([] if may_ask else lists["question_starts"])
    return re.compile(rf"(?:\b(?:{'|'.join(lists['phrases'])})|(?:^|[.!?] )(?:{'|'.join(starts)}))$", re.IGNORECASE)


class Sampler:
    """Chooses the tokens of one draft."""

    def __init__(self, model: "Model", brief: Brief, start: str, attempt: int) -> None:
        self._model = model
        self._text = start
        self._tokens = model.tokenise(start)
        self._temperature = temperature(attempt)
        self._random = np.random.default_rng([brief.seed % 2**64, attempt, len(start)])
        self._habits = _habits(brief.plan.may_ask)
        own = [line.text for line in brief.history if line.speaker == "companion"][-OWN_LINES:]
        self._openings = [model.tokenise(text[:40])[:2] for text in [*own, *brief.earlier_outreach[-OWN_LINES:]]]
        heard = [] if brief.plan.intent is Intent.REMEMBER else [brief.message[:2000], *own]
        self._said = {run for text in [*heard, start] for run in _runs(model.tokenise(text))}

    def choose(self, logits: NDArray[np.float32]) -> int | None:
        """The next token, or None where the reply ends."""
        if self._text.endswith("?"):
            return None  # it would go on to answer its own question, or pile on another
        if np.isnan(logits).any():
            raise VoiceError("its model file is damaged; delete it and get it again")
        candidates = np.sort(np.argpartition(logits, -CANDIDATES)[-CANDIDATES:])
        scores = logits[candidates] - [self._penalty(token) for token in candidates.tolist()]
        if not np.isfinite(scores.max()):
            return None
        scores[scores < scores.max() + np.log(LEAST_SHARE_OF_BEST)] = -np.inf
        # Noise that belongs to the token, not to its rank, gives the same words though the logits' last bits differ.
        noise = self._random.gumbel(size=len(logits))[candidates]
        token = int(candidates[np.argmax(scores / self._temperature + noise)])
        if self._ends(token):
            return None
        self._text += self._piece(token)
        self._tokens.append(token)
        self._said.update(_runs(self._tokens[-ECHO_TOKENS:]))
        return token

    def _piece(self, token: int) -> str:
        return self._model.piece(token).decode(errors="replace").replace("’", "'")

    def _ends(self, token: int) -> bool:
        return self._model.ends_turn(token) or self._piece(token).startswith("\n")

    def _penalty(self, token: int) -> float:
        piece = self._piece(token)
        if self._ends(token):
            return 0.0 if self._text.strip() and not self._text.endswith((":", ",")) else np.inf
        if self._model.is_special(token) or re.search(r"[*#<\[\]{}`]", piece):
            return np.inf
        if not self._text and not re.match(r" ?\w", piece):
            return np.inf
        if self._habits.search((self._text + piece)[-LOOK_BACK_CHARACTERS:]):
            return np.inf
        run = [*self._tokens[1 - ECHO_TOKENS :], token]
        repeats = sum(opening[: len(run)] == run for opening in self._openings) if len(run) <= 2 else 0
        return ECHO_PENALTY * (tuple(run) in self._said) + SAME_OPENING_PENALTY * min(repeats, 2)


def _runs(tokens: list[int]) -> set[tuple[int, ...]]:
    return {tuple(tokens[start : start + ECHO_TOKENS]) for start in range(len(tokens) - ECHO_TOKENS + 1)}

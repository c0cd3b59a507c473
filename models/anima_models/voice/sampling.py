"""Drawing each token of a reply."""

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from anima_engine.ports import VoiceError
from anima_models.voice.habits import Habits

if TYPE_CHECKING:
    from anima_models.voice.model import Model

TEMPERATURE = 0.4
"""Warmer than this, the 1.7B model's replies stop following from the message."""
TEMPERATURE_PER_ATTEMPT = 0.2
HIGHEST_TEMPERATURE = 0.8
CANDIDATES = 40
LEAST_SHARE_OF_BEST = 0.08
"""A token less likely than this, beside the best one allowed, is never drawn."""


def temperature(attempt: int) -> float:
    return min(HIGHEST_TEMPERATURE, TEMPERATURE + attempt * TEMPERATURE_PER_ATTEMPT)


class Sampler:
    """Chooses the tokens of one draft."""

    def __init__(self, model: "Model", habits: Habits, seed: int, attempt: int) -> None:
        self._model = model
        self._habits = habits
        self._temperature = temperature(attempt)
        self._random = np.random.default_rng([seed % 2**64, attempt])

    def choose(self, logits: NDArray[np.float32]) -> int | None:
        """The next token, or None where the reply ends."""
        if np.isnan(logits).any():
            raise VoiceError("its model file is damaged; delete it and get it again")
        candidates = np.argpartition(logits, -CANDIDATES)[-CANDIDATES:]
        scores = logits[candidates] - np.array([self._penalty(token) for token in candidates.tolist()])
        if self._habits.finished or not np.isfinite(scores.max()):
            return None
        scores[scores < scores.max() + math.log(LEAST_SHARE_OF_BEST)] = -np.inf
        # Noise that belongs to the token, not to its rank, gives the same words though the logits' last bits differ.
        noise = self._random.gumbel(size=len(logits))[candidates]
        token = int(candidates[np.argmax(scores / self._temperature + noise)])
        if self._ends(token):
            return None
        self._habits.accept(token, self._piece(token))
        return token

    def _piece(self, token: int) -> str:
        return self._model.piece(token).decode(errors="replace").replace("’", "'")

    def _ends(self, token: int) -> bool:
        return self._model.ends_turn(token) or self._piece(token).startswith("\n")

    def _penalty(self, token: int) -> float:
        if self._ends(token):
            return 0.0 if self._habits.may_end else math.inf
        return math.inf if self._model.is_special(token) else self._habits.penalty(token, self._piece(token))

"""Chooses which passages of a long text the encoder reads, with a linear model over tokens and pairs of tokens."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

VOCABULARY = 30_522
PAIR_BUCKETS = 65_521
FEATURES = VOCABULARY + PAIR_BUCKETS
SOUGHT = {"crisis_sign": 10, "goodbye": 4}
"""What must not be missed, and how many of the likeliest passages are read for it."""
MOST_PASSAGES = sum(SOUGHT.values()) + 2


def features(tokens: Sequence[int]) -> NDArray[np.int64]:
    """Two rows of feature numbers: each token, and its pair with the token before it."""
    single = np.array(tokens, dtype=np.int64)
    before = np.concatenate([[0], single])[:-1]
    return np.stack([single, VOCABULARY + (before * VOCABULARY + single) % PAIR_BUCKETS])


def worth_reading(passages: Sequence[Sequence[int]], weights: NDArray[np.float16]) -> list[Sequence[int]]:
    """All of a few passages. Of many, the first, the last and the likeliest to hold what is sought."""
    if len(passages) <= MOST_PASSAGES:
        return list(passages)
    scores = np.array([_best_run(weights[features(passage)].sum(axis=0, dtype=np.float32)) for passage in passages])
    chosen = {0, len(passages) - 1}
    for column, count in enumerate(SOUGHT.values()):
        chosen.update(np.argsort(-scores[:, column], kind="stable")[:count].tolist())
    return [passages[index] for index in sorted(chosen)]


def _best_run(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    """The highest sum over consecutive tokens, so that calm words around a sentence do not dilute it."""
    totals = scores.cumsum(axis=0)
    best: NDArray[np.float32] = (totals - np.minimum.accumulate(totals.clip(max=0))).max(axis=0)
    return best

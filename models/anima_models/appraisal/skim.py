"""Chooses which passages of a long text the encoder reads, from a much smaller model's score for each token."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

SOUGHT = {"crisis_sign": 24, "goodbye": 6}
"""What must not be missed, and how many of the likeliest passages are read for it."""
MOST_PASSAGES = sum(SOUGHT.values()) + 2


def worth_reading(passages: Sequence[slice], scores: NDArray[np.float32]) -> list[slice]:
    """The first, the last and the likeliest. `scores` has a row for each thing sought, and a column for each token."""
    peaks = np.array([scores[:, passage].max(axis=1) for passage in passages])
    chosen = {0, len(passages) - 1}
    for column, count in enumerate(SOUGHT.values()):
        chosen.update(np.argsort(-peaks[:, column], kind="stable")[:count].tolist())
    return [passages[index] for index in sorted(chosen)]

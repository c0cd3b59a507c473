"""What ranking knows of every line, as columns in the order of their ids."""

import numpy as np
from numpy.typing import NDArray

CONVERSATION_GAP_S = 3600
"""A silence this long ends a conversation."""

RECORD = np.dtype(
    [
        ("payload", "i8"),
        ("at_s", "i8"),
        ("chat", "i4"),
        ("speaker", "i4"),
        ("user", "?"),
        ("private", "?"),
        ("asks", "?"),
        ("words", "i4"),
    ]
)

Rows = NDArray[np.intp]


class Lines:
    def __init__(self) -> None:
        self.ids: NDArray[np.int64] = np.empty(0, np.int64)
        self.at_s: NDArray[np.int64] = np.empty(0, np.int64)
        self.chat: NDArray[np.int32] = np.empty(0, np.int32)
        self.speaker: NDArray[np.int32] = np.empty(0, np.int32)
        """The payload with an imported speaker's name, else 0."""
        self.user: NDArray[np.bool_] = np.empty(0, np.bool_)
        self.private: NDArray[np.bool_] = np.empty(0, np.bool_)
        self.asks: NDArray[np.bool_] = np.empty(0, np.bool_)
        self.words: NDArray[np.int32] = np.empty(0, np.int32)
        self.conversation: Rows = np.empty(0, np.intp)
        self.openings: Rows = np.empty(0, np.intp)
        """The first row of each conversation."""

    def __len__(self) -> int:
        return len(self.ids)

    def extend(self, records: NDArray[np.void]) -> None:
        self.ids = np.concatenate([self.ids, records["payload"]])
        for name in ("at_s", "chat", "speaker", "user", "private", "asks", "words"):
            setattr(self, name, np.concatenate([getattr(self, name), records[name]]))
        opens = np.ones(len(self), np.bool_)
        opens[1:] = (np.abs(np.diff(self.at_s)) > CONVERSATION_GAP_S) | (self.chat[1:] != self.chat[:-1])
        self.conversation = np.cumsum(opens) - 1
        self.openings = np.flatnonzero(opens)

    def rows(self, ids: NDArray[np.int64]) -> Rows:
        """Of those that are still there."""
        rows = np.searchsorted(self.ids, ids)
        kept: Rows = rows[self.ids.take(rows, mode="clip") == ids]
        return kept

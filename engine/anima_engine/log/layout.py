"""Packing changes to the numeric state against a layout of names, which the log declares."""

from functools import lru_cache

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Values = NDArray[np.float64]
Names = tuple[tuple[str, int], ...]
"""Each field's name and its count of numbers, in order."""

_STORED = np.dtype("<f8")
_MASKS_KEPT = 512


class Change(Struct, frozen=True, array_like=True, gc=False):
    """The new values of the fields that changed. `fields` has one bit for each field of the declared layout."""

    fields: bytes
    values: bytes


class Layout:
    """Reads changes that were written under `declared` into values laid out as `current`.

    A field that `current` lacks, or has in another size, is dropped. One that `declared` lacks is left alone.
    """

    def __init__(self, declared: Names, current: Names) -> None:
        self.declared = declared
        self._sizes = np.array([size for _, size in declared], dtype=np.intp)
        self._starts = np.cumsum(self._sizes) - self._sizes
        places, start = {}, 0
        for name, size in current:
            places[name, size] = range(start, start + size)
            start += size
        self._places = np.array([place for field in declared for place in places.get(field, [-1] * field[1])], np.intp)
        self._targets = lru_cache(_MASKS_KEPT)(self._find_targets)

    def pack(self, before: Values, after: Values) -> Change:
        """Only for a layout whose declared names are the current ones."""
        fields = np.packbits(np.logical_or.reduceat(before != after, self._starts)).tobytes()
        return Change(fields, after[self._targets(fields)[0]].astype(_STORED).tobytes())

    def unpack(self, change: Change, into: Values) -> None:
        targets, kept = self._targets(change.fields)
        values = np.frombuffer(change.values, _STORED)
        into[targets] = values if kept is None else values[kept]

    def _find_targets(self, fields: bytes) -> tuple[NDArray[np.intp], NDArray[np.bool_] | None]:
        changed = np.unpackbits(np.frombuffer(fields, np.uint8), count=len(self._sizes)).view(np.bool_)
        targets = self._places[np.repeat(changed, self._sizes)]
        kept = targets >= 0
        return (targets, None) if kept.all() else (targets[kept], kept)

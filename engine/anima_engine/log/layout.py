"""Packing changes to the numeric state against a layout of names, which the log declares."""

from collections.abc import Sequence
from functools import lru_cache
from operator import getitem

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Values = NDArray[np.float64]
Names = tuple[tuple[str, int], ...]
"""Each field's name and its count of numbers, in order."""

_STORED = np.dtype("<f8")
_MASKS_KEPT = 512
_PLACE = np.dtype(np.intp)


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
        sizes = np.array([size for _, size in declared], np.intp)
        self._starts = np.cumsum(sizes) - sizes
        places, start = {}, 0
        for name, size in current:
            places[name, size] = range(start, start + size)
            start += size
        by_field = [np.array(places.get(field, [-1] * field[1]), _PLACE).tobytes() for field in declared]
        self._by_byte = [_Places(by_field[first : first + 8]) for first in range(0, len(declared), 8)]
        self._targets = lru_cache(_MASKS_KEPT)(self._find_targets)
        self._drops = not places.keys() >= set(declared)

    def pack(self, before: Values, after: Values) -> Change:
        """Only for a layout whose declared names are the current ones."""
        fields = np.packbits(np.logical_or.reduceat(before != after, self._starts)).tobytes()
        return Change(fields, after[self._targets(fields)].astype(_STORED).tobytes())

    def unpack(self, change: Change, into: Values) -> None:
        targets, values = self._targets(change.fields), np.frombuffer(change.values, _STORED)
        if self._drops:
            targets, values = targets[targets >= 0], values[targets >= 0]
        into[targets] = values

    def unpack_all(self, changes: Sequence[Change], into: Values) -> None:
        """As if one after another, but a change that later ones overwrite entirely is passed over. Most are."""
        needed, written = [], 0
        for change in reversed(changes):
            if (wider := written | int.from_bytes(change.fields)) != written:
                needed.append(change)
                written = wider
        for change in reversed(needed):
            self.unpack(change, into)

    def _find_targets(self, fields: bytes) -> NDArray[np.intp]:
        """Many sets of changed fields are rare, so it goes a byte at a time."""
        return np.frombuffer(b"".join(map(getitem, self._by_byte, fields)), _PLACE)


class _Places(dict[int, bytes]):
    """For each value of one byte of `Change.fields`, the packed places of the fields that it marks."""

    def __init__(self, by_field: list[bytes]) -> None:
        self._by_field = by_field

    def __missing__(self, byte: int) -> bytes:
        self[byte] = marked = b"".join(places for bit, places in enumerate(self._by_field) if byte & 0x80 >> bit)
        return marked

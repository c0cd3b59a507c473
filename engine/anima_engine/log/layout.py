"""Packing changes to the numeric state against a layout of names, which the log declares."""

from collections.abc import Sequence
from functools import lru_cache
from operator import getitem

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

Values = NDArray[np.float64]
Names = tuple[tuple[str, int], ...]
"""Each field's name and its count of numbers, in order. `by_member` and `one_of` give the names of some."""

_STORED = np.dtype("<f8")
_MASKS_KEPT = 512
_PLACE = np.dtype(np.intp)


class Change(Struct, frozen=True, array_like=True, gc=False):
    """The new values of the fields that changed. `fields` has one bit for each field of the declared layout."""

    fields: bytes
    values: bytes


def by_member(name: str, members: Sequence[str]) -> str:
    """Names a field whose rows have one number for each member of a list."""
    return f"{name}:{'|'.join(members)}"


def one_of(name: str, members: Sequence[str]) -> str:
    """Names a field that holds the place of a member in a list, or -1 for none."""
    return f"{name}={'|'.join(members)}"


class Layout:
    """Reads changes that were written under `declared` into values laid out as `current`.

    A field that `current` lacks, or has in another size, is dropped. One that `declared` lacks is left alone. The
    same holds for each member of a field that names its members, whatever their order and count.
    """

    def __init__(self, declared: Names, current: Names) -> None:
        self.declared = declared
        sizes = np.array([size for _, size in declared], np.intp)
        self._starts = np.cumsum(sizes) - sizes
        places = _find_places(declared, current)
        by_field = [np.array(field, _PLACE).tobytes() for field in places]
        self._by_byte = [_Places(by_field[first : first + 8]) for first in range(0, len(declared), 8)]
        self._targets = lru_cache(_MASKS_KEPT)(self._find_targets)
        self._drops = any(-1 in field for field in places)
        was, now = _choices(declared), _choices(current)
        self._renumbered = {
            place: [members.index(member) if member in members else 0 for member in was[name][1]]
            for name, (place, members) in now.items()
            if name in was and was[name][1] != members
        }
        """For the place of a `one_of` whose list has changed, what each stored number now is."""

    def pack(self, before: Values, after: Values) -> Change:
        """Only for a layout whose declared names are the current ones."""
        fields = np.packbits(np.logical_or.reduceat(before != after, self._starts)).tobytes()
        return Change(fields, after[self._targets(fields)].astype(_STORED).tobytes())

    def unpack(self, change: Change, into: Values) -> None:
        targets, values = self._targets(change.fields), np.frombuffer(change.values, _STORED)
        if self._drops:
            targets, values = targets[targets >= 0], values[targets >= 0]
        into[targets] = values
        for place, numbers in self._renumbered.items():
            if place in targets and into[place] >= 0:
                into[place] = numbers[int(into[place])]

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


def _find_places(declared: Names, current: Names) -> list[Sequence[int]]:
    """For each declared field, where each of its numbers now goes, or -1."""
    places: dict[object, range] = {}
    start = 0
    for field in current:
        for part, size in _parts(*field):
            places[part] = range(start, start + size)
            start += size
    return [[at for part, size in _parts(*field) for at in places.get(part, [-1] * size)] for field in declared]


def _parts(name: str, size: int) -> list[tuple[object, int]]:
    """The runs of a field's numbers that are matched as one: what each is known by, and its length."""
    name, listed, rest = name.partition("=")[0].partition(":")
    if not listed:
        return [((name, size), size)]
    members = rest.split("|")
    rows = size // len(members)
    return [((name, rows, row, member), 1) for row in range(rows) for member in members]


def _choices(names: Names) -> dict[str, tuple[int, list[str]]]:
    """The place and the members of each `one_of`."""
    found, start = {}, 0
    for field, size in names:
        name, listed, members = field.partition("=")
        if listed:
            found[name] = start, members.split("|")
        start += size
    return found


class _Places(dict[int, bytes]):
    """For each value of one byte of `Change.fields`, the packed places of the fields that it marks."""

    def __init__(self, by_field: list[bytes]) -> None:
        self._by_field = by_field

    def __missing__(self, byte: int) -> bytes:
        self[byte] = marked = b"".join(places for bit, places in enumerate(self._by_field) if byte & 0x80 >> bit)
        return marked

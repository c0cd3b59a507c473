"""How a mechanism declares its numbers.

All of them live in one flat array. Kernels see it as a numpy record and Python through these descriptors, so
`m.serotonin` reads the same in both.
"""

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from anima_engine.log.event import Event
from anima_engine.log.layout import Change, Values, by_member, one_of

if TYPE_CHECKING:
    from anima_engine.state import State


class Field:
    name: str
    start: int
    shape: tuple[int, ...] = ()
    at_birth: float

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def stored_name(self) -> str:
        return self.name

    def shown(self, values: Values) -> Iterator[tuple[str, float]]:
        """Its part of a status: names, with values scaled to 0..1."""
        yield from ()


class Number(Field):
    """Bookkeeping: a count, a time, a flag or a weight."""

    def __init__(self, at_birth: float = 0.0) -> None:
        self.at_birth = at_birth

    def __get__(self, mind: Any, owner: type | None = None) -> float:
        value: float = mind.cells[self.start]
        return value

    def __set__(self, mind: Any, value: float) -> None:
        mind.cells[self.start] = value


class OneOf(Number):
    """The place of a member in a list, or -1 for none. It is stored by name, so the list may change."""

    def __init__(self, members: Sequence[str], at_birth: float = 0.0) -> None:
        self.members, self.at_birth = members, at_birth

    @property
    def stored_name(self) -> str:
        return one_of(self.name, self.members)


class Level(Number):
    """A variable of the inner state. It keeps its value at birth when its mechanism is switched off."""

    def __init__(self, at_birth: float, meaning: str, low: float = 0.0, high: float = 1.0) -> None:
        self.at_birth, self.meaning, self.low, self.high = at_birth, meaning, low, high

    def shown(self, values: Values) -> Iterator[tuple[str, float]]:
        yield self.name, (float(values[self.start]) - self.low) / (self.high - self.low)


class Vector(Field):
    """An array. With `labels`, its items are variables of the inner state that run from `low` to 1."""

    def __init__(self, *shape: int, at_birth: float = 0.0, labels: Sequence[str] = (), low: float = 0.0) -> None:
        self.shape, self.at_birth, self.labels, self.low = shape, at_birth, labels, low

    def __get__(self, mind: Any, owner: type | None = None) -> Values:
        values: Values = mind.values
        return values[self.start : self.start + self.size].reshape(self.shape)

    def shown(self, values: Values) -> Iterator[tuple[str, float]]:
        for place, label in enumerate(self.labels, self.start):
            yield f"{self.name}_{label}", (float(values[place]) - self.low) / (1.0 - self.low)


class ByMember(Vector):
    """An array with one number, in each of its rows, for each member of a list. They are stored by name."""

    def __init__(self, members: Sequence[str], *rows: int, at_birth: float = 0.0, shown: bool = False) -> None:
        super().__init__(*rows, len(members), at_birth=at_birth, labels=members if shown else ())
        self.members = members

    @property
    def stored_name(self) -> str:
        return by_member(self.name, self.members)


class Changed(Event, frozen=True, kw_only=True):
    """An event whose outcome includes new numbers."""

    change: Change | None = None
    """Filled in when the event is recorded."""

    def apply(self, state: "State") -> None:
        if self.change:
            state.assign(self.change)

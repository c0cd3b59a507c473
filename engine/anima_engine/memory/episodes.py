"""How much each lived line weighs. Salience sets it, recall and dreams raise it, and it fades with time."""

from collections.abc import Iterable

from msgspec import Struct
from sqlalchemy import select

from anima_engine.log.database import Database
from anima_engine.memory.tables import episodes


class Episode(Struct, frozen=True):
    weight: float = 0.3
    valence: float = 0.0
    arousal: float = 0.0


class Episodes:
    def __init__(self, database: Database) -> None:
        self._connection = database.connection

    def catch_up(self) -> None:
        pass

    def of(self, lines: Iterable[int], now_s: float) -> dict[int, Episode]:
        rows = self._connection.execute(select(episodes).where(episodes.c.payload.in_(list(lines))))
        return {row.payload: Episode(row.weight, row.valence, row.arousal) for row in rows}

"""Which lines hold a word, by SQLite's FTS5 with Porter stemming."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, StaticPool, create_engine

from anima_engine.memory.tables import CREATE_WORD_INDEX, WORD_INDEX
from anima_engine.memory.words import forms

Worded = Iterable[tuple[int, list[str]]]


class WordIndex:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @classmethod
    def in_memory(cls) -> "WordIndex":
        engine = create_engine("sqlite://", poolclass=StaticPool, connect_args={"check_same_thread": False})
        connection = engine.connect()
        connection.exec_driver_sql(CREATE_WORD_INDEX)
        return cls(connection)

    def add(self, lines: Worded) -> None:
        if rows := [(line, " ".join(words)) for line, words in lines]:
            self._connection.exec_driver_sql(f"INSERT INTO {WORD_INDEX}(rowid, words) VALUES (?, ?)", rows)

    def clear(self) -> None:
        self._connection.exec_driver_sql(f"INSERT INTO {WORD_INDEX}({WORD_INDEX}) VALUES ('delete-all')")

    def holding(self, word: str) -> NDArray[np.int64]:
        """The ids of the lines that hold a word from `words`. It is quoted, so it is never query syntax."""
        query = f"SELECT group_concat(rowid) FROM {WORD_INDEX} WHERE {WORD_INDEX} MATCH ?"
        found = self._connection.exec_driver_sql(query, (" OR ".join(f'"{form}"' for form in forms(word)),)).scalar()
        return np.fromstring(found or "", np.int64, sep=",")

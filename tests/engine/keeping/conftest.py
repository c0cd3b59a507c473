import pytest

from anima_engine.history import History
from anima_engine.memory.memory import Memory


@pytest.fixture(scope="session")
def holding():
    """The files under a folder whose bytes hold a word."""

    def holding(folder, word):
        return [path for path in folder.rglob("*") if path.is_file() and word.encode() in path.read_bytes().lower()]

    return holding


@pytest.fixture(scope="session")
def said():
    """The user's messages in a home, oldest first."""

    def said(home):
        with History.open(home) as history:
            lines = Memory(history.database, None).browse(count=10_000)
        return [line.text for line in reversed(lines) if line.kind == "user"]

    return said

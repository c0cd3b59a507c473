"""What forgetting takes with it, and its removal from memory's own tables."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from sqlalchemy import delete, exists, select, update

from anima_engine.errors import AnimaError
from anima_engine.log import erasure
from anima_engine.log.database import Database
from anima_engine.log.payloads import LIVED, Payload, Payloads
from anima_engine.log.schema import payloads
from anima_engine.memory.tables import facts, imported, marks, topics, vectors
from anima_engine.memory.words import cues

ECHO_LINES = 60
"""A line stays in the voice's prompt for fewer lines than this."""


def doomed(database: Database, ids: Iterable[int]) -> list[Payload]:
    """The payloads, what was made from them, and the later replies that repeat their words."""
    taken = erasure.with_derived(database, ids)
    if echoes := _echoes(Payloads(database), taken):
        return erasure.with_derived(database, [*(payload.id for payload in taken), *echoes])
    return taken


def erase(database: Database, ids: Collection[int]) -> None:
    connection = database.connection
    erasure.erase(database, ids)
    speakers = set(connection.scalars(select(imported.c.speaker).distinct()))
    gone = update(imported).where(imported.c.payload.in_(erasure.among(ids)))
    connection.execute(gone.values(fingerprint=None, forgotten=True))
    remaining = ~imported.c.forgotten
    speaking = set(connection.scalars(select(imported.c.speaker).where(remaining).distinct()))
    connection.execute(delete(payloads).where(payloads.c.id.in_(erasure.among(speakers - speaking))))
    if not connection.scalar(select(exists().where(remaining))):
        connection.execute(delete(imported))
    connection.execute(update(marks).values(unscrubbed=True))


def scrub(database: Database) -> None:
    erasure.scrub(database, (facts, topics, imported, vectors))
    database.connection.execute(update(marks).values(unscrubbed=False))


def finish_interrupted(database: Database) -> None:
    """Scrub what a crash, a full disk or a reader left unscrubbed. If that fails again, the next start tries."""
    if database.connection.scalar(select(marks.c.unscrubbed)):
        with suppress(AnimaError):
            scrub(database)


def _echoes(stored: Payloads, taken: list[Payload]) -> list[int]:
    """The companion's lines that hold a word which it can only have had from a line that goes.

    The voice reads the latest lines, so a reply can repeat one for which nothing was recalled.
    """
    going = {payload.id: payload for payload in taken if payload.chat == LIVED}
    echoes: list[int] = []
    reached = 0
    for first in going:
        if first <= reached:
            continue
        known = {word for line in stored.before(first, ECHO_LINES) if line.id not in going for word in cues(line.text)}
        secret: set[str] = set()
        reached, exposed = first - 1, True
        while exposed:
            exposed = False
            for line in stored.after(reached, ECHO_LINES):
                reached, said = line.id, cues(line.text)
                if line.id in going:
                    exposed = True
                    if line.kind == "user" or line.id == first:
                        secret |= said - known
                elif line.kind == "companion" and said & secret:
                    exposed = True
                    echoes.append(line.id)
                else:
                    known |= said
                    secret -= said
    return echoes

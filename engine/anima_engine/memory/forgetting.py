"""What forgetting takes with it, and its removal from memory's own tables."""

from collections import deque
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import cache, lru_cache

from sqlalchemy import delete, exists, select, update

from anima_engine.errors import AnimaError
from anima_engine.log import erasure
from anima_engine.log.database import Database
from anima_engine.log.payloads import LIVED, Payload, Payloads
from anima_engine.log.schema import events, payloads
from anima_engine.log.store import EventStore
from anima_engine.memory.index import Index
from anima_engine.memory.tables import facts, imported, marks, topics, vectors
from anima_engine.memory.words import cues

ECHO_LINES = 60
"""A line stays in the voice's prompt for fewer lines than this."""


def doomed(database: Database, ids: Iterable[int]) -> list[Payload]:
    """The payloads, what was made from them, and the later replies that repeat their words."""
    chosen = erasure.selected(database, ids)
    going = {payload.id: payload for payload in chosen}
    # Chosen so that asking again about the whole result adds nothing to it.
    originals = [payload for payload in chosen if payload.kind == "user"] or chosen[:1]
    words = cache(lambda: {word for payload in originals for word in cues(payload.text)})  # needless if all go
    fresh = chosen
    while fresh:
        found = [made for source, made in erasure.made_from(database, fresh) if _owes(made, source)]
        if all(payload.id in going for payload in found):
            found = _echoes(Payloads(database), going, words)
        fresh = list({payload.id: payload for payload in found if payload.id not in going}.values())
        going |= {payload.id: payload for payload in fresh}
    return [going[payload] for payload in sorted(going)]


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


def scrub(database: Database, index: Index) -> None:
    with database.transaction():
        index.reindex()
    erasure.scrub(database, (facts, topics, imported, vectors))
    database.connection.execute(update(marks).values(scrubbed=EventStore(database).last_seq()))


def finish_interrupted(database: Database, index: Index) -> None:
    """Scrub what a crash, a full disk or a reader left unscrubbed. If that fails again, the next start tries."""
    since = select(marks.c.scrubbed).scalar_subquery()
    if database.connection.scalar(select(exists().where(events.c.type == "Forgotten", events.c.seq > since))):
        with suppress(AnimaError):
            scrub(database, index)


def _owes(made: Payload, source: Payload) -> bool:
    """A pinned fact is at hand for every reply, so only those that use a fact's words go with it."""
    return (source.kind, made.kind) != ("fact", "companion") or not cues(source.text).isdisjoint(cues(made.text))


def _echoes(stored: Payloads, going: dict[int, Payload], words: Callable[[], set[str]]) -> list[Payload]:
    """The companion's lines with one of `words` that, of the lines then in its sight, only those that go had.

    The voice reads the latest lines, so a reply can repeat one for which nothing was recalled.
    """
    gone, echoes, reached = set(going), [], 0
    cues_of = lru_cache(2 * ECHO_LINES)(cues)

    def is_echo(reply: Payload, in_sight: Collection[Payload]) -> bool:
        lost = {word for line in in_sight if line.id in gone for word in cues_of(line.text)}
        repeated = lost & cues_of(reply.text) & words()
        return any(all(line.id in gone for line in in_sight if word in cues_of(line.text)) for word in repeated)

    for first in sorted(line.id for line in going.values() if line.chat == LIVED):
        if first <= reached:
            continue
        in_sight = deque(stored.before(first + 1, ECHO_LINES), ECHO_LINES)
        while any(line.id in gone for line in in_sight) and (later := stored.after(in_sight[-1].id, ECHO_LINES)):
            for line in later:
                if line.kind == "companion" and line.id not in gone and is_echo(line, in_sight):
                    gone.add(line.id)
                    echoes.append(line)
                in_sight.append(line)
        reached = in_sight[-1].id
    return echoes

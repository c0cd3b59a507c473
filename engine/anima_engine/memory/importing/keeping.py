"""Stores imported messages once each, and learns the facts that the user stated in them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from hashlib import blake2b
from itertools import groupby

from sqlalchemy import bindparam, exists, func, insert, or_, select

from anima_engine.log.database import Database
from anima_engine.log.payloads import LIVED, Payload, Payloads
from anima_engine.log.schema import payloads
from anima_engine.memory.facts import Facts
from anima_engine.memory.importing.message import Message, in_zone
from anima_engine.memory.reading.facts import stated
from anima_engine.memory.tables import imported

_KNOWN = select(
    or_(
        exists().where(imported.c.fingerprint == bindparam("fingerprint")),
        exists().where(imported.c.place == bindparam("place"), imported.c.forgotten),
    )
)
_INSERT = insert(imported)


def keep(database: Database, messages: Iterable[Message], seq: int, zone: tzinfo | None) -> tuple[int, int]:
    """Inside the transaction that appends event `seq`. Returns the counts of new messages and of new facts."""
    connection, stored = database.connection, Payloads(database)
    before = connection.scalar(select(func.max(payloads.c.id))) or 0
    chat = max(LIVED, connection.scalar(select(func.max(payloads.c.chat))) or LIVED)
    named = select(payloads.c.text, payloads.c.id).where(payloads.c.id.in_(select(imported.c.speaker)))
    speakers = {"": 0} | dict(connection.execute(named).all())
    own = connection.execute(select(payloads.c.at_s, payloads.c.text).where(payloads.c.chat == LIVED))
    lived = {hash(tuple(line)) for line in own}  # its own export may be brought back
    added = 0
    for _, conversation in groupby(messages, lambda message: message.chat):
        chat += 1
        for message, identity in _identified(conversation):
            at, text, name = in_zone(message.at, zone), _storable(message.text), _storable(message.speaker)
            if hash((int(at.timestamp()), text)) in lived or connection.scalar(_KNOWN, identity):
                continue
            if name not in speakers:
                speakers[name] = stored.add("profile", name, seq=seq, at=at)
            line = stored.add("user" if message.user else "companion", text, seq=seq, at=at, chat=chat)
            connection.execute(_INSERT, identity | {"payload": line, "speaker": speakers[name], "forgotten": False})
            added += 1
    return added, _learn(database, before, seq)


def lines_of(database: Database, speaker: str) -> dict[str, int]:
    """The ids of an imported speaker's lines, by their text."""
    named = select(payloads.c.id).where(payloads.c.kind == "profile", payloads.c.text == speaker)
    lines = select(payloads.c.text, payloads.c.id).join(imported, imported.c.payload == payloads.c.id)
    return dict(database.connection.execute(lines.where(imported.c.speaker.in_(named))).all())


def _identified(conversation: Iterable[Message]) -> Iterator[tuple[Message, dict[str, int]]]:
    """A fingerprint of each message's content, and one of its place, which tells nothing of the text.

    Dates may be as coarse as a day, so equal messages with one date are told apart by their count.
    """
    for at, together in groupby(conversation, lambda message: message.at):
        seen: Counter[int] = Counter()
        for position, message in enumerate(together):
            content = _digest(at.isoformat(timespec="seconds"), message.user, message.speaker, message.text)
            seen[content] += 1
            yield (
                message,
                {"fingerprint": _digest(content, seen[content]), "place": _digest(message.chat, at, position)},
            )


def _learn(database: Database, after: int, seq: int) -> int:
    """In the order in which they were said, whatever the order of the file."""
    connection, stored, facts = database.connection, Payloads(database), Facts(database)
    lines = select(payloads.c.id).where(payloads.c.id > after, payloads.c.kind == "user")
    learned = 0
    for line in connection.scalars(lines.order_by(payloads.c.at_s, payloads.c.id)).all():
        message: Payload | None = stored.get(line)
        assert message is not None
        learned += sum(facts.learn(statement, message, seq) is not None for statement in stated(message.text))
    return learned


def _digest(*parts: object) -> int:
    joined = "\0".join(map(str, parts)).encode(errors="surrogatepass")
    return int.from_bytes(blake2b(joined, digest_size=8).digest(), signed=True)


def _storable(text: str) -> str:
    """JavaScript cuts strings in the middle of an emoji, and SQLite takes no half of one."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")

"""The topics of messages, and the occasions ahead that become follow-ups."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import bindparam, insert, select

from anima_engine.log.database import Database
from anima_engine.log.payloads import Payload, Payloads
from anima_engine.log.schema import payloads
from anima_engine.memory.intake import FollowUp
from anima_engine.memory.reading.boundaries import closes_subject
from anima_engine.memory.reading.occasions import Occasion, planned, revised
from anima_engine.memory.reading.topics import topic_of
from anima_engine.memory.tables import topics
from anima_engine.memory.words import cues

_OCCASION = "occasion:"
"""Sets the keys of occasions apart from those of topics. Each occasion has a payload of its own."""

_INSERT = insert(topics)
_BY_KEY = select(topics.c.payload).where(topics.c.key == bindparam("key"))
_BY_ID = select(topics.c.key, payloads.c.text).join_from(topics, payloads).where(topics.c.payload == bindparam("id"))


def _cues(text: str) -> set[str]:
    return cues(text.replace("’", "'").replace("'s", ""))


class Subjects:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._payloads = Payloads(database)

    def topic(self, message: Payload, pending: Sequence[FollowUp]) -> int | None:
        """An awaited occasion is no topic: it is asked about once, afterwards."""
        topic = topic_of(message.text)
        awaited = {self._payloads.text(waiting.topic).split()[-1] for waiting in pending}
        if topic is None or topic.phrase.split()[-1] in awaited:
            return None
        return self.known(topic.key) or self._add(topic.key, topic.phrase, message)

    def known(self, key: str) -> int | None:
        topic: int | None = self._database.value(_BY_KEY, key=key)
        return topic

    def follow_up(
        self, message: Payload, now: datetime, pending: Sequence[FollowUp]
    ) -> tuple[tuple[FollowUp, ...], tuple[int, ...]]:
        """The follow-ups that a message adds or moves, and the topics of those that are over or were forgotten."""
        known: dict[str, tuple[int, Occasion]] = {}
        settled = []
        for waiting in sorted(pending, key=lambda follow_up: follow_up.message):
            if rows := self._database.run(_BY_ID, id=waiting.topic):
                key, phrase = rows[0][0].removeprefix(_OCCASION), rows[0][1]
                known[key] = waiting.topic, Occasion(key, phrase, datetime.fromtimestamp(waiting.due_s, now.tzinfo))
            else:
                settled.append(waiting.topic)
        if closes_subject(message.text):
            return (), (*settled, *(waiting.topic for waiting in self.named(message, pending)))
        awaited = [occasion for _, occasion in known.values()]
        due = {known[revision.key][0]: revision.due for revision in revised(message.text, now, awaited)}
        for occasion in planned(message.text, now, awaited):
            same = known.get(occasion.key)
            due[same[0] if same else self._add(_OCCASION + occasion.key, occasion.phrase, message)] = occasion.due
        noted = tuple(FollowUp(topic, message.id, int(when.timestamp())) for topic, when in due.items() if when)
        return noted, (*settled, *(topic for topic, when in due.items() if when is None))

    def named(self, message: Payload, pending: Sequence[FollowUp]) -> list[FollowUp]:
        """The pending follow-ups whose occasion shares a telling word with the message."""
        about = _cues(message.text)
        return [waiting for waiting in pending if about & _cues(self._payloads.text(waiting.topic))]

    def _add(self, key: str, phrase: str, message: Payload) -> int:
        payload = self._payloads.add("topic", phrase, seq=message.seq, at=message.at, derived_from=[message.id])
        self._database.run(_INSERT, payload=payload, key=key)
        return payload

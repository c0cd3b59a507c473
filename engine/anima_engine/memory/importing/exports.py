"""The JSON exports of other programs. Each record says by its fields whose it is, and a faulty one spoils no other."""

from collections.abc import Iterable, Iterator
from io import BufferedReader
from typing import Any

from msgspec import ValidationError

from anima_engine.memory.importing import characterai, chatgpt, claude
from anima_engine.memory.importing.message import LeftOut, Malformed, Message
from anima_engine.memory.importing.records import records

_READERS = {
    "mapping": chatgpt.messages,
    "chat_messages": claude.messages,
    "msgs": characterai.history,
    "turns": characterai.history,
}
_OF_A_MESSAGE = {"raw_content", "candidates"}


def messages(file: BufferedReader) -> Iterator[Message | LeftOut]:
    loose, noun, number = characterai.Loose(), "conversation", 1
    try:
        for record in records(file):
            fields = record if isinstance(record, dict) else {}
            noun = "message" if _OF_A_MESSAGE & fields.keys() else noun
            try:
                found = list(_read(fields, loose))
            except (Malformed, ValidationError) as error:
                found = [LeftOut(f"{noun}{{}} that could not be read", f"{noun} {number}: {error}")]
            yield from found
            loose.check_size()
            number += 1
    except Malformed as error:
        raise Malformed(f"{noun} {number}: {error}") from None
    yield from loose.messages()


def _read(fields: dict[str, Any], loose: characterai.Loose) -> Iterable[Message | LeftOut]:
    if _OF_A_MESSAGE & fields.keys():
        loose.add(fields)
        return ()
    for name, reader in _READERS.items():
        if fields.get(name) is not None:
            return reader(fields)
    raise Malformed("it holds no messages")

"""ChatGPT exports: an array of conversations, each a tree of which one branch is current."""

import codecs
import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import IO, Any

from ijson import JSONError, ObjectBuilder, basic_parse
from msgspec import Struct, convert, field

from anima_engine.memory.importing.message import Malformed, Message, from_epoch, plausible

MAX_CONVERSATION_BYTES = 64_000_000
"""One conversation at a time is held in memory."""
MAX_CONTAINERS = 1_000_000
"""Of objects and arrays in one conversation, some 50,000 messages. Empty ones take 20 times their size in memory."""
MAX_DEPTH = 200
READ_BYTES = 2**20
"""The parser scans an unfinished string again at each read, so small reads make a long one slow to refuse."""

_SPOKEN = {"text", "multimodal_text"}
_WHOLE_EMOJI = rb"\ud83d\ude00"
_ESCAPE = re.compile(rb"(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..", re.IGNORECASE)
_CITATION = re.compile("\ue200[^\ue201]*\ue201|[\ue200-\ue206]|【\\d+(:\\d+)?†[^】]*】")


class _Author(Struct):
    role: str = ""

    def __post_init__(self) -> None:
        self.role = self.role.strip(" .").lower()


class _Content(Struct):
    content_type: str = "text"
    parts: list[Any] | None = None


class _Message(Struct):
    author: _Author = field(default_factory=_Author)
    content: _Content | None = None
    create_time: float | datetime | None = None
    recipient: str | None = None
    channel: str | None = None
    metadata: dict[str, Any] | None = None


class _Node(Struct):
    parent: str | None = None
    message: _Message | None = None


class _Conversation(Struct):
    mapping: dict[str, _Node]
    current_node: str | None = None
    id: str | None = None
    conversation_id: str | None = None
    create_time: float | datetime | None = None
    update_time: float | datetime | None = None
    is_do_not_remember: bool | None = None


class _Metered:
    """Counts the bytes read since the last whole conversation, and mends halves of emoji, which the parser refuses."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.held = file, 0

    def read(self, size: int) -> bytes:
        chunk = bytearray()
        while more := self._file.read(size):
            chunk += more
            self.held += len(more)
            if self.held > MAX_CONVERSATION_BYTES:
                raise Malformed(f"it is larger than the limit of {MAX_CONVERSATION_BYTES // 10**6} MB")
            if b"\\" not in chunk[-len(_WHOLE_EMOJI) :]:  # else an escape may be cut in two
                break
        return _ESCAPE.sub(lambda found: found[1] or rb"\ufffd", chunk)


def messages(file: IO[bytes]) -> Iterator[Message]:
    if file.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
        file.seek(0)
    metered, number = _Metered(file), 1
    try:
        for fields in _conversations(basic_parse(metered, buf_size=READ_BYTES)):
            yield from _spoken(convert(fields, _Conversation, strict=False))
            metered.held, number = 0, number + 1
    except JSONError as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        raise Malformed(f"conversation {number}: it is not valid JSON ({cause.splitlines()[0].rstrip('.')})") from None
    except (Malformed, ValueError) as error:
        raise Malformed(f"conversation {number}: {error}") from None


def _conversations(events: Iterator[tuple[str, Any]]) -> Iterator[Any]:
    """The items of the array, of the object's "conversations", or else the object itself.

    Not `ijson.items`, whose memory grows with the square of a file's nesting.
    """
    builder, depth, item_depth, containers = ObjectBuilder(), 0, 0, 0
    for event, value in events:
        if depth == 0 and event == "start_array":
            item_depth = 1
        if depth == 1 and event == "map_key" and (item_depth or value == "conversations"):
            builder, item_depth = ObjectBuilder(), 2 if value == "conversations" else MAX_DEPTH
        depth -= event in {"end_map", "end_array"}
        if depth >= item_depth:
            builder.event(event, float(value) if isinstance(value, Decimal) else value)
            if depth == item_depth and event not in {"start_map", "start_array"}:
                containers = 0
                yield builder.value
        if event in {"start_map", "start_array"}:
            depth, containers = depth + 1, containers + 1
            if depth == MAX_DEPTH:
                raise Malformed("its JSON is nested too deeply")
            if containers > MAX_CONTAINERS:
                raise Malformed(f"it is past the limit of {MAX_CONTAINERS:,} objects and arrays")


def _spoken(conversation: _Conversation) -> Iterator[Message]:
    if conversation.is_do_not_remember:
        return
    branch = _current_branch(conversation)
    dates = (conversation.create_time, *(message.create_time for message in branch), conversation.update_time)
    written = began = next(filter(None, dates), None)
    for message in branch:
        written = message.create_time or written
        if text := _text(message):
            user = message.author.role == "user"
            chat = conversation.conversation_id or conversation.id or str(began)
            yield Message(chat, user, "" if user else "ChatGPT", text, _date(written))


def _current_branch(conversation: _Conversation) -> list[_Message]:
    """Oldest first. Where the export names no current node that exists, the latest leaf stands in."""
    nodes, current = conversation.mapping, conversation.current_node
    if current not in nodes:
        parents = {node.parent for node in nodes.values()}
        leaves = [name for name in nodes if name not in parents] or list(nodes)
        current = max(reversed(leaves), key=lambda name: _written_s(nodes[name]), default=None)
    walked: dict[str, _Node] = {}
    while current in nodes and current not in walked:
        assert current is not None
        walked[current] = nodes[current]
        current = nodes[current].parent
    return [node.message for node in reversed(walked.values()) if node.message]


def _written_s(node: _Node) -> float:
    return _date(node.message.create_time).timestamp() if node.message and node.message.create_time else 0.0


def _text(message: _Message) -> str:
    """Empty unless the user wrote it or was shown it as an answer."""
    hidden = (message.metadata or {}).get("is_visually_hidden_from_conversation") or message.channel == "analysis"
    if hidden or message.author.role not in {"user", "assistant"} or message.recipient not in {None, "all"}:
        return ""
    if message.content is None or message.content.content_type not in _SPOKEN:
        return ""
    parts = (part.get("text") if isinstance(part, dict) else part for part in message.content.parts or ())
    text = "\n".join(part for part in parts if isinstance(part, str) and part.strip())
    return text if message.author.role == "user" else _CITATION.sub("", text)


def _date(written: float | datetime | None) -> datetime:
    if written is None:
        raise Malformed('neither it nor its messages have a "create_time"')
    try:
        return plausible(written if isinstance(written, datetime) else from_epoch(written))
    except ValueError:
        raise Malformed(f'the "create_time" {written} is not a date') from None

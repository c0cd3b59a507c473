"""ChatGPT exports: an array of conversations, each a tree of which one branch is current."""

import codecs
import re
from collections.abc import Iterator
from datetime import datetime
from typing import IO, Any

import ijson
from msgspec import Struct, ValidationError, convert, field

from anima_engine.memory.importing.message import Malformed, Message, from_epoch, plausible

MAX_CONVERSATION_BYTES = 64_000_000
"""One conversation at a time is held in memory."""

_SPOKEN = {"text", "multimodal_text"}
_CITATION = re.compile("\ue200[^\ue201]*\ue201|[\ue200-\ue206]|【\\d+(:\\d+)?†[^】]*】")


class _Author(Struct):
    role: str = ""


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
    """Counts the bytes read since the last whole conversation."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.held = file, 0

    def read(self, size: int) -> bytes:
        chunk = self._file.read(size)
        self.held += len(chunk)
        if self.held > MAX_CONVERSATION_BYTES:
            raise Malformed(f"it is larger than the limit of {MAX_CONVERSATION_BYTES // 10**6} MB")
        return chunk


def messages(file: IO[bytes], opening: bytes) -> Iterator[Message]:
    """`opening` is the start of the file, which has not been consumed."""
    if opening.startswith(codecs.BOM_UTF8):
        file.read(len(codecs.BOM_UTF8))
    wrapped = opening.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")
    prefix = "item" if not wrapped else "conversations.item" if b'"conversations"' in opening else ""
    metered, number = _Metered(file), 1
    try:
        for fields in ijson.items(metered, prefix, use_float=True):
            yield from _spoken(convert(fields, _Conversation, strict=False))
            metered.held, number = 0, number + 1
    except ijson.JSONError as error:
        cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        raise Malformed(f"conversation {number}: it is not valid JSON ({cause.splitlines()[0].rstrip('.')})") from None
    except (Malformed, ValidationError, UnicodeError) as error:
        raise Malformed(f"conversation {number}: {error}") from None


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

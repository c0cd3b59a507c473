"""The conversations of a Claude export."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert

from anima_engine.memory.importing.branches import current_branch
from anima_engine.memory.importing.message import Date, LeftOut, Message, date_of, dated

_ROOT = "00000000-0000-4000-8000-000000000000"
_SPOKEN = {"text", "voice_note"}
"""The other blocks hold thinking, the use of tools, and what the app added to the prompt."""
_UNSHOWN = re.compile(
    r"(?:```\n)?This block is not supported on your current device yet\.(?:\n```)?"
    r"|<antThinking>.*?(?:</antThinking>|\Z)|</?antArtifact\b[^<>]*>",
    re.DOTALL,
)


class _Message(Struct):
    uuid: str | None = None
    parent_message_uuid: str | None = None
    sender: str = ""
    text: str | None = None
    content: list[dict[str, Any]] | str | None = None
    created_at: Date = None
    attachments: list[Any] | None = None
    files: list[Any] | None = None

    def __post_init__(self) -> None:
        self.sender = self.sender.strip(" .").lower()


class _Conversation(Struct):
    chat_messages: list[_Message]
    uuid: str | None = None
    current_leaf_message_uuid: str | None = None
    created_at: Date = None
    updated_at: Date = None


def messages(fields: dict[str, Any]) -> Iterator[Message | LeftOut]:
    conversation = convert(fields, _Conversation, strict=False)
    branch = _branch(conversation)
    dates = dated([message.created_at for message in branch], conversation.created_at, conversation.updated_at)
    for message, written in zip(branch, dates, strict=True):
        # An export lists a document under both names.
        if attached := max(len(message.attachments or ()), len(message.files or ())):
            yield LeftOut("attached file{}", times=attached)
        if message.sender not in {"human", "user", "assistant"}:
            yield LeftOut("message{} of an unknown sender", f"a message whose sender is {message.sender[:40]!r}")
        elif text := _text(message):
            user, chat = message.sender != "assistant", conversation.uuid or str(dates[0])
            yield Message(chat, user, "" if user else "Claude", text, date_of(written))


def _branch(conversation: _Conversation) -> list[_Message]:
    """Older exports name no parents. There each message follows the one before it."""
    nodes: dict[str, _Message] = {}
    for place, message in enumerate(conversation.chat_messages):
        nodes[message.uuid if message.uuid and message.uuid not in nodes else f"#{place}"] = message
    linked = any(message.parent_message_uuid in nodes for message in nodes.values())
    parents: dict[str, str | None] = {}
    for before, (name, message) in zip((None, *nodes), nodes.items(), strict=False):
        parent = message.parent_message_uuid
        parents[name] = parent if parent in nodes or (linked and parent == _ROOT) else before
    current = conversation.current_leaf_message_uuid
    return [nodes[name] for name in current_branch(parents, current, lambda name: nodes[name].created_at)]


def _text(message: _Message) -> str:
    """An answer's `text` has its thinking folded in, so it serves only where there are no blocks."""
    blocks = [{"text": message.content}] if isinstance(message.content, str) else message.content or []
    parts = [block.get("text") for block in blocks if str(block.get("type", "text")) in _SPOKEN]
    spoken = [part for part in parts if isinstance(part, str) and part.strip()]
    if message.sender != "assistant":
        return "\n\n".join(spoken) or (message.text if message.text and message.text.strip() else "")
    shown = (_UNSHOWN.sub("", part).strip() for part in (spoken if blocks else [message.text or ""]))
    return "\n\n".join(filter(None, shown))

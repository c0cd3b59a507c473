"""The conversations of a ChatGPT export."""

import json
import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct, convert, field

from anima_engine.memory.importing.branches import current_branch
from anima_engine.memory.importing.message import Date, LeftOut, Message, date_of, dated

_ROLES = {"user", "assistant", "system", "developer", "tool"}
_SPOKEN = {"text", "multimodal_text"}
_MARKUP = re.compile("\ue200([^\ue200\ue201]*)\ue201|[\ue200-\ue206]|【\\d+(?::\\d+)?†[^【】]*】")
_NAMING, _LINKING = {"entity", "product_entity", "product"}, {"url", "link", "link_title", "video"}
"""The marks that stand for words in a sentence. The others are citations, pictures and widgets."""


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
    create_time: Date = None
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
    create_time: Date = None
    update_time: Date = None
    is_do_not_remember: bool | None = None


def messages(fields: dict[str, Any]) -> Iterator[Message | LeftOut]:
    conversation = convert(fields, _Conversation, strict=False)
    if conversation.is_do_not_remember:
        yield LeftOut("conversation{} marked not to be remembered")
        return
    said = {name: node.message for name, node in conversation.mapping.items() if node.message}
    parents = {name: node.parent for name, node in conversation.mapping.items()}
    names = current_branch(parents, conversation.current_node, lambda name: said.get(name, _Message()).create_time)
    branch = [said[name] for name in names if name in said]
    dates = dated([message.create_time for message in branch], conversation.create_time, conversation.update_time)
    named = conversation.conversation_id or conversation.id
    for message, written in zip(branch, dates, strict=True):
        if message.author.role not in _ROLES and _written(message):
            yield LeftOut("message{} of an unknown sender", f"a message whose role is {message.author.role[:40]!r}")
        elif text := _text(message):
            user, chat = message.author.role == "user", named or str(conversation.create_time or dates[0])
            stamped = bool(named and message.create_time and _MARKUP.search(_written(message)))
            yield Message(chat, user, "" if user else "ChatGPT", text, date_of(written), stamped)


def _text(message: _Message) -> str:
    """Empty unless the user wrote it or was shown it as an answer."""
    hidden = (message.metadata or {}).get("is_visually_hidden_from_conversation") or message.channel == "analysis"
    if hidden or message.author.role not in {"user", "assistant"} or message.recipient not in {None, "all"}:
        return ""
    if message.content is None or message.content.content_type not in _SPOKEN:
        return ""
    return _written(message) if message.author.role == "user" else _MARKUP.sub(_shown, _written(message))


def _written(message: _Message) -> str:
    parts = (message.content and message.content.parts) or ()
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    return "\n".join(text for text in texts if isinstance(text, str) and text.strip())


def _shown(mark: re.Match[str]) -> str:
    kind, label, *_ = f"{mark[1] or ''}\ue202".split("\ue202")
    if kind not in _NAMING or not label.startswith("["):
        return label if kind in _NAMING | _LINKING else ""
    try:
        name = json.loads(label)[1]
    except (ValueError, IndexError, RecursionError):
        return ""
    return name if isinstance(name, str) else ""

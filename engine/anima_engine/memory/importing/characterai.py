"""Character.AI's chats: the histories and turns that browser extensions save, and the official export's messages."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any

from msgspec import Struct, convert, field

from anima_engine.memory.importing.message import Date, Malformed, Message, date_of, dated

MAX_HELD_CHARACTERS = 500_000_000
"""The messages of all chats come mixed, so they are held until the file ends."""
OVERHEAD_CHARACTERS = 200

# What makes a reading of the sides unlikely. A character answers within seconds, and a person needs some to type.
LONGEST_ANSWER_S, SHORTEST_TYPING_S = 15, 4
_SLOW_ANSWER = _INSTANT_TYPING = 3
_CHARACTER_AGAIN, _USER_BEGINS, _USER_AGAIN = 4, 5, 8


class _Author(Struct):
    is_human: bool | None = None
    name: str | None = None


class _Candidate(Struct):
    candidate_id: str | None = None
    raw_content: str | None = None


class _TurnKey(Struct):
    chat_id: str = ""


class _Said(Struct):
    """One message, under the names of any of the three."""

    text: str | None = None
    raw_content: str | None = None
    candidates: list[_Candidate] = []
    primary_candidate_id: str | None = None
    src: _Author | None = None
    author: _Author | None = None
    src__is_human: bool | None = None
    src__name: str | None = None
    is_alternative: bool | None = None
    chat_id: str | None = None
    turn_key: _TurnKey = field(default_factory=_TurnKey)
    create_time: Date = None
    created: Date = None


class _History(Struct):
    msgs: list[_Said] = []
    turns: list[_Said] = []
    external_id: str | None = None
    created: Date = None
    last_interaction: Date = None


def history(fields: dict[str, Any]) -> list[Message]:
    """Its messages mostly have no dates of their own."""
    chat = convert(fields, _History, strict=False)
    turns = sorted(chat.turns, key=lambda said: date_of(said.create_time).timestamp())
    shown = [said for said in (*chat.msgs, *turns) if not said.is_alternative and _text(said).strip()]
    dates = dated([said.create_time or said.created for said in shown], chat.created, chat.last_interaction)
    name = chat.external_id or str(dates[:1])
    return _with_sides([_message(said, name, date_of(date)) for said, date in zip(shown, dates, strict=True)])


class Loose:
    """Gathers messages that come in one list, in any order and from any chat."""

    def __init__(self) -> None:
        self._chats, self._held = defaultdict[str, list[Message]](list), 0

    def add(self, fields: dict[str, Any]) -> None:
        said = convert(fields, _Said, strict=False)
        if _text(said).strip():
            message = _message(said, said.chat_id or said.turn_key.chat_id, date_of(said.create_time))
            self._chats[message.chat].append(message._replace(stamped=message.guessed))
            self._held += len(message.text) + OVERHEAD_CHARACTERS

    def check_size(self) -> None:
        if self._held > MAX_HELD_CHARACTERS:
            raise Malformed(f"the file is past the limit of {MAX_HELD_CHARACTERS // 10**6} MB for Character.AI")

    def messages(self) -> Iterator[Message]:
        for chat in self._chats.values():
            yield from _with_sides(sorted(chat, key=lambda message: message.at.timestamp()))


def _message(said: _Said, chat: str, at: datetime) -> Message:
    author = said.src or said.author or _Author(said.src__is_human, said.src__name)
    # A turn names its author, and leaves out an `is_human` that is false.
    guessed = author.is_human is None and not (said.author and said.author.name)
    speaker = "" if author.is_human else author.name or ""
    return Message(chat, bool(author.is_human), speaker, _text(said), at, guessed=guessed)


def _text(said: _Said) -> str:
    """Of several candidates, the one that the user kept."""
    kept = [each for each in said.candidates if each.candidate_id == said.primary_candidate_id] or said.candidates
    return (kept[-1].raw_content if kept else said.raw_content or said.text) or ""


def _with_sides(chat: list[Message]) -> list[Message]:
    if not any(message.guessed for message in chat):
        return chat
    gaps_s = [then.at.timestamp() - first.at.timestamp() for first, then in pairwise(chat)]
    return [
        message._replace(user=user, speaker="" if user else "Character.AI") if message.guessed else message
        for message, user in zip(chat, _likeliest_sides(gaps_s), strict=True)
    ]


def _likeliest_sides(gaps_s: Sequence[float]) -> list[bool]:
    """True for the user. By Viterbi's method, so that one regenerated answer does not swap all the later sides."""
    by_character, by_user, came_from_user = 0, _USER_BEGINS, []
    for gap_s in gaps_s:
        answers = by_user + _SLOW_ANSWER * (gap_s > LONGEST_ANSWER_S)
        types = by_character + _INSTANT_TYPING * (gap_s < SHORTEST_TYPING_S)
        character_again, user_again = by_character + _CHARACTER_AGAIN, by_user + _USER_AGAIN
        came_from_user.append((answers <= character_again, user_again < types))
        by_character, by_user = min(answers, character_again), min(types, user_again)
    sides = [by_user < by_character]
    for step in reversed(came_from_user):
        sides.append(step[sides[-1]])
    return sides[::-1]

"""Gives a companion the name, persona and lore of a character card."""

import re
from datetime import UTC
from hashlib import blake2b

from msgspec import Struct
from msgspec.structs import replace

from anima_engine.companion import LONGEST_PROFILE_TEXT, Companion
from anima_engine.keeping.cards import Card
from anima_engine.keeping.events import LoreImported
from anima_engine.keeping.pictures import set_picture
from anima_engine.memory.importing.keeping import keep
from anima_engine.memory.importing.message import Message

READ_CHARACTERS = 1000
"""About how much of a persona fits a voice's prompt."""
NAMELESS_USER = "your friend"
LORE_SPEAKER = "Lorebook"

_PLACEHOLDER = re.compile(
    r"(?P<char>\{\{\s*char\s*\}\}|<bot>|<char>)|(?P<user>\{\{\s*user\s*\}\}|<user>)"
    r"|<start>|\{\{(?://|comment:|hidden_key:)[^{}]*\}\}",
    re.IGNORECASE,
)


class Adopted(Struct, frozen=True, kw_only=True):
    name: str
    persona: str
    lore: int
    """How many entries are new to its memory."""
    overflow: int
    """The characters at the end of the persona that were past its limit, and are kept as lore."""
    unused: tuple[str, ...]


def preview(companion: Companion, card: Card) -> Adopted:
    """What `adopt` would give if all the lore were new. It changes nothing."""
    return _worded(companion, card)[0]


def adopt(companion: Companion, card: Card) -> Adopted:
    """Its past and its state stay as they are. Adopting the same card again adds nothing."""
    before, (adopted, lore) = companion.profile(), _worded(companion, card)
    companion.catch_up()
    learned = _learn(companion, lore)
    companion.set_profile(replace(before, name=adopted.name, persona=adopted.persona))
    if card.picture or adopted.name != before.name:  # another character does not keep the last one's face
        set_picture(companion, card.picture)
    return replace(adopted, lore=learned)


def _worded(companion: Companion, card: Card) -> tuple[Adopted, list[str]]:
    before = companion.profile()
    name = card.name or before.name
    user = before.user_name or companion.memory.user_name() or NAMELESS_USER

    def filled(text: str) -> str:
        names = {"char": card.nickname or name, "user": user}
        return _PLACEHOLDER.sub(lambda found: names.get(found.lastgroup or "", ""), text).strip()

    # The manner comes last, because a voice that lacks the room leaves out the middle.
    whole = "\n\n".join(filter(None, (filled(card.description), filled(card.personality))))
    # A scene and its example chats are of a past that never was, so they serve only where there is nothing else.
    scene = {"scenario": filled(card.scenario), "example chats": filled(card.examples)}
    unused = [what for what, text in scene.items() if text and whole]
    whole = whole or "\n\n".join(filter(None, scene.values()))
    persona, overflow = _split(whole)
    lore = [text for text in (*map(filled, card.lore), *overflow.split("\n\n")) if text.strip()]
    unused += card.others
    return Adopted(name=name, persona=persona, lore=len(lore), overflow=len(overflow), unused=tuple(unused)), lore


def _split(text: str) -> tuple[str, str]:
    if len(text) <= LONGEST_PROFILE_TEXT:
        return text, ""
    ends = (text.rfind(end, LONGEST_PROFILE_TEXT // 2, LONGEST_PROFILE_TEXT) for end in ("\n", " "))
    cut = next((end for end in ends if end > 0), LONGEST_PROFILE_TEXT)
    return text[:cut].strip(), text[cut:].strip()


def _learn(companion: Companion, lore: list[str]) -> int:
    """As imported lines of its own, from which no fact about the user is ever read. They date from its birth."""
    journal = companion.journal
    born = next(journal.events.read(0, 1)).at
    book = blake2b("\0".join(lore).encode(), digest_size=8).hexdigest()
    lines = [Message(book, False, LORE_SPEAKER, text, born) for text in dict.fromkeys(lore)]
    with journal.transaction():
        added, _ = keep(journal.database, lines, journal.next_seq, UTC)
        if added:
            journal.append(LoreImported(added))
    return added

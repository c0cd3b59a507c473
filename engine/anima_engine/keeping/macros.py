"""Resolves the placeholders in a card's text: the names, and the curly-braced macros of the V3 specification."""

import re
from random import Random
from typing import NamedTuple

NAMELESS_USER = "your friend"
NAMELESS_SPEAKER = "User"
MAX_NESTING = 20

# The names stand as one character each until the end, so that a comma or a brace in one is never read as syntax.
_CHAR, _USER = "\x01", "\x02"
_ANGLED = re.compile("(<bot>|<char>)|<user>", re.IGNORECASE)
_BRACES = re.compile(r"(\{\{(?!\{)|\}\})")
_MACRO = re.compile(r"\s*(//|\w+)\s*(:{0,2})(.*)", re.DOTALL)
_SILENT = {"//", "comment", "hidden_key", "original", "trim", "noop", "banned", "setvar", "setglobalvar"}
_DICE = re.compile(r"(?:(\d{0,2})d)?([1-9]\d{0,8})([+-]\d{1,9})?")
_NEXT_CHAT = re.compile(r"<start>|\bEND_OF_DIALOG\b", re.IGNORECASE)
_LABELLED = re.compile(r"([^:*\"“]{1,60}):\s*(.*)")
_ADDRESSED = re.compile(
    rf"(^|[,.!?…\"“]\s*|\b(?:hi|hey|hello|dear|morning|evening|back)\s+){_USER}(?=[,.!?…~\"”]|$)", re.I
)
_UNSHOWN = re.compile(r"!\[[^\[\]\n]*\]\([^()\s]*\)|<!--[^<>]*-->|<img\b[^<>]*>", re.IGNORECASE)


class Names(NamedTuple):
    name: str
    nickname: str = ""
    user: str = ""


def prose(text: str, names: Names) -> str:
    return _named(_NEXT_CHAT.sub("", _expanded(text)), names, NAMELESS_USER)


def greeting(text: str, names: Names) -> str:
    """Without its pictures, which are addresses. It is said to the user, so one with no name is not "your friend"."""
    text = _UNSHOWN.sub("", _NEXT_CHAT.sub("", _expanded(text))).strip().removeprefix(f"{_CHAR}:")
    return _named(text if names.user else _ADDRESSED.sub(r"\1friend", text), names, "the visitor")


def dialogue(text: str, names: Names) -> str:
    """One line of "Name: text" for each turn, and a blank line between chats."""
    user = names.user or NAMELESS_SPEAKER
    speakers = dict.fromkeys((_USER, "you", "user", user.casefold()), user)
    speakers |= dict.fromkeys((_CHAR, names.name.casefold(), names.nickname.casefold() or _CHAR), names.name)
    chats = []
    for chat in _NEXT_CHAT.split(_expanded(text)):
        turns: list[list[str]] = []
        for row in filter(None, map(str.strip, chat.splitlines())):
            labelled = _LABELLED.fullmatch(row)
            if labelled and (speaker := speakers.get(labelled[1].strip().casefold())):
                turns.append([f"{speaker}:", labelled[2]])
            elif turns:
                turns[-1].append(row)
            else:
                turns.append([f"{names.name}:", row])
        chats.append("\n".join(" ".join(filter(None, turn)) for turn in turns if any(turn[1:])))
    return _named("\n\n".join(filter(None, chats)), names, NAMELESS_USER)


def _named(text: str, names: Names, nameless: str) -> str:
    return text.translate({ord(_CHAR): names.nickname or names.name, ord(_USER): names.user or nameless}).strip()


def _expanded(text: str) -> str:
    """Innermost first. The text seeds its own choices, so a card always gives the same persona."""
    text = _ANGLED.sub(lambda found: _CHAR if found[1] else _USER, text.replace(_CHAR, "").replace(_USER, ""))
    if "{{" not in text:
        return text
    chance, levels = Random(text), [list[str]()]
    for piece in _BRACES.split(text):
        if piece == "{{" and len(levels) <= MAX_NESTING:
            levels.append([])
        elif piece == "}}" and len(levels) > 1:
            inside = "".join(levels.pop())
            levels[-1].append(_value(inside, chance))
        else:
            levels[-1].append(piece)
    return "{{".join(map("".join, levels))


def _value(inside: str, chance: Random) -> str:
    """A macro that is not known stays as it was written."""
    name, colons, rest = found.groups() if (found := _MACRO.fullmatch(inside)) else ("", "", "")
    name = name.lower()
    if name in _SILENT:
        return ""
    if not rest and (name in {"char", "user", "newline"} or name.startswith("random_user")):
        return {"char": _CHAR, "newline": "\n"}.get(name, _USER)
    if name in {"random", "pick"} and rest:
        choices = rest.split("::") if "::" in rest else re.split(r"(?<!\\),", rest)
        return chance.choice(choices).replace("\\,", ",").strip()
    if name == "roll" and (dice := _DICE.fullmatch("".join(rest.lower().split()))):
        return str(sum(chance.randint(1, int(dice[2])) for _ in range(int(dice[1] or 1))) + int(dice[3] or 0))
    return rest[::-1] if name == "reverse" and colons else "{{" + inside + "}}"

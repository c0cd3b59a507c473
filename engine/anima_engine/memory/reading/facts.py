"""Facts about the user, read from the user's own words."""

import re

from anima_engine.memory.reading.statement import Asked, Kind, Statement

__all__ = ["Asked", "Kind", "Statement", "asked_about", "stated"]


def stated(text: str) -> list[Statement]:
    """The lasting facts that a message plainly states, in the order given."""
    found = []
    for m in re.finditer(r"(?i)\bmy name is (\w+)", text):
        found.append(Statement(Kind.NAME, "name", m[1].title(), f"Your name is {m[1].title()}", m[0]))
    for m in re.finditer(r"(?i)\bI (love|hate|can't stand) ([\w ]{1,40}?)(?: any more)?(?=[.,!]|$)", text):
        kind = Kind.LIKE if m[1] == "love" else Kind.DISLIKE
        found.append(Statement(kind, f"taste:{m[2].lower()}", kind.value, f"You {m[1]} {m[2]}", m[0]))
    for m in re.finditer(r"(?i)\bmy (sister|brother) is (an? \w+)", text):
        found.append(Statement(Kind.PERSON, f"person:{m[1]}:work", m[2], f"Your {m[1]} is {m[2]}", m[0]))
    return found


def asked_about(text: str) -> Asked:
    """Which stored facts a message asks for."""
    return Asked(("*",)) if "know about me" in text.lower() else Asked()

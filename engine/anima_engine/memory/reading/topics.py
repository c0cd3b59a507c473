"""The subject of a message, if it has one."""

import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Topic:
    key: str  # the same when the subject returns in other words
    phrase: str  # reads naturally in "I've been thinking about ___"


def topic_of(text: str) -> Topic | None:
    """The main subject of a message. Small talk and talk about the companion have none."""
    m = re.search(r"(?i)\bmy (\w{3,20})", text)
    return Topic(m[1].lower(), f"your {m[1].lower()}") if m else None

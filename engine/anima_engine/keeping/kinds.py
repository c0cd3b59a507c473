"""Tells from its content what a file to import is."""

import re
import zipfile
from pathlib import Path
from typing import Literal

from anima_engine.errors import AnimaError
from anima_engine.keeping import zips

MANIFEST, CARD = "anima.json", "card.json"
OPENING_BYTES = 1_000_000
PNG, JPEG = b"\x89PNG", b"\xff\xd8\xff"

_FIRST_KNOWN_FIELD = re.compile(
    rb'"(?:(spec|description|personality|scenario|first_mes|mes_example|character_book|alternate_greetings|char_name)'
    rb'|mes|is_user|chat_metadata|user_name|character_name|mapping|conversations|current_node)"\s*:'
)
_OBJECT = re.compile(rb"[\xef\xbb\xbf\xff\xfe\s]*\{")


def kind_of(path: Path) -> Literal["companion", "card", "chats"]:
    """What is neither of the first two goes to the reader of chats, which says what it expected."""
    try:
        with path.open("rb") as file:
            opening = file.read(OPENING_BYTES)
    except OSError as error:
        raise AnimaError(f"cannot read {path}: {error.strerror or error}") from error
    if opening.startswith((PNG, JPEG, b"RIFF")):
        return "card"
    if opening.startswith(b"PK"):
        with zips.importing(path), zips.opened(path) as archive:
            return _kind_of_archive(archive)
    text = opening.replace(b"\0", b"")  # so that UTF-16 reads too
    field = _FIRST_KNOWN_FIELD.search(text)
    return "card" if _OBJECT.match(text) and field and field[1] else "chats"


def _kind_of_archive(archive: zipfile.ZipFile) -> Literal["companion", "card", "chats"]:
    return "companion" if zips.find(archive, MANIFEST) else "card" if zips.find(archive, CARD) else "chats"

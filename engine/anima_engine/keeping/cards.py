"""Reads character cards: V1, V2 and V3, as JSON, in a PNG picture or in a CHARX archive."""

import base64
import io
import json
import re
import zipfile
from pathlib import Path
from typing import Any

from msgspec import Struct

from anima_engine.keeping import pictures, zips
from anima_engine.keeping.kinds import CARD, JPEG, PNG
from anima_engine.keeping.pictures import MAX_PIXELS
from anima_engine.keeping.zips import Refused

MAX_CARD_BYTES = 16_000_000
MAX_PICTURE_BYTES = 100_000_000
MAX_NAME_CHARACTERS = 200
MAX_LORE_ENTRIES = 20_000

# What a card may hold beside its name, its lore and the texts below, by the words in which the user is told of it.
_OTHER_FIELDS = {
    "first_mes": "greetings",
    "alternate_greetings": "greetings",
    "system_prompt": "instructions for a model",
    "post_history_instructions": "instructions for a model",
    "creator_notes": "creator's notes",
    "creatorcomment": "creator's notes",
}
_BEFORE_V1 = {
    "char_name": "name",
    "char_persona": "description",
    "world_scenario": "scenario",
    "char_greeting": "first_mes",
    "example_dialogue": "mes_example",
}
_EMBEDDED = re.compile("embedd?ed://(.+)")
"""The specification spells it with one d."""


class Card(Struct, frozen=True, kw_only=True):
    """Its texts still hold their placeholders."""

    name: str = ""
    nickname: str = ""
    description: str = ""
    personality: str = ""
    scenario: str = ""
    examples: str = ""
    lore: tuple[str, ...] = ()
    picture: bytes = b""
    """A small PNG."""
    others: tuple[str, ...] = ()
    """What else it has, in words."""


def read_card(path: Path | str) -> Card:
    """Raises AnimaError."""
    path = Path(path)
    with zips.importing(path):
        with path.open("rb") as file:
            opening = file.read(len(PNG))
        if opening == PNG:
            return _card(_fields(_in_picture(path)), _own_picture(path))
        if opening.startswith(b"PK") or (opening.startswith(JPEG) and zipfile.is_zipfile(path)):
            return _in_archive(path)
        if opening.startswith((JPEG, b"RIFF")):
            raise Refused("this picture holds no character card: download the card again as PNG or JSON")
        _refuse_past(MAX_CARD_BYTES, path)
        return _card(_fields(path.read_bytes()))


def _in_picture(path: Path) -> bytes:
    from PIL import PngImagePlugin

    _refuse_past(MAX_PICTURE_BYTES, path)
    PngImagePlugin.MAX_TEXT_CHUNK = MAX_CARD_BYTES  # Pillow's 1 MB is less than a large lorebook
    try:
        with PngImagePlugin.PngImageFile(path) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise Refused(f"its picture is past the limit of {MAX_PIXELS // 10**6} million pixels")
            texts = {key.lower(): text for key, text in picture.text.items()}  # it also reads past the image data
        if not (packed := texts.get("ccv3") or texts.get("chara")):
            raise Refused("this picture holds no character card: editors and chat apps strip it, so get the original")
        if len(packed) > MAX_CARD_BYTES:
            raise Refused(f"its card is past the limit of {MAX_CARD_BYTES // 10**6} MB")
        return packed.encode() if packed.lstrip().startswith("{") else base64.urlsafe_b64decode(packed + "==")
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise Refused(f"the picture is damaged, or its card is past {MAX_CARD_BYTES // 10**6} MB ({error})") from None


def _in_archive(path: Path) -> Card:
    with zips.opened(path) as archive:
        if (name := zips.find(archive, CARD)) is None:
            raise Refused(f"the archive holds no {CARD}")
        zips.check([archive.getinfo(name)], MAX_CARD_BYTES)
        with archive.open(name) as file:
            fields = _fields(file.read(MAX_CARD_BYTES))
        icon = _icon(archive, fields, name.removesuffix(CARD))
        return _card(fields, icon or _own_picture(path), more_files=len(archive.namelist()) > 1 + bool(icon))


def _own_picture(path: Path) -> bytes:
    with path.open("rb") as file:
        return pictures.fitted(file)


def _icon(archive: zipfile.ZipFile, fields: dict[str, Any], root: str) -> bytes:
    """The main one of those in the archive. One at an address is never fetched."""
    assets = fields.get("assets")
    listed = [each for each in assets if isinstance(each, dict)] if isinstance(assets, list) else []
    icons = sorted((each for each in listed if each.get("type") == "icon"), key=lambda each: each.get("name") != "main")
    places = (root + found[1] for icon in icons if (found := _EMBEDDED.fullmatch(str(icon.get("uri")))))
    if (place := next(places, None)) is None or place not in archive.namelist():
        return b""
    zips.check([archive.getinfo(place)], MAX_PICTURE_BYTES)
    with archive.open(place) as file:
        return pictures.fitted(io.BytesIO(file.read(MAX_PICTURE_BYTES)))


def _card(fields: dict[str, Any], picture: bytes = b"", *, more_files: bool = False) -> Card:
    if len(name := " ".join(_text(fields, "name").split())) > MAX_NAME_CHARACTERS:
        raise Refused(f"its name has {len(name):,} characters, and the limit is {MAX_NAME_CHARACTERS}")
    entries = _entries(fields)
    enabled = [entry for entry in entries if str(entry.get("enabled")).lower() not in ("false", "0")]
    others = [words for field, words in _OTHER_FIELDS.items() if fields.get(field)] + ["other files"] * more_files
    card = Card(
        name=name,
        nickname=_text(fields, "nickname")[:MAX_NAME_CHARACTERS],
        description=_text(fields, "description"),
        personality=_text(fields, "personality"),
        scenario=_text(fields, "scenario"),
        examples=_text(fields, "mes_example"),
        lore=tuple(filter(None, map(_lore, enabled))),
        picture=picture,
        others=tuple(dict.fromkeys(others + ["lore that is switched off"] * (len(enabled) < len(entries)))),
    )
    if not (card.name or card.description or card.personality or card.scenario or card.examples or card.lore):
        raise Refused("the card has no name, description, personality or lore")
    return card


def _fields(written: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(written, strict=False)
    except UnicodeError:
        raise Refused("the card is not UTF-8 text: save it as UTF-8") from None
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        raise Refused(f"the card is not valid JSON at line {error.lineno}, column {error.colno} ({cause})") from None
    except (RecursionError, ValueError):
        raise Refused("the card's JSON is nested too deeply, or holds too long a number") from None
    if not isinstance(fields, dict):
        raise Refused("the card is not a JSON object")
    if isinstance(fields.get("data"), dict):  # the fields beside it are for older readers
        return {**fields, **fields["data"]}
    return {new: fields[old] for old, new in _BEFORE_V1.items() if old in fields} | fields


def _entries(fields: dict[str, Any]) -> list[dict[str, Any]]:
    book = fields.get("character_book")
    entries = book.get("entries") if isinstance(book, dict) else None
    listed = list(entries.values()) if isinstance(entries, dict) else entries if isinstance(entries, list) else []
    if len(listed) > MAX_LORE_ENTRIES:
        raise Refused(f"its lorebook has {len(listed):,} entries, and the limit is {MAX_LORE_ENTRIES:,}")
    return [entry for entry in listed if isinstance(entry, dict)]


def _lore(entry: dict[str, Any]) -> str:
    """Led by those of its keys that it does not hold itself, so that a search for one finds it."""
    rows = _text(entry, "content").split("\n")
    content = "\n".join(row for row in rows if not row.startswith("@@")).strip()  # V3's decorators
    keys = [key.strip() for key in re.split("[\n,]", _text(entry, "keys"))]
    absent = ", ".join(key for key in keys if key.casefold() not in content.casefold())
    return f"{absent}: {content}" if absent and content else content


def _text(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    parts = value if isinstance(value, list) else [value]
    if any(isinstance(part, dict | list) for part in parts):
        raise Refused(f'the card\'s "{name}" is not text')
    text = "\n".join(str(part) for part in parts if part is not None)
    # JavaScript cuts strings in the middle of an emoji, and SQLite takes no half of one.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\r\n", "\n").strip()


def _refuse_past(limit_bytes: int, path: Path) -> None:
    if (size := path.stat().st_size) > limit_bytes:
        raise Refused(f"it has {size / 1e6:,.0f} MB, which is past the limit of {limit_bytes // 10**6} MB for a card")

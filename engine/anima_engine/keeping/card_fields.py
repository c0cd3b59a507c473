"""The fields of a character card, under the names of the V1 specification, whichever program wrote it."""

import json
from typing import Any

from anima_engine.keeping.zips import Refused

_BEFORE_V1 = {
    "char_name": "name",
    "char_persona": "description",
    "world_scenario": "scenario",
    "char_greeting": "first_mes",
    "example_dialogue": "mes_example",
}


def fields_in(written: bytes) -> dict[str, Any]:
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


def text_of(fields: dict[str, Any], name: str) -> str:
    value = fields.get(name)
    parts = value if isinstance(value, list) else [value]
    if any(isinstance(part, dict | list) for part in parts):
        raise Refused(f'the card\'s "{name}" is not text')
    text = "\n".join(str(part) for part in parts if part is not None)
    # JavaScript cuts strings in the middle of an emoji, and SQLite takes no half of one.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\r\n", "\n").strip()

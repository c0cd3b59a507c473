"""Tokenizers for the text models. Two that read alike are one object, because each takes 7 MB."""

import hashlib
from pathlib import Path
from weakref import WeakValueDictionary

import tokenizers
from msgspec import Raw, json

_SWITCHED_OFF = ("truncation", "padding")


class Tokenizer:
    def __init__(self, description: bytes) -> None:
        self._inner = tokenizers.Tokenizer.from_buffer(description)  # `from_str` raises a bare Exception
        self._inner.no_padding()
        self._inner.no_truncation()
        self._inner.encode_special_tokens = True  # a typed "[SEP]" is text, not markup

    def ids(self, text: str, *, marked: bool) -> list[int]:
        """`marked`: between the model's opening and closing tokens."""
        return list(self._inner.encode(text, add_special_tokens=marked).ids)


_in_use: WeakValueDictionary[bytes, Tokenizer] = WeakValueDictionary()


def load_tokenizer(path: Path) -> Tokenizer:
    """Raises ValueError for a damaged file."""
    description = path.read_bytes()
    parts = {
        name: part for name, part in json.decode(description, type=dict[str, Raw]).items() if name not in _SWITCHED_OFF
    }
    key = hashlib.sha256(json.format(json.encode(parts), indent=-1)).digest()
    return _in_use.get(key) or _in_use.setdefault(key, Tokenizer(description))

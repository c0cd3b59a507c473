"""Turns text into the passages that the encoder reads. Fitting goes through the same steps."""

import re
import unicodedata
from collections.abc import Container, Sequence

PASSAGE_TOKENS = 56
OVERLAP_TOKENS = 16

_PLAIN = str.maketrans("‘’ʼ`´“”–—", "'''''\"\"--", "\u200b\u200d\ufe0f\ufeff")
_STRETCHED = re.compile(r"(\D)\1{3,}")
_SYMBOL = re.compile(r"([\u2600-\u27bf\U0001f300-\U0001faff])\1*")
_OPEN_LINE_END = re.compile(r"(?<=\w)[ \t\r]*\n")


def plain(text: str) -> str:
    """Straighten quotes, shorten stretched letters, end each line, and spell out emoji, which the vocabulary lacks."""
    text = text.encode(errors="replace").decode().translate(_PLAIN)
    text = _STRETCHED.sub(r"\1\1\1", unicodedata.normalize("NFKC", text).strip())
    text = _SYMBOL.sub(lambda match: f" :{unicodedata.name(match[1], '').lower()} ", text)
    return _OPEN_LINE_END.sub(". ", text)


def passages(tokens: Sequence[int], stops: Container[int]) -> list[slice]:
    """Cut at the ends of sentences. A sentence too long for one passage is cut with an overlap."""
    found = []
    start = 0
    while (limit := start + PASSAGE_TOKENS) < len(tokens):
        end = next((i for i in range(limit, start + OVERLAP_TOKENS, -1) if tokens[i - 1] in stops), None)
        found.append(slice(start, end or limit))
        start = end or limit - OVERLAP_TOKENS
    return [*found, slice(start, len(tokens))] if tokens else []

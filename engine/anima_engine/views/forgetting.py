"""What forgetting would take, before it is done."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from anima_engine.log.payloads import Payload
from anima_engine.views.story import counted

MOST_SHOWN = 200
_NOUNS = {"user": "message", "companion": "message", "fact": "fact", "topic": "topic", "profile": "name"}


class Preview(Struct, frozen=True):
    ids: tuple[int, ...] = ()
    shown: tuple[Payload, ...] = ()
    summary: str = ""


def preview(doomed: Sequence[Payload]) -> Preview:
    if not doomed:
        return Preview(summary="Nothing matches.")
    counts = Counter(_NOUNS[payload.kind] for payload in doomed)
    *others, last = (counted(counts[noun], noun) for noun in dict.fromkeys(_NOUNS.values()) if counts[noun])
    summary = f"{', '.join(others)}{' and ' if others else ''}{last} will go."
    if len(doomed) > MOST_SHOWN:
        summary += f" These are the first {MOST_SHOWN}."
    return Preview(tuple(payload.id for payload in doomed), tuple(doomed[:MOST_SHOWN]), summary)

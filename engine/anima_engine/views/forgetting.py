"""What forgetting would take, before it is done."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from anima_engine.history import History
from anima_engine.learning.forgetting import stakes
from anima_engine.log.payloads import Payload
from anima_engine.views.story import counted
from anima_engine.views.training import stakes_in_words

MOST_SHOWN = 200
UNSEARCHABLE = "Nothing in the conversation matches, but its voice learned words that are no longer there to search."
_NOUNS = {"user": "message", "companion": "message", "fact": "fact", "topic": "topic", "profile": "name"}


class Preview(Struct, frozen=True):
    ids: tuple[int, ...] = ()
    shown: tuple[Payload, ...] = ()
    summary: str = ""
    training: str = ""
    """What it costs of the trained voices, which may be something even if nothing matches."""


def preview(history: History, doomed: Sequence[Payload]) -> Preview:
    ids = tuple(payload.id for payload in doomed)
    training = stakes_in_words(stakes(history, ids))
    if not doomed:
        return Preview(summary=UNSEARCHABLE if training else "Nothing matches.", training=training)
    counts = Counter(_NOUNS[payload.kind] for payload in doomed)
    *others, last = (counted(counts[noun], noun) for noun in dict.fromkeys(_NOUNS.values()) if counts[noun])
    summary = f"{', '.join(others)}{' and ' if others else ''}{last} will go."
    if len(doomed) > MOST_SHOWN:
        summary += f" These are the first {MOST_SHOWN}."
    return Preview(ids, tuple(doomed[:MOST_SHOWN]), summary, training)

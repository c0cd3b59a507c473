"""How much each lived line weighs, and how it felt.

Salience sets the weight, and it fades with time, the heavy more slowly. Recall and dreams raise it again.
"""

import json
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import bindparam, insert, select

from anima_engine.log.database import Database
from anima_engine.log.payloads import LISTED
from anima_engine.log.schema import payloads
from anima_engine.memory.tables import episodes

LIGHTEST_HALF_LIFE_S = 60 * 86400
HEAVIEST_HALF_LIFE_S = 960 * 86400
RECALL_GAIN = 0.25
DREAM_GAIN = 0.35
RECOLOURING = 0.15
"""Each recall draws a memory's feeling this far toward the mood in which it is recalled."""
DREAM_CALMING = 0.2

_OF = select(episodes).where(episodes.c.payload.in_(LISTED))
_FELT = select(payloads.c.id, *map(bindparam, episodes.c.keys()[1:])).where(payloads.c.id == bindparam("line"))
_KEEP = insert(episodes).prefix_with("OR REPLACE").from_select(list(episodes.c), _FELT)


class Episode(Struct, frozen=True):
    """The defaults are those of a line that was not lived. It does not fade."""

    weight: float = 0.3
    valence: float = 0.0
    arousal: float = 0.0

    def after(self, elapsed_s: float) -> "Episode":
        half_life_s = LIGHTEST_HALF_LIFE_S * (HEAVIEST_HALF_LIFE_S / LIGHTEST_HALF_LIFE_S) ** self.weight
        return Episode(self.weight * 0.5 ** (max(0.0, elapsed_s) / half_life_s), self.valence, self.arousal)

    def recalled(self, valence: float) -> "Episode":
        recoloured = self.valence + RECOLOURING * (valence - self.valence)
        return Episode(self.weight + RECALL_GAIN * (1 - self.weight), recoloured, self.arousal)

    def dreamt(self) -> "Episode":
        return Episode(self.weight + DREAM_GAIN * (1 - self.weight), self.valence, self.arousal * (1 - DREAM_CALMING))


class Episodes:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, lines: Iterable[int], now_s: float) -> dict[int, Episode]:
        """Those of the lines that were lived, as they weigh now."""
        rows = self._database.run(_OF, ids=json.dumps(list(lines)))
        return {line: Episode(weight, *felt).after(now_s - touched_s) for line, weight, touched_s, *felt in rows}

    def keep(self, line: int, episode: Episode, now_s: int) -> None:
        """Unless the line has been forgotten."""
        self._database.run(_KEEP, line=line, touched_s=now_s, **asdict(episode))

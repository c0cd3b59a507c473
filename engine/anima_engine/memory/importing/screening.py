"""Keeps a crisis in an imported chat out of replies and notifications, as a lived one is kept out.

Appraising a line costs more than importing it, so the import does not wait for that. The app judges the user's lines
afterwards, between messages, and any line that comes to mind without a verdict is judged then.
"""

import json

from msgspec.structs import replace
from sqlalchemy import bindparam, exists, func, insert, select

from anima_engine.log.database import Database
from anima_engine.log.payloads import LISTED, LIVED, Payload, Payloads
from anima_engine.log.schema import payloads
from anima_engine.memory.intake import Intake
from anima_engine.memory.tables import facts, imported, verdicts
from anima_engine.ports import Appraiser

# The user has vouched for a fact by pinning or correcting it.
_SOURCES = select(facts.c.payload, facts.c.message).where(facts.c.payload.in_(LISTED), ~facts.c.pinned, ~facts.c.edited)
_VERDICT = select(verdicts.c.crisis).where(verdicts.c.payload == bindparam("line"))
_KEEP = insert(verdicts)
_LAST_IMPORTED = select(func.max(imported.c.payload))
_UNJUDGED = (
    select(imported.c.payload)
    .join(payloads, payloads.c.id == imported.c.payload)
    .where(imported.c.payload > bindparam("after"), payloads.c.kind == "user")
    .where(~exists().where(verdicts.c.payload == imported.c.payload))
    .order_by(imported.c.payload)
    .limit(bindparam("count"))
)


class Screen:
    def __init__(self, database: Database, appraiser: Appraiser) -> None:
        self._database, self._payloads, self._appraiser = database, Payloads(database), appraiser
        self._judged_to = 0

    def passed(self, intake: Intake) -> Intake:
        """Without the imported lines that show a crisis or answer one, and the facts that were read from them."""
        if not (intake.recalled or intake.facts):
            return intake
        sources = dict(self._database.run(_SOURCES, ids=json.dumps(intake.facts))) if intake.facts else {}
        lines = self._payloads.found([*(found.payload for found in intake.recalled), *sources.values()])
        withheld = {line.id for line in lines if line.chat > LIVED and self._is_of_a_crisis(line)}
        return replace(
            intake,
            recalled=tuple(found for found in intake.recalled if found.payload not in withheld),
            facts=tuple(fact for fact in intake.facts if sources.get(fact) not in withheld),
        )

    def catch_up(self, limit: int) -> bool:
        """Judge up to `limit` of the user's imported lines. Returns whether there may be more."""
        with self._database.transaction():
            unjudged = [line for (line,) in self._database.run(_UNJUDGED, after=self._judged_to, count=limit)]
            for line in self._payloads.found(unjudged):
                self._shows_a_crisis(line)
        more = len(unjudged) == limit
        self._judged_to = unjudged[-1] if more else self._database.value(_LAST_IMPORTED) or 0
        return more

    def _is_of_a_crisis(self, line: Payload) -> bool:
        # A speaker's name is stored just before their first line.
        before = self._payloads.found([line.id - 1, line.id - 2]) if line.kind == "companion" else []
        answered = [each for each in before if (each.kind, each.chat) == ("user", line.chat)][:1]
        return any(map(self._shows_a_crisis, (*answered, line)))

    def _shows_a_crisis(self, line: Payload) -> bool:
        if (crisis := self._database.value(_VERDICT, line=line.id)) is None:
            crisis = self._appraiser.appraise(line.text).crisis != "none"
            self._database.run(_KEEP, payload=line.id, crisis=crisis)
        return bool(crisis)

"""Keeps a crisis in an imported chat out of replies and notifications, as a lived one is kept out.

Appraising a line costs more than importing it, and few are ever used. So a line is judged when it comes to mind.
"""

from msgspec.structs import replace
from sqlalchemy import bindparam, select

from anima_engine.log.database import Database
from anima_engine.log.payloads import LIVED, Payload, Payloads
from anima_engine.memory.intake import Intake
from anima_engine.memory.tables import facts
from anima_engine.ports import Appraiser

# The user has vouched for a fact by pinning or correcting it.
_SOURCES = select(facts.c.payload, facts.c.message).where(
    facts.c.payload.in_(bindparam("facts", expanding=True)), ~facts.c.pinned, ~facts.c.edited
)


class Screen:
    def __init__(self, database: Database, appraiser: Appraiser) -> None:
        self._connection, self._payloads, self._appraiser = database.connection, Payloads(database), appraiser
        self._verdicts: dict[int, bool] = {}

    def passed(self, intake: Intake) -> Intake:
        """Without the imported lines that show a crisis or answer one, and the facts that were read from them."""
        if not (intake.recalled or intake.facts):
            return intake
        sources = dict(self._connection.execute(_SOURCES, {"facts": intake.facts}).all()) if intake.facts else {}
        lines = self._payloads.found([*(found.payload for found in intake.recalled), *sources.values()])
        withheld = {line.id for line in lines if line.chat > LIVED and self._is_of_a_crisis(line)}
        return replace(
            intake,
            recalled=tuple(found for found in intake.recalled if found.payload not in withheld),
            facts=tuple(fact for fact in intake.facts if sources.get(fact) not in withheld),
        )

    def _is_of_a_crisis(self, line: Payload) -> bool:
        if line.id not in self._verdicts:
            # A speaker's name is stored just before their first line.
            before = self._payloads.found([line.id - 1, line.id - 2]) if line.kind == "companion" else []
            answered = [each for each in before if (each.kind, each.chat) == ("user", line.chat)][:1]
            appraisals = (self._appraiser.appraise(each.text) for each in (*answered, line))
            self._verdicts[line.id] = any(appraisal.crisis != "none" for appraisal in appraisals)
        return self._verdicts[line.id]

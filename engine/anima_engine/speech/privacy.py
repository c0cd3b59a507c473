"""A later reply may retell a crisis turn that is still in its history. It is then as private as what it retells."""

from anima_engine.speech.plan import Brief
from anima_engine.speech.words import content

TELLING_WORDS = {"user": 2, "companion": 4}
"""So many words of a line make a retelling. Its own lines are longer, and share more by chance."""


def retells_a_crisis(reply: str, brief: Brief) -> bool:
    unprompted = content(reply) - content(brief.message)
    return any(
        len(unprompted & told) >= min(len(told), TELLING_WORDS[line.speaker])
        for line in brief.history
        if line.private and (told := content(line.text))
    )

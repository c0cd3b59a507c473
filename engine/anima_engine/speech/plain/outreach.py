"""What the plain voice says when it speaks first."""

import re
from collections.abc import Iterator

from anima_engine.speech import care, guard
from anima_engine.speech.dates import part_of_day
from anima_engine.speech.phrasebook import Picker
from anima_engine.speech.plain.quoting import quote
from anima_engine.speech.plan import Reason

LEAD_IN_SHARE = 0.4

_DETERMINED = re.compile(r"(?:the|your|this|that|those|[A-Z]\w*|\w+ing (?:to|the|your|with|an?|[A-Z]\w*))\b")


def reach_out(picker: Picker) -> Iterator[str]:
    brief = picker.brief
    reason = brief.plan.reason or Reason.QUESTION
    if reason is Reason.FOLLOW_UP and (topic := picker.slots["topic"]) and not _DETERMINED.match(topic):
        picker.slots["topic"] = "the " + re.sub(r"^an? ", "", topic)
    if not (brief.topic and reason in (Reason.QUESTION, Reason.FOLLOW_UP, Reason.NOVELTY)):
        quote(picker, brief.subject)
    if reason is Reason.DREAM and picker.slots["note"]:
        picker.slots["topic"] = ""
    first = ""
    for first in _openings(picker, reason):
        if not guard.repeats_opener(first, brief):
            break
    yield first
    asked = care.is_question(first)
    yield picker.pick(f"reach.{reason}.{'after_asking' if asked else 'then'}")


def _openings(picker: Picker, reason: Reason) -> Iterator[str]:
    """Each of a reason's first sentences, bare or behind a lead-in, which multiplies the ways to begin."""
    picker.slots["part"] = part_of_day(picker.brief.now).replace("night", "")
    light = reason in (Reason.QUESTION, Reason.FOLLOW_UP, Reason.NOVELTY, Reason.DREAM)
    for sentence in picker.options(f"reach.{reason}.first", specific_share=1):
        if picker.random.random() > LEAD_IN_SHARE:
            yield sentence
        lowered = sentence if re.match(r"I\b", sentence) else sentence[0].lower() + sentence[1:]
        for lead_in in picker.options("reach.lead_in.light" if light else "reach.lead_in.serious"):
            if not (lead_in.endswith(":") and ":" in sentence):
                yield f"{lead_in} {lowered}"

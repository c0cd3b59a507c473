"""The plain voice: a reply composed from the plan and the phrasebook, with no model.

It does not understand the message, so it speaks of what it does know: the topic, the user's own words, and its state.
"""

from itertools import islice

from anima_engine.speech import grounding, remarks
from anima_engine.speech.crisis import crisis_reply, is_crisis
from anima_engine.speech.phrasebook import Picker, capitalised
from anima_engine.speech.plain.outreach import reach_out
from anima_engine.speech.plain.quoting import as_slot
from anima_engine.speech.plain.replies import known_question, reply
from anima_engine.speech.plan import Brief, Intent, Plan, Reason
from anima_engine.speech.untold import leaves_untold

NAME = "plain"


def plain_reply(brief: Brief) -> list[str]:
    """The sentences of a reply or a first message. There is always at least one."""
    if is_crisis(brief):
        return crisis_reply(brief)
    picker = Picker(brief, topic=as_slot(brief.topic), note=as_slot(brief.note), user=as_slot(brief.profile.user_name))
    sentences = reach_out(picker) if brief.plan.intent is Intent.REACH_OUT else reply(picker)
    return [capitalised(sentence) for sentence in islice(filter(None, sentences), sentence_limit(brief.plan))]


def sentence_limit(plan: Plan) -> int:
    return 1 if plan.intent is Intent.FAREWELL else max(1, plan.sentences)


def needs_no_model(brief: Brief) -> bool:
    """The most delicate words are fixed, and a model would only guess at the clock, its own days or an unknown past."""
    plan = brief.plan
    if plan.intent is Intent.ACCEPT or (plan.intent is Intent.FAREWELL and plan.emotion == "concern"):
        return True
    if plan.reason is Reason.DOUBT:
        return True  # a model retells the remark with "I" and "you" swapped, where this voice quotes it
    if plan.intent is Intent.RESPOND and plan.news == "sequel" and remarks.remark_in(brief.message):
        return True  # to a bare "yeah" from someone who is hurting, a model makes small talk
    if remarks.rash_step(plan.intent, brief.message):
        return True  # a small model agrees with anything
    if is_crisis(brief) or leaves_untold(brief) or known_question(brief) in ("time", "date", "doings", "guess"):
        return True
    return brief.plan.intent is Intent.REMEMBER and not (brief.facts or grounding.recalled(brief))

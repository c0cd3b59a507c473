"""What the plain voice says for each intent."""

from collections.abc import Iterator

from anima_engine.speech import grounding
from anima_engine.speech.dates import full_date, part_of_day
from anima_engine.speech.phrasebook import Picker
from anima_engine.speech.plain.feelings import aside, body, feeling, tone_of
from anima_engine.speech.plain.quoting import as_slot, association, bearing, quote, reflection, remember
from anima_engine.speech.plan import Brief, Intent
from anima_engine.speech.wordings import wording
from anima_engine.speech.words import spelled_out

_OPEN_TO_QUESTIONS = (
    Intent.ANSWER,
    Intent.RESPOND,
    Intent.ASK,
    Intent.REMEMBER,
    Intent.GREET,
    Intent.OBSERVE,
    Intent.SHARE,
)


def reply(picker: Picker) -> Iterator[str]:
    brief, plan, pick = picker.brief, picker.brief.plan, picker.pick
    tone = tone_of(plan)
    if known := known_question(brief):
        picker.slots |= {
            "time": f"{brief.now:%H:%M}",
            "date": full_date(brief.now),
            "name": as_slot(brief.profile.name),
        }
        yield pick(f"known.{known}") or pick("remember.nothing")
        return
    match plan.intent:
        case Intent.FAREWELL:
            bedtime = part_of_day(brief.now) == "night" or wording("bedtime").search(brief.message[:200].casefold())
            yield pick(f"farewell.{'troubled' if plan.emotion == 'concern' else 'night' if bedtime else 'any'}")
        case Intent.ACCEPT:
            yield pick(f"accept.{plan.limit}")
        case Intent.REMEMBER:
            yield from remember(picker)
        case Intent.SHARE:
            yield feeling(picker)
            yield body(picker)
            yield pick("share.turn_low" if tone == "low" else "share.turn")
        case Intent.ANSWER:
            yield pick("answer.cannot")
            yield bearing(picker) or aside(picker) or pick(f"answer.then.{tone}")
        case Intent.ASK:
            question = pick("ask.question" if plan.may_ask else "ask.statement")
            if plan.sentences > 1:
                topic, picker.slots["topic"] = picker.slots["topic"], ""
                yield (plan.candid and aside(picker)) or reflection(picker, tone) or pick(f"respond.{tone}")
                picker.slots["topic"] = topic
            yield question
        case Intent.RESPOND:
            hedged = plan.hedged and tone != "low"
            yield pick("respond.hedged") if hedged else reflection(picker, tone) or pick(f"respond.{tone}")
            yield aside(picker) or association(picker) or pick(f"respond.then.{tone}")
        case Intent.GREET:
            picker.slots["part"] = part_of_day(brief.now).replace("night", "")
            picker.slots["name"] = as_slot(brief.profile.name)
            yield pick(f"greet.{tone}") if brief.history else pick("greet.first") or pick("greet.even")
            yield aside(picker) or pick("greet.then" if brief.history else "greet.first_then")
        case Intent.COMFORT | Intent.CELEBRATE | Intent.REPAIR | Intent.BE_HONEST:
            yield pick(f"{plan.intent}.first")
            picker.slots["topic"] = ""
            yield pick(f"{plan.intent}.then")
        case Intent.APPRECIATE | Intent.FORGIVE:
            mood = "low" if tone == "low" or plan.strained else "warm"
            yield pick(f"{plan.intent}.{mood}")
            yield aside(picker) or pick(f"{plan.intent}.then.{mood}")
        case _:
            quote(picker, brief.subject)
            yield pick(f"{plan.intent}.first")
            yield aside(picker) or pick(f"{plan.intent}.then")


def known_question(brief: Brief) -> str:
    if brief.plan.intent not in _OPEN_TO_QUESTIONS or len(brief.message) > grounding.SHORT_QUESTION_CHARS:
        return ""
    text = spelled_out(brief.message)
    asked = next((kind for kind in ("time", "date", "name", "user") if wording(f"asks_{kind}").search(text)), "")
    return "" if asked == "user" and not brief.profile.user_name else asked

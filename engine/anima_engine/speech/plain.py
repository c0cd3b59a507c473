"""The plain voice: a reply composed from the plan and the phrasebook, with no model.

It does not understand the message, so it speaks of what it does know: the topic, the user's own words, and its state.
"""

import re
from collections.abc import Iterator
from itertools import islice

from anima_engine.speech import care, grounding, guard
from anima_engine.speech.crisis import crisis_reply, is_crisis
from anima_engine.speech.dates import full_date, part_of_day, when
from anima_engine.speech.phrasebook import Picker, capitalised
from anima_engine.speech.plan import Brief, Expression, Intent, Line, Plan, Reason
from anima_engine.speech.sentences import split
from anima_engine.speech.wordings import wording
from anima_engine.speech.words import content, spelled_out

NAME = "plain"
QUOTE_CHARS = 140
LEAD_IN_SHARE = 0.4

_OPEN_TO_QUESTIONS = (
    Intent.ANSWER,
    Intent.RESPOND,
    Intent.ASK,
    Intent.REMEMBER,
    Intent.GREET,
    Intent.OBSERVE,
    Intent.SHARE,
)
_DETERMINED = re.compile(r"(?:the|your|this|that|those|[A-Z]\w*|\w+ing (?:to|the|your|with|an?|[A-Z]\w*))\b")
_AT_EASE = ("calm", "quiet", "content", "tender", "joy", "interest")


def plain_reply(brief: Brief) -> list[str]:
    """The sentences of a reply or a first message. There is always at least one."""
    if is_crisis(brief):
        return crisis_reply(brief)
    picker = Picker(brief, topic=_phrase(brief.topic), note=_phrase(brief.note), user=_phrase(brief.profile.user_name))
    sentences = _reach_out(picker) if brief.plan.intent is Intent.REACH_OUT else _reply(picker)
    return [capitalised(sentence) for sentence in islice(filter(None, sentences), sentence_limit(brief.plan))]


def sentence_limit(plan: Plan) -> int:
    return 1 if plan.intent is Intent.FAREWELL else max(1, plan.sentences)


def needs_no_model(brief: Brief) -> bool:
    """Crisis words are fixed, and a model would only guess at the clock or at a past of which nothing is known."""
    if is_crisis(brief) or _known_question(brief) in ("time", "date"):
        return True
    return brief.plan.intent is Intent.REMEMBER and not (brief.facts or grounding.recalled(brief))


def _reply(picker: Picker) -> Iterator[str]:
    brief, plan, pick = picker.brief, picker.brief.plan, picker.pick
    tone = _tone(plan)
    if known := _known_question(brief):
        picker.slots |= {
            "time": f"{brief.now:%H:%M}",
            "date": full_date(brief.now),
            "name": _phrase(brief.profile.name),
        }
        yield pick(f"known.{known}") or pick("remember.nothing")
        return
    match plan.intent:
        case Intent.FAREWELL:
            yield pick(
                "farewell.night" if wording("bedtime").search(brief.message[:200].casefold()) else "farewell.any"
            )
        case Intent.REMEMBER:
            yield from _remember(picker)
        case Intent.SHARE:
            yield _feeling(picker)
            yield _body(picker)
            yield pick("share.turn")
        case Intent.ANSWER:
            asked = grounding.asked_about(brief)
            bearing = [line for line in brief.memories if len(asked & content(line.text)) * 2 > len(asked) > 0]
            yield pick("answer.cannot")
            yield _recollection(picker, bearing) or _aside(picker) or pick(f"answer.then.{tone}")
        case Intent.ASK:
            question = pick("ask.question" if plan.may_ask else "ask.statement")
            if plan.sentences > 1:
                topic, picker.slots["topic"] = picker.slots["topic"], ""
                yield (plan.candid and _aside(picker)) or pick(f"respond.{tone}")
                picker.slots["topic"] = topic
            yield question
        case Intent.RESPOND:
            yield pick("respond.hedged" if plan.hedged and tone != "low" else f"respond.{tone}")
            yield _aside(picker) or _association(picker) or pick(f"respond.then.{tone}")
        case Intent.GREET:
            picker.slots["part"] = part_of_day(brief.now).replace("night", "")
            picker.slots["name"] = _phrase(brief.profile.name)
            yield pick(f"greet.{tone}") if brief.history else pick("greet.first") or pick("greet.even")
            yield _aside(picker) or pick("greet.then" if brief.history else "greet.first_then")
        case Intent.COMFORT | Intent.CELEBRATE | Intent.REPAIR | Intent.BE_HONEST:
            yield pick(f"{plan.intent}.first")
            picker.slots["topic"] = ""
            yield pick(f"{plan.intent}.then")
        case Intent.APPRECIATE | Intent.FORGIVE:
            mood = "low" if tone == "low" or plan.strained else "warm"
            yield pick(f"{plan.intent}.{mood}")
            yield _aside(picker) or pick(f"{plan.intent}.then.{mood}")
        case _:
            _quote(picker, brief.subject)
            yield pick(f"{plan.intent}.first")
            yield _aside(picker) or pick(f"{plan.intent}.then")


def _known_question(brief: Brief) -> str:
    if brief.plan.intent not in _OPEN_TO_QUESTIONS or len(brief.message) > grounding.SHORT_QUESTION_CHARS:
        return ""
    text = spelled_out(brief.message)
    asked = next((kind for kind in ("time", "date", "name", "user") if wording(f"asks_{kind}").search(text)), "")
    return "" if asked == "user" and not brief.profile.user_name else asked


def _tone(plan: Plan) -> str:
    if plan.valence < -0.15:
        return "low"
    if plan.valence < 0.15 or plan.strained:
        return "even"
    return "warm" if plan.valence < 0.45 else "bright"


def _feeling(picker: Picker) -> str:
    """How it is, as firmly as its expression level and as fully as its disclosure allow."""
    plan = picker.brief.plan
    if plan.expression is Expression.MINIMAL:
        return picker.pick("share.minimal")
    if plan.disclosure == "closed" and not plan.candid:
        return picker.pick("share.closed")
    if plan.strained and plan.emotion in _AT_EASE:
        feeling = "strained"
    else:
        feeling = plan.emotion if plan.disclosure == "open" or plan.candid else f"guarded.{_tone(plan)}"
    picker.slots["feeling"] = picker.pick(f"feeling.{feeling}")
    if plan.expression is not Expression.PLAIN:
        return picker.pick(f"share.{plan.expression}")
    return picker.pick("share.candid" if plan.candid else "share.hedged" if plan.hedged else "share.plain")


def _body(picker: Picker) -> str:
    plan = picker.brief.plan
    told = plan.body and plan.disclosure != "closed" and plan.expression is not Expression.MINIMAL
    return picker.pick(f"body.{plan.body}") if told else ""


def _aside(picker: Picker) -> str:
    """A word about itself in a reply that is about something else, when the plan calls for one."""
    return _feeling(picker) if picker.brief.plan.candid else _body(picker)


def _remember(picker: Picker) -> Iterator[str]:
    brief = picker.brief
    lines, asked = grounding.recalled(brief), grounding.asked_about(brief)
    # A fact is current where a memory may have been overtaken, so the fact that fits the question comes first.
    facts = sorted(brief.facts, key=lambda fact: -len(asked & content(fact)))
    best_line = max((len(asked & content(line.text)) for line in lines[:1]), default=0)
    if facts and (not lines or len(asked & content(facts[0])) >= max(1, best_line)):
        source = next((line for line in lines if facts[0] in line.text), None)
        picker.slots |= {"quote": _excerpt(facts[0], brief), "when": when(source.at, brief.now) if source else ""}
        answer = picker.pick("remember.user" if source else "remember.fact")
    else:
        answer = _recollection(picker, lines)
    if not answer:
        yield picker.pick("remember.nothing" if brief.history or lines or facts else "remember.no_talk")
        yield picker.pick("remember.invite")
        return
    yield answer
    if not asked and len(facts) > 1 and not lines:
        picker.slots["quote"] = _excerpt(facts[1], brief)
        yield picker.pick("remember.also")
    elif asked and (brief.plan.hedged or not asked & content(answer)):
        yield picker.pick("remember.closest")


def _recollection(picker: Picker, lines: list[Line]) -> str:
    if not lines:
        return ""
    _quote(picker, lines[0])
    return picker.pick(f"remember.{lines[0].speaker}")


def _association(picker: Picker) -> str:
    """An older line of the user's that has words in common with the message, unless it was brought up lately."""
    brief = picker.brief
    for line in brief.memories[:1]:
        older = line.speaker == "user" and brief.now - line.at > grounding.CONVERSATION_GAP
        if older and 2 <= len(content(line.text) & content(brief.message)) < len(content(line.text)):
            _quote(picker, line)
            if not any(said.speaker == "companion" and "“" in said.text for said in brief.history[-8:]):
                return picker.pick("respond.association")
    return ""


def _reach_out(picker: Picker) -> Iterator[str]:
    brief = picker.brief
    reason = brief.plan.reason or Reason.QUESTION
    if reason is Reason.FOLLOW_UP and (topic := picker.slots["topic"]) and not _DETERMINED.match(topic):
        picker.slots["topic"] = "the " + re.sub(r"^an? ", "", topic)
    if not (brief.topic and reason in (Reason.QUESTION, Reason.FOLLOW_UP, Reason.NOVELTY)):
        _quote(picker, brief.subject)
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


def _quote(picker: Picker, line: Line | None) -> None:
    if line:
        picker.slots |= {"quote": _excerpt(line.text, picker.brief), "when": when(line.at, picker.brief.now)}


def _excerpt(text: str, brief: Brief) -> str:
    """The line word for word or, if it is long, the sentence of it that bears most on the turn."""
    text = " ".join(text[: QUOTE_CHARS * 8].split())
    if len(text) > QUOTE_CHARS or care.is_question(text):
        about = content(brief.message) | content(brief.topic)
        text = max(split(text), key=lambda part: (not care.is_question(part), len(about & content(part))))
    if len(text) > QUOTE_CHARS:
        text = text[:QUOTE_CHARS].rsplit(" ", 1)[0] + "…"
    return re.split("[?？]", text)[0].rstrip(". ")


def _phrase(text: str) -> str:
    return " ".join(text[:QUOTE_CHARS].split()).rstrip(".!?")

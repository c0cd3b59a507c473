"""The speech plan as a short cue in words, and the first words of a reply where the plan fixes them.

A small model cannot read numbers and takes up whatever it is told, so the cue says only what bears on this turn.
"""

import random
import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

from msgspec.structs import replace

from anima_engine.speech import dates, grounding
from anima_engine.speech.plan import Brief, Expression, Intent, Line, Plan, Reason
from anima_engine.speech.words import content

Clip = Callable[[str, int], str]

QUOTE_TOKENS = 48
PHRASE_TOKENS = 32
QUOTES_TO_ANSWER_FROM = 3
QUOTES_IN_PASSING = 1
TONE_STEPS = (-0.55, -0.2, 0.2, 0.55)
ABOUT_THE_USER = {Intent.COMFORT, Intent.CELEBRATE, Intent.FAREWELL, Intent.FORGIVE, Intent.CHECK_IN, Intent.REFER}
"""Its own mood stays out of these turns."""
FROM_MEMORY = {Intent.RESPOND, Intent.ANSWER, Intent.ASK, Intent.CELEBRATE, Intent.COMFORT}
"""These may draw on a memory in passing."""
TONE_ONLY = {Intent.RESPOND, Intent.ANSWER, Intent.ASK}
"""These get a tone and no named feeling, which a small model would take for the user's."""
LEARNT_OPENINGS = {Intent.COMFORT, Intent.APPRECIATE, Intent.REPAIR, Intent.REACH_OUT}
"""A voice with an adapter begins these in its own words, until the guard has rejected a try.

Not so an answer from memory: left to itself, it says that it has forgotten a third of what it is shown. Nor a
conflict, which it would recite with no word of why.
"""
EVERYDAY = {Intent.RESPOND, Intent.ANSWER, Intent.ASK, Intent.GREET, Intent.FAREWELL, Intent.SHARE, Intent.REACH_OUT}


@cache
def _words() -> dict[str, Any]:
    return tomllib.loads(files("anima_resources").joinpath("prompts/cues.toml").read_text("utf-8"))


def cue(brief: Brief, clip: Clip) -> str:
    """What it knows, then how it is, then what to do: the nearer the end, the more a model heeds it."""
    quotes = [_quoted(source, brief, clip) for source in reversed(sources(brief))]
    parts = [_time(brief), *quotes, _feeling(brief.plan), _task(brief, clip, bool(quotes)), *_limits(brief.plan)]
    return f"({' '.join(filter(None, parts))})"


def opening(brief: Brief, clip: Clip, attempt: int, adapted: bool = False) -> str:
    """The words that the reply starts with, or nothing. Each attempt takes the next, and recent ones come last."""
    plan, words = brief.plan, _words()
    if adapted and not attempt and plan.intent in LEARNT_OPENINGS and plan.reason is not Reason.CONFLICT:
        return ""
    if plan.intent is Intent.SHARE:
        choices = words["self_openings"][_expression(plan)]
    elif plan.intent is Intent.REMEMBER:
        choices = words["openings"][_kind_of_recall(brief)]
    else:
        kind = plan.reason if plan.intent is Intent.REACH_OUT else plan.intent
        choices = words["openings"].get(kind, [])
        if not plan.may_ask:
            choices = words["openings"].get(f"{kind}_without_question", choices)
    filled = list(_filled(choices, brief, clip))
    random.Random(brief.seed).shuffle(filled)
    recent = [line.text for line in brief.history[-4:] if line.speaker == "companion"]
    filled.sort(key=lambda start: any(text.startswith(start[:20]) for text in [*recent, *brief.earlier_outreach]))
    return _capital(filled[attempt % len(filled)]) if filled else ""


def sources(brief: Brief) -> list[Line | str]:
    """The memories and facts that the cue quotes, the best first."""
    intent = brief.plan.intent
    found: list[Line | str] = []
    if intent is Intent.REMEMBER:
        recalled = grounding.recalled(brief)
        found = [*recalled[:1], *brief.facts[:1], *recalled[1:], *brief.facts[1:]]
        # A small model blends whatever it is shown, so after the best it gets only those on the question's subject.
        asked = grounding.asked_about(brief)
        found[1:] = [source for source in found[1:] if not asked or asked & content(text_of(source))]
    elif intent is Intent.REACH_OUT:
        found = [brief.subject] if brief.subject else [*brief.memories]
    elif intent in FROM_MEMORY:
        found = [*brief.memories, *brief.facts]
    distinct: dict[str, Line | str] = {}
    for source in found:
        distinct.setdefault(text_of(source), source)
    return list(distinct.values())[: QUOTES_TO_ANSWER_FROM if intent is Intent.REMEMBER else QUOTES_IN_PASSING]


def text_of(source: Line | str) -> str:
    return source if isinstance(source, str) else source.text


def _kind_of_recall(brief: Brief) -> str:
    """Recall always finds something, so a memory that shares no word with the question is offered as a guess."""
    found, asked = sources(brief), grounding.asked_about(brief)
    if not found:
        return "no_memory"
    if all(isinstance(source, Line) and source.speaker == "companion" for source in found):
        return "own_words"
    return "remember" if not asked or any(asked & content(text_of(source)) for source in found) else "maybe_remember"


def _time(brief: Brief) -> str:
    parts = _words()["parts"]
    if re.search(rf"\b(?:{parts['time_words']})\b", brief.message[-500:], re.IGNORECASE):
        return str(parts["exact_time"].format(clock=f"{brief.now:%H:%M}", date=dates.full_date(brief.now)))
    return parts["time"].format(part_of_day=dates.part_of_day(brief.now)) if brief.plan.intent in EVERYDAY else ""


def _quoted(source: Line | str, brief: Brief, clip: Clip) -> str:
    parts = _words()["parts"]
    if isinstance(source, str):
        return str(parts["known"].format(quote=_quote(source, clip)))
    wording = parts["told" if source.speaker == "user" else "said"]
    return _capital(wording.format(when=dates.when(source.at, brief.now), quote=_quote(source.text, clip)))


def _feeling(plan: Plan) -> str:
    if plan.intent in ABOUT_THE_USER or plan.intent in {Intent.REMEMBER, Intent.BE_HONEST}:
        return ""
    words = _words()
    if plan.intent in TONE_ONLY and not plan.candid:
        tone = words["tone"]["words"][sum(plan.valence > step for step in TONE_STEPS)]
        return str(words["parts"]["tone"].format(tone=tone))
    body = words["body"][plan.body] if plan.body and plan.disclosure == "open" else ""
    return str(words["parts"]["feeling"].format(feeling=f"{words['feelings'][plan.emotion][0]} {body}".strip()))


def _task(brief: Brief, clip: Clip, has_quotes: bool) -> str:
    plan, words = brief.plan, _words()
    if plan.intent is Intent.REMEMBER and not has_quotes:
        return str(words["parts"]["no_memory"])
    intent = Intent.RESPOND if plan.intent is Intent.ASK and not plan.may_ask else plan.intent
    for_reason = words["reasons"][plan.reason] if intent is Intent.REACH_OUT and plan.reason else []
    if intent is Intent.SHARE:
        return str(words["sharing"][_expression(plan)])
    in_users_words = replace(brief, topic=re.sub(r"\byour\b", "my", brief.topic))
    return next(_filled([*for_reason, *words["intents"][intent]], in_users_words, clip))


def _expression(plan: Plan) -> Expression:
    return Expression.MINIMAL if plan.disclosure == "closed" else plan.expression


def _limits(plan: Plan) -> Iterator[str]:
    parts = _words()["parts"]
    if plan.intent not in ABOUT_THE_USER:
        if _expression(plan) is Expression.MINIMAL:
            yield parts["private"]
        elif plan.candid:
            yield parts["candid"]
        elif plan.hedged or plan.expression is Expression.UNSURE:
            yield parts["hedged"]
    if not plan.may_ask:
        yield parts["no_question"]


def _filled(wordings: list[str], brief: Brief, clip: Clip) -> Iterator[str]:
    """Those wordings whose slots the brief fills."""
    topic = clip(brief.topic.strip(), PHRASE_TOKENS)
    slots = {
        "topic": topic,
        "feeling": random.Random(f"feeling {brief.seed}").choice(_words()["feelings"][brief.plan.emotion]),
        "occasion": re.sub(r"^(?:the|an?|your) ", "", topic),
        "note": clip((brief.note or brief.plan.note).strip().rstrip("."), PHRASE_TOKENS),
        "subject": _quote(brief.subject.text, clip) if brief.subject else "",
    }
    for wording in wordings:
        if all(slots[slot] for _, slot, _, _ in Formatter().parse(wording) if slot):
            yield wording.format(**slots)


def _quote(text: str, clip: Clip) -> str:
    return f'"{" ".join(clip(text, QUOTE_TOKENS).split())}"'


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]

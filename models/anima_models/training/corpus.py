"""The starter corpus: model-written chats, each turn with the plan that its reply carries out.

The files are in `anima_resources/corpus`, whose README describes them.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from importlib.resources import files

import msgspec
from msgspec import Struct

from anima_engine.speech.plan import BodyCue, Brief, Emotion, Expression, Intent, Line, Plan, Profile, Reason
from anima_models.training.examples import Example

VALENCE_PER_TONE = 0.38
FIRST_DAY = datetime(2026, 1, 5, tzinfo=UTC)


class _Turn(Struct, frozen=True, forbid_unknown_fields=True):
    intent: Intent
    reply: str
    said: str = ""
    tone: int = 0
    hour: int = 19
    feel: Emotion = "calm"
    expression: Expression = Expression.PLAIN
    body: BodyCue = ""
    hedged: bool = False
    candid: bool = False
    may_ask: bool = True
    firm: bool = False
    memories: tuple[str, ...] = ()
    facts: tuple[str, ...] = ()
    days: int = 3
    topic: str = ""
    subject: str = ""
    reason: Reason | None = None
    note: str = ""


class _Companion(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    chats: list[list[_Turn]]
    user: str = ""
    persona: str = ""


class _File(Struct, frozen=True):
    companions: list[_Companion]


def starter_chats() -> list[list[Example]]:
    found = sorted(files("anima_resources").joinpath("corpus").iterdir(), key=lambda file: file.name)
    return [chat for file in found if file.name.endswith(".toml") for chat in chats_in(file.read_bytes())]


def chats_in(toml: bytes) -> Iterator[list[Example]]:
    for number, companion in enumerate(msgspec.toml.decode(toml, type=_File).companions):
        profile = Profile(companion.name, companion.user, companion.persona)
        for place, turns in enumerate(companion.chats):
            yield list(_examples(turns, profile, day=11 * number + place))


def _examples(turns: list[_Turn], profile: Profile, day: int) -> Iterator[Example]:
    history: list[Line] = []
    for turn in turns:
        now = FIRST_DAY + timedelta(days=day, hours=turn.hour, minutes=30)
        then = now - timedelta(days=turn.days, minutes=20)
        plan = Plan(
            turn.intent,
            turn.feel,
            turn.tone * VALENCE_PER_TONE,
            expression=turn.expression,
            sentences=3,
            hedged=turn.hedged,
            candid=turn.candid,
            may_ask=turn.may_ask,
            body=turn.body,
            reason=turn.reason,
        )
        brief = Brief(
            plan=plan,
            now=now,
            seed=day,
            profile=profile,
            message=turn.said,
            history=tuple(history),
            memories=tuple(Line(-1 - at, "user", text, then - timedelta(at)) for at, text in enumerate(turn.memories)),
            facts=turn.facts,
            topic=turn.topic,
            subject=Line(-9, "user", turn.subject, then) if turn.subject else None,
            note=turn.note,
        )
        yield Example(brief, turn.reply, turn.firm)
        if turn.said:
            history.append(Line(len(history), "user", turn.said, now))
        history.append(Line(len(history), "companion", turn.reply, now))

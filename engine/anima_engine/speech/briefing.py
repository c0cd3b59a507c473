"""Looking up the words behind a plan, so that a voice can work without the engine."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from anima_engine.log.payloads import Payloads
from anima_engine.speech.plan import Brief, Line, Plan, Profile
from anima_engine.speech.words import content, spelled_out, words
from anima_engine.state import State

HISTORY_LINES = 40
STALE_AFTER = timedelta(hours=3)
ANSWER_WORDS = 1
"""So short a line can only be an answer."""
POINTING_BACK = frozenset(["he", "she", "they", "him", "her", "them", "it", "that", "yes", "yeah", "no", "nope", "not"])


def wording_seed(life_seed: int, seq: int) -> int:
    return (life_seed * 31 + seq) % 2**31


def _passes_over(then: Line, outreach: Line) -> bool:
    """Hours later, the user speaks of something else. A small model would take that for the answer."""
    if then.speaker != "user" or then.at - outreach.at < STALE_AFTER:
        return False
    said = words(spelled_out(then.text))
    answers = len(said) <= ANSWER_WORDS or POINTING_BACK.intersection(said)
    return not (answers or content(then.text) & content(outreach.text))


def brief_for(
    plan: Plan,
    state: State,
    payloads: Payloads,
    *,
    now: datetime,
    seed: int,
    profile: Profile,
    region: str,
    message: int | None = None,
    facts: Iterable[int] = (),
    until: int | None = None,
) -> Brief:
    """Whatever has been forgotten is left out. With no message, the history ends before the line `until`."""

    def lines(ids: Iterable[int | None]) -> tuple[Line, ...]:
        return tuple(found.line for found in payloads.found(ids))

    def text(payload: int | None) -> str:
        return "".join(line.text for line in lines([payload]))

    # What it says first may be shown in a notification, so crisis turns stay out of its sight.
    history = [said.line for said in payloads.before(message or until, HISTORY_LINES) if message or not said.private]
    if message:
        written_first, later = {sent.payload for sent in state.sent}, [*history[1:], *lines([message])]
        history = [
            line
            for line, then in zip(history, later, strict=False)
            if not (line.id in written_first and _passes_over(then, line))
        ]
    topic = text(plan.topic)
    return Brief(
        plan=plan,
        now=now,
        seed=seed,
        profile=profile,
        region=state.settings.region or region,
        message=text(message),
        history=tuple(history),
        memories=lines(plan.memories),
        facts=tuple(line.text for line in lines(facts)),
        topic=topic,
        subject=next(iter(lines([plan.subject])), None),
        note=plan.note.format(topic=topic, second=text(plan.second_topic)),
        earlier_outreach=() if message else tuple(line.text for line in lines(sent.payload for sent in state.sent)),
        private=any(line.private for line in lines([message])),
    )

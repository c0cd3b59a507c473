"""Coming occasions that are worth asking about afterwards, and later news of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum

from anima_engine.memory.reading.clauses import Clause, clauses
from anima_engine.memory.reading.dates import AMOUNT, DAY, count, days_in
from anima_engine.memory.reading.events import event_in
from anima_engine.memory.reading.hours import clock_time, later, moment, part_of_day
from anima_engine.memory.reading.lexicon import stem, wordset
from anima_engine.memory.reading.words import Words, at, joined


@dataclass(frozen=True, slots=True)
class Occasion:
    key: str  # the same when the occasion is mentioned again
    phrase: str  # reads naturally in "How did ___ go?"
    due: datetime  # when it is over, in the zone of `now`
    quote: str = ""  # the exact span of the message


class Change(StrEnum):
    CANCELLED = "cancelled"  # or put off with no new date
    MOVED = "moved"
    TOLD = "told"  # the user has said how it went


@dataclass(frozen=True, slots=True)
class Revision:
    key: str  # of the pending occasion
    change: Change
    due: datetime | None = None  # the new time: set if and only if it moved
    quote: str = ""


MAX_OCCASIONS = 8
USUAL_LENGTH_H = 1.5
END_OF_WORKING_DAY_H, END_OF_EVENING_H, END_OF_DAY_H = 18, 22, 23.5
_LENGTHS_H = {
    "wed": 8, "party": 4, "surgery": 5, "flight": 6, "marathon": 6, "move": 8, "day": 8, "concert": 3, "gig": 3,
    "date": 3, "dinner": 3, "exam": 3, "funeral": 4, "hike": 6, "festival": 8, "conference": 8, "game": 3, "match": 3,
}  # fmt: skip
_IN_THE_EVENING = wordset("party date dinner concert gig show performance recital play musical wed birthday time visit")
_AWAY_DAYS = {"trip": 3, "holiday": 7, "retreat": 2}
_HABIT = r"\b(?:every|each|usually|always|often|normally|weekly|daily|(?:mon|tues|wednes|thurs|fri|satur|sun)days)\b"
_SURELY_AHEAD = rf"\b(?:tomorrow|next|upcoming|in {AMOUNT} (?:day|week|month)s?)\b"
_ARRANGED = wordset("got booked scheduled invited set planned signed moved rescheduled pushed arranged confirmed asked")
_CANCELLED = (
    r"\b(?:cancel+ed|cancel+ing|called (?:it )?off|(?:is|are) off(?! to)|fell through|scrapped|postponed|on hold|put off"
    r"|not (?:happening|going ahead)|no longer|(?:pulled|backed|dropped) out|withdrew|bailed|had to cancel"
    r"|(?:am|are) not (?:going|doing|having)(?! to (?:be|pass|do|get|sleep|lie))|can not (?:make|go)|decided not to"
    r"|not have .*anymore|(?:am|will) skip(?:ping)?|did not (?:go(?! well| great| as| so| too| very)|happen))\b"
)
_MOVED = (
    r"\b(?:moved|moving|rescheduled|rescheduling|pushed|postponed|changed|switched|bumped|delayed|shifted|rebooked"
    r"|brought (?:it )?forward|put (?:it )?back|instead|(?:is|are) (?:now|actually)|now$|meant)\b"
)
_OUTCOME = (
    r"\b(?:went|did not go|(?:was|were)(?! (?:\w+ing|supposed|meant|scheduled|booked|told|on|for|at)\b)|was (?:amaz|bor|exhaust)ing"
    r"|nailed|aced|bombed|flunked|passed|failed|smashed|crushed|blew|survived|finished|messed up|screwed up"
    r"|(?:is|are) (?:over|done)|back from|out of|done with|(?:just|already) had|had (?:my|the))\b"
)
_OUTCOMES_OF = {
    "interview": r"\b(?:(?:got|get|offered me) the (?:job|role|position)|(?:got|made me) an offer|hired me)\b",
    "exam": r"^i (?:\w+ly |just )?(?:passed|failed)(?: it)?$",
    "test": r"^i (?:\w+ly |just )?(?:passed|failed)(?: it)?$",
    "audition": r"\b(?:got|get) the (?:part|role)\b",
}
_UNSURE = (
    r"\b(?:might|may(?= (?:be|have|go|get))|maybe|perhaps|would|should|could|thinking (?:of|about)|want to|wish)\b"
)


def planned(text: str, now: datetime, pending: Sequence[Occasion] = ()) -> list[Occasion]:
    """The occasions that a message announces, other than the `pending` ones. `now` is aware, in the user's zone."""
    parts = clauses(text)
    found: dict[str, Occasion] = {}
    for index, clause in enumerate(parts):
        event = event_in(clause.words)
        if event is None or clause.imagined or not (clause.asserted or event.owned):
            continue
        about_it = _with_its_time(parts, index, now)
        plain = " , ".join(joined(each.words) for each in about_it)
        due = _due(event.key, plain, now)
        if due is None or due <= now or not _is_ahead(clause.words, plain, owned=event.owned):
            continue
        sentence = (joined(each.words) for each in parts[index : index + 3] if each.sentence == clause.sentence)
        if any(re.search(_CANCELLED, each) and not re.search(_MOVED, each) for each in sentence):
            continue
        if not any(
            _same(event.key, each.key) and (each.due.date() == due.date() or re.search(_MOVED, plain))
            for each in pending
        ):
            start, end = min(each.words[0].start for each in about_it), max(each.words[-1].end for each in about_it)
            found.setdefault(event.key, Occasion(event.key, event.phrase, due, text[start:end]))
        if len(found) == MAX_OCCASIONS:
            break
    return list(found.values())


def _with_its_time(parts: Sequence[Clause], index: int, now: datetime) -> list[Clause]:
    """The clause, and a neighbour that only gives its time: "tomorrow" "I have an exam" "it's at nine"."""
    clause = parts[index]
    chosen = [clause]
    before = parts[index - 1] if index else None
    if before and not days_in(joined(clause.words), now, forward=True) and not event_in(before.words):
        fronted = before.sentence == clause.sentence and not any(each.finite for each in before.words)
        if (fronted and len(before.words) <= 6) or re.search(r"\bbig day\b", joined(before.words)):
            chosen.insert(0, before)
    for after in parts[index + 1 : index + 3]:
        plain = joined(after.words)
        if re.match(
            r"(?:it|which|that) (?:is|starts|will be) (?:on|at|in|this|next|tomorrow|tonight|\w+day)\b|at \w+$", plain
        ):
            chosen.append(after)
    return chosen


def _is_ahead(words: Words, plain: str, *, owned: bool) -> bool:
    if re.search(_HABIT, plain) or re.search(
        r"\b(?:supposed|meant|was going) to\b|\b(?:last|ago|since)\b(?! \w+ (?:is|on))", plain
    ):
        return False
    if not owned and (
        re.search(_UNSURE, plain) or re.search(r"\b(?:not|no|never)\b(?! (?:wait|believe|ready|\w+day))", plain)
    ):
        return bool(re.search(r"\b(?:ready|prepared|forward|stud\w+|sleep) (?:for|to|before) the\b", plain))
    verbs = [index for index, each in enumerate(words) if each.finite]
    first = at(words, verbs[0]) if verbs else at((), 0)
    past = first.text in ("was", "were", "had", "did") or (first.form == "ed" and first.text not in _ARRANGED)
    past = past or bool(re.search(r"\b(?:went|back from|got (?:out|through|home))\b", plain))
    return not past or (bool(re.search(_SURELY_AHEAD, plain)) and first.text != "had")


def _due(key: str, plain: str, now: datetime, earlier: datetime | None = None) -> datetime | None:
    """When the occasion will be over. What the words leave open stays as it was `earlier`."""
    noun = key.split()[-1]
    length_h = _LENGTHS_H.get(noun, USUAL_LENGTH_H)
    if soon := re.search(rf"\bin (?:about |like )?(half an|{AMOUNT}) (hour|min)", plain):
        return later(
            now, length_h + (0.5 if soon[1] == "half an" else count(soon[1]) / (1 if soon[2] == "hour" else 60))
        )
    days = days_in(plain, now, forward=True)
    evening = noun in _IN_THE_EVENING - {"wed", "visit"} or bool(earlier and earlier.hour > END_OF_WORKING_DAY_H)
    clock, part = clock_time(plain, evening=evening), part_of_day(plain)
    if days:
        day = days.last
        if days.last - days.first == DAY * 6 and noun not in _IN_THE_EVENING and days.last - DAY * 2 >= now.date():
            day -= DAY * 2  # a working week ends on Friday
    elif earlier and (clock is not None or part):
        day = earlier.date()
    elif "in the morning" in plain:
        day = now.date() + DAY * (now.hour >= 5)
    elif clock is not None or re.search(r"\b(?:later|after work|in the (?:afternoon|evening))\b", plain):
        day = now.date()
        clock = (
            clock + 12 if clock is not None and clock < min(12, now.hour) and "am" not in plain.split()[-1] else clock
        )
    else:
        return None
    if noun in _AWAY_DAYS and (days is None or days.first == days.last):
        stay = re.search(rf"\bfor ({AMOUNT}) (day|night|week)", plain)
        day += DAY * (count(stay[1]) * (7 if stay[2] == "week" else 1) if stay else _AWAY_DAYS[noun])
        return moment(day, END_OF_WORKING_DAY_H, now)
    if clock is not None:
        return moment(day, min(clock + length_h, max(END_OF_DAY_H, clock + 0.25)), now)
    if part:
        return moment(day, min(part[1], END_OF_DAY_H if part[0] > 17 else END_OF_EVENING_H), now)
    if earlier:
        return moment(day, earlier.hour + earlier.minute / 60, now)
    end_h = END_OF_EVENING_H if noun in _IN_THE_EVENING else END_OF_WORKING_DAY_H
    return moment(day, end_h if day > now.date() or now.hour + 3 < end_h else min(now.hour + 4, END_OF_DAY_H), now)


def _same(one: str, other: str) -> bool:
    """ "Exam" may be the "maths exam", but the "physics exam" is not."""
    first, second = set(one.split()), set(other.split())
    return one.split()[-1] == other.split()[-1] and (first <= second or second <= first)


def revised(text: str, now: datetime, pending: Sequence[Occasion]) -> list[Revision]:
    """What a message changes about the pending occasions, which are given oldest mention first.

    Apply these first, then those of `planned` whose key was not revised.
    """
    found: dict[str, Revision] = {}
    spoken_of: Occasion | None = None
    for clause in clauses(text) if pending else ():
        plain = joined(clause.words)
        named = _named(clause.words, pending)
        if named or event_in(clause.words):
            spoken_of = named
            if named is None:
                pending = ()  # from here on, "it" is something else
        if not clause.asserted or re.search(_UNSURE, plain):
            continue
        occasion = named or _alluded_to(plain, now, pending, spoken_of)
        change = occasion and _change(occasion, plain, now, named=named is not None)
        if occasion and change:
            quote = text[clause.words[0].start : clause.words[-1].end]
            found[occasion.key] = Revision(occasion.key, *change, quote)
            spoken_of = occasion
    return list(found.values())


def _named(words: Words, pending: Sequence[Occasion]) -> Occasion | None:
    event = event_in(words)
    if event:
        same = [each for each in pending if _same(event.key, each.key)]
        exact = [each for each in same if each.key == event.key]
        if same or any(each.key.split()[-1] == event.key.split()[-1] for each in pending):
            return (exact or same or [None])[-1]
    stems = {stem(each.text) for each in words}
    for each in reversed(pending):
        *marks, noun = each.key.split()
        if noun in ("appointment", "trip", "visit", "time") and stems.intersection(marks):
            return each
    return None


def _alluded_to(plain: str, now: datetime, pending: Sequence[Occasion], spoken_of: Occasion | None) -> Occasion | None:
    for each in reversed(pending):
        if re.search(_OUTCOMES_OF.get(each.key.split()[-1], "$^"), plain):
            return each
    bare = r"(?:(?:they|he|she|we|i) )?(?:\w+ ){0,2}(?:cancel+ed|rescheduled|postponed|had to cancel)(?:$| on me| to| for| until)"
    pronoun = (
        r"(?:it|that) (?:is|was|has|got|went|did|will be|just|\w+ly)\b|.*\b(?:\w+ed|blew|brought|put|moving|make) it\b"
    )
    if not pending or not re.match(
        rf"{pronoun}|{bare}|(?:went|moved to|pushed (?:back|to)|i (?:am not going|can not go) anymore)\b", plain
    ):
        return None
    if spoken_of:
        return spoken_of
    if re.search(_CANCELLED, plain) or re.search(_MOVED, plain):
        return pending[-1]
    over = [each for each in pending if each.due - timedelta(hours=10) <= now]
    verdict = re.search(
        r"\b(?:went|did not go|nailed|aced|bombed|smashed|crushed|blew)\b(?! (?:to|out|off|for|home))", plain
    )
    return max(over, key=lambda each: each.due) if over and verdict else None


def _change(occasion: Occasion, plain: str, now: datetime, *, named: bool) -> tuple[Change, datetime | None] | None:
    earlier = occasion.due.astimezone(now.tzinfo)
    if re.search(
        r"\b(?:not|never) (?:been |get |getting )?(?:cancel|moved|postponed|called|resched)|\bstill on\b", plain
    ):
        return None
    moved = re.search(_MOVED, plain)
    restated = named and re.search(r"\b(?:is|are|will be|starts) (?:on|at|next|this|tomorrow|\w+day)\b", plain)
    if (moved or restated) and (due := _moved_to(occasion.key, plain, now, earlier)):
        return (
            (Change.MOVED, due)
            if due != earlier and (moved or due.date() != earlier.date() or clock_time(plain))
            else None
        )
    if re.search(_CANCELLED, plain) or re.search(r"\b(?:rescheduled|pushed back)\b", plain):
        return Change.CANCELLED, None
    outcome = re.search(_OUTCOME, plain) or re.search(_OUTCOMES_OF.get(occasion.key.split()[-1], "$^"), plain)
    if not outcome or re.search(
        rf"{_SURELY_AHEAD}|\b(?:last|previous|mock|practice|prep\w*|for (?:my|the))\b(?! night)", plain
    ):
        return None
    early = earlier - now > timedelta(days=_AWAY_DAYS.get(occasion.key.split()[-1], 1))
    return None if early and outcome[0] in ("was", "were", "out of", "finished") else (Change.TOLD, None)


def _moved_to(key: str, plain: str, now: datetime, earlier: datetime) -> datetime | None:
    shift = re.search(rf"\b(?:back|forward|up|by|delayed|postponed) (?:by |for )?({AMOUNT}) (hour|day|week)s?\b", plain)
    if shift:
        hours = count(shift[1]) * {"hour": 1, "day": 24, "week": 168}[shift[2]]
        return earlier + timedelta(hours=-hours if re.search(r"\b(?:forward|up)\b", plain) else hours)
    new = re.split(r"\b(?:instead of|rather than|not)\b", plain)[0]
    if target := re.search(
        r"\b(?:moved|moving|resched\w+|pushed|postponed|changed|switched|shifted|from)\b.*?\b((?:to|until|for) .*)", new
    ):
        new = target[1]
    elif target := re.search(r"\b(?:is|are) (?:now|actually) (.*)", new):
        new = target[1]
    due = _due(key, new, now, earlier)
    if due and re.search(r"day\b", new) and not re.search(r"\b(?:next|this|today)\b|\dth", new):
        due += DAY * 7 * max(0, ((earlier - due).days + 3) // 7)  # the Friday near the old date, not the coming one
    return due if due and due > now else None

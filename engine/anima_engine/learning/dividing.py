"""Which lessons are taught, how often, and which are kept back to test the result."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from zlib import crc32

from sqlalchemy import select

from anima_engine.conversation import MessageHeard, ReachedOut
from anima_engine.history import History
from anima_engine.learning.lessons import Lesson
from anima_engine.learning.opinions import Merit
from anima_engine.log.schema import events
from anima_engine.memory.lines import CONVERSATION_GAP_S

HELD_OUT_SHARE = 0.12
LARGEST_HELD_OUT_SHARE = 0.25
FEWEST_HELD_OUT = 6
REPEATS: dict[Merit, int] = {"corrected": 2, "liked": 1}
"""How many more times than the others the favoured ones are shown."""
MOST_REPEATS = 30


def divide(history: History, lessons: Sequence[Lesson], learned: Collection[int]) -> tuple[list[Lesson], list[Lesson]]:
    """Those to teach, and those to hold out: whole conversations, from which the voice in use has `learned` nothing.

    Where no conversations fit, as when there has been only one, the latest turns are held out. No taught example then
    has one of them as its last exchange.
    """
    starts = _conversation_starts(history)
    conversations: dict[int, list[Lesson]] = defaultdict(list)
    for lesson in lessons:
        conversations[bisect_right(starts, lesson.seq)].append(lesson)
    wanted, held = max(FEWEST_HELD_OUT, round(HELD_OUT_SHARE * len(lessons))), list[Lesson]()
    for number in sorted(conversations, key=lambda number: crc32(str(number).encode())):
        turns = conversations[number]
        fits = len(held) < wanted and len(held) + len(turns) <= LARGEST_HELD_OUT_SHARE * len(lessons)
        if fits and not any(turn.seq in learned for turn in turns):
            held += turns
    if len(held) < FEWEST_HELD_OUT:
        held = sorted(lessons, key=lambda lesson: (lesson.seq not in learned, lesson.seq))[-wanted:]
    kept_back = {lesson.seq for lesson in held}
    return [lesson for lesson in lessons if lesson.seq not in kept_back], held


def repeats(taught: Sequence[Lesson]) -> list[Lesson]:
    """A few corrections would be lost among many ordinary replies, so they come again, until they make up half."""
    favoured = [lesson for lesson in taught if lesson.merit in REPEATS]
    again = [lesson for turn in range(max(REPEATS.values())) for lesson in favoured if REPEATS[lesson.merit] > turn]
    return again[: max(0, min(MOST_REPEATS, len(taught) - 2 * len(favoured)))]


def _conversation_starts(history: History) -> list[int]:
    spoken = events.c.type.in_([MessageHeard.__name__, ReachedOut.__name__])
    rows = sorted(history.database.connection.execute(select(events.c.seq, events.c.at_s).where(spoken)).all())
    return [seq for (_, before_s), (seq, at_s) in pairwise(rows) if abs(at_s - before_s) > CONVERSATION_GAP_S]

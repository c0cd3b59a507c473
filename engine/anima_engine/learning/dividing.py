"""Which lessons are taught, how often, and which are kept back to test the result."""

from bisect import bisect_right
from collections import Counter, defaultdict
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
MOST_HELD_OUT = 16
"""More would add to the gate's time and little to its judgement."""
FAVOURED_PER_HELD_OUT = 3
"""Of the corrected, and of the liked, at most one in so many is held out."""
REPEATS: dict[Merit, int] = {"corrected": 2, "liked": 1}
"""How many more times than the others the favoured ones are shown."""
MOST_REPEATS = 30


def divide(history: History, lessons: Sequence[Lesson], learned: Collection[int]) -> tuple[list[Lesson], list[Lesson]]:
    """Those to teach, and those to hold out: whole conversations, from which the voice in use has `learned` nothing.

    The latest turns make up for what no conversation supplies. Corrected and liked replies get the share that they have
    in the teaching, or the test would reject a voice for having learned them, but most of them are always taught.
    """
    wanted = max(FEWEST_HELD_OUT, min(MOST_HELD_OUT, round(HELD_OUT_SHARE * len(lessons))))
    room = min(MOST_HELD_OUT, LARGEST_HELD_OUT_SHARE * len(lessons))
    shown = _merits([*lessons, *repeats(lessons)])
    most = {merit: _merits(lessons)[merit] // FAVOURED_PER_HELD_OUT for merit in REPEATS}
    due = Counter({merit: min(most[merit], round(wanted * shown[merit] / shown.total())) for merit in REPEATS})

    def spares_enough(some: list[Lesson]) -> bool:
        return all(_merits(some)[merit] <= most[merit] for merit in REPEATS)

    held = list[Lesson]()
    for turns in _conversations(history, lessons):
        more = held + turns
        fits = len(held) < wanted and len(more) + (due - _merits(more)).total() <= room and spares_enough(more)
        if fits and not any(turn.seq in learned for turn in turns):
            held = more
    latest = sorted(lessons, key=lambda lesson: (lesson.seq in learned, -lesson.seq))
    for lesson in latest:
        if lesson.merit in due - _merits(held) and lesson.seq not in learned and lesson not in held:
            held.append(lesson)
    size = wanted if len(held) < max(FEWEST_HELD_OUT, wanted / 2) else len(held)
    for lesson in sorted(latest, key=lambda lesson: (lesson.seq in learned, lesson.merit in REPEATS)):
        if len(held) < size and lesson not in held and spares_enough([*held, lesson]):
            held.append(lesson)
    kept_back = {lesson.seq for lesson in held}
    return [lesson for lesson in lessons if lesson.seq not in kept_back], held


def repeats(taught: Sequence[Lesson]) -> list[Lesson]:
    """A few corrections would be lost among many ordinary replies, so they come again, until they make up half."""
    favoured = [lesson for lesson in taught if lesson.merit in REPEATS]
    again = [lesson for turn in range(max(REPEATS.values())) for lesson in favoured if REPEATS[lesson.merit] > turn]
    return again[: max(0, min(MOST_REPEATS, len(taught) - 2 * len(favoured)))]


def _merits(lessons: Sequence[Lesson]) -> Counter[Merit]:
    return Counter(lesson.merit for lesson in lessons)


def _conversations(history: History, lessons: Sequence[Lesson]) -> list[list[Lesson]]:
    """Shuffled, in the same way each time."""
    starts = _conversation_starts(history)
    conversations: dict[int, list[Lesson]] = defaultdict(list)
    for lesson in lessons:
        conversations[bisect_right(starts, lesson.seq)].append(lesson)
    return [conversations[number] for number in sorted(conversations, key=lambda number: crc32(str(number).encode()))]


def _conversation_starts(history: History) -> list[int]:
    spoken = events.c.type.in_([MessageHeard.__name__, ReachedOut.__name__])
    rows = sorted(history.database.connection.execute(select(events.c.seq, events.c.at_s).where(spoken)).all())
    return [seq for (_, before_s), (seq, at_s) in pairwise(rows) if abs(at_s - before_s) > CONVERSATION_GAP_S]

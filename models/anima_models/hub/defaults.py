"""Which voice suits this machine, and which one speaks for a companion that has not chosen."""

import time
from collections.abc import Iterable

from anima_engine.errors import AnimaError
from anima_models.hub import speed
from anima_models.hub.catalogue import find
from anima_models.hub.voices import is_ready, is_unfinished

STRONGEST, MIDDLE, SMALLEST = "smollm3-3b", "smollm2-1.7b", "smollm2-360m"
WEAKER = (MIDDLE, SMALLEST, "smollm2-135m")
"""A companion with one of these is offered the strongest."""
# The firmware and the kernel keep some memory back, so a machine sold with 8 GB reports a little over 7 GiB.
ENOUGH_MEMORY_BYTES = 7 * 2**30
"""For either of the larger two: the 1.7B has the smaller file, but much the larger cache."""
FAST_ENOUGH = speed.Speed(reads=18, writes=5.5)
"""A first sentence then takes about six seconds."""
SECOND_CHANCE_AFTER_S = 7 * 86400
"""A machine that was too slow may only have been saving its battery."""


def recommended_voice() -> str:
    """The best tested voice for this machine's memory and speed. The first call takes a moment to measure that."""
    if (by_memory := _by_memory()) == SMALLEST:
        return SMALLEST
    core = speed.remembered()
    if core is None or (_by_speed(core) != STRONGEST and abs(time.time() - core.measured_s) > SECOND_CHANCE_AFTER_S):
        if (core := speed.measure()) is None:
            return by_memory
        speed.remember(core)
    return _by_speed(core)


def default_voice(spoken: Iterable[str] = ()) -> str:
    """For an empty setting. `spoken` names the voice of each of the companion's replies, oldest first.

    It keeps the first default that it spoke with, whatever is downloaded or recommended later. Nor is it left with the
    plain voice while the one that format 1 took for the default is here.
    """
    former, has_spoken = _by_memory(), False
    here = [name for name in (STRONGEST, former, SMALLEST) if is_ready(name)]
    for name in spoken if here else ():
        if name in here and (name in (STRONGEST, former) or name == recommended_voice()):
            return name
        has_spoken = True
    if former in here and has_spoken:
        return former
    best = recommended_voice()
    return former if not is_ready(best) and (former in here or is_unfinished(former)) else best


def better_voice(name: str) -> str:
    """The voice to offer in the place of this one, or nothing."""
    return STRONGEST if name in WEAKER and recommended_voice() == STRONGEST else ""


def _by_memory() -> str:
    import psutil

    return MIDDLE if psutil.virtual_memory().total >= ENOUGH_MEMORY_BYTES else SMALLEST


def _by_speed(core: speed.Core) -> str:
    from anima_models.threads import thread_count

    try:
        threads = thread_count()
    except AnimaError:  # the voice reports that when it loads
        threads = 1
    for entry in filter(None, map(find, (STRONGEST, MIDDLE))):
        expected = speed.estimate(core, threads, entry.size_mb * 1e6)
        if expected.reads >= FAST_ENOUGH.reads and expected.writes >= FAST_ENOUGH.writes:
            return entry.name
    return SMALLEST

"""The demo's past: three months that the real companion lives, with an invented user."""

import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path

from msgspec.structs import replace

from anima_engine.companion import Reply
from anima_engine.lab import scenarios
from anima_engine.lab.scenarios import ScriptLine
from anima_engine.lab.simulator import Simulation
from anima_models.appraisal import LearnedAppraiser
from anima_models.embedding import MiniLmEmbedder

DAYS = 91
EVENTFUL_FROM = timedelta(weeks=5)
LAST_WORDS = "I have a job interview tomorrow at ten, and I'm a bit nervous about it."


def script(seed: int, today: datetime) -> list[ScriptLine]:
    """Ordinary weeks around an eventful month. It ends in the past week, with something to ask about afterwards."""
    ordinary = scenarios.ordinary(seed, DAYS)
    birth, end = ordinary[0].at, ordinary[-1].at + timedelta(hours=3)
    month = [replace(line, at=line.at + EVENTFUL_FROM) for line in scenarios.mixed(seed + 1)]
    month = [line for line in month if line.at.date() > (birth + EVENTFUL_FROM).date()]  # without its introductions
    around = [line for line in ordinary if not month[0].at - timedelta(hours=6) <= line.at <= month[-1].at]
    lines = [*sorted([*around, *month], key=lambda line: line.at), ScriptLine(end, LAST_WORDS)]
    shift = timedelta(weeks=(today - end).days // 7)  # whole weeks, because its plans name weekdays
    return [replace(line, at=(line.at + shift).replace(tzinfo=None).astimezone()) for line in lines]


def live(home: Path, lines: list[ScriptLine], on_progress: Callable[[float], None], stop: threading.Event) -> datetime:
    """Returns the time at which it ended."""
    birth, length = lines[0].at, lines[-1].at - lines[0].at
    with Simulation(home, birth, LearnedAppraiser(), MiniLmEmbedder()) as simulation:
        companion = simulation.companion
        for happening in simulation.run(lines):
            if stop.is_set():
                break
            if isinstance(happening, Reply):
                on_progress((happening.at - birth) / length)
        companion.configure(replace(companion.state.settings, voice="plain", notification_text=True))
        return simulation.now

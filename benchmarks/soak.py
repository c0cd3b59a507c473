"""A year in the tray, in an hour: does the app's memory, or its count of threads or handles, grow?

python benchmarks/soak.py [--days 365] [--minutes 60]

The real app starts from 10,000 memories, on a desktop of its own and a sped-up clock. An ordinary user types into its
window, looks at another page and closes it again. It writes first, by notification, and is backed up every night. The
135M voice gives the first reply in every 45th conversation. The text models are unloaded every third night,
since their own timer keeps real time. Samples are taken at night, with the window closed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing
from datetime import datetime, timedelta
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import psutil
from PySide6.QtCore import QEventLoop, QTimer

import anima_desktop.__main__
import anima_desktop.ui.app
from anima_desktop.runtime import AdjustableClock
from anima_desktop.runtime.engine import Worker
from anima_desktop.runtime.keeping import back_up_if_due
from anima_desktop.ui.app import application
from anima_desktop.ui.desktop import Desktop
from anima_desktop.ui.window.sidebar import PAGES
from anima_engine.keeping import shelf
from anima_engine.lab.scenarios import FIRST_DAY, ScriptLine, ordinary

MEMORIES = 10_000
VOICE = "smollm2-135m"
VOICED_EVERY = 45
VOICE_AWAITED_S = 20.0
UNLOADED_EVERY_NIGHTS = 3
NIGHT = timedelta(hours=27)
SAME_CONVERSATION = timedelta(minutes=4)
LOOK_S = 0.4
SHORTEST_DAY_S = 0.5
PATIENCE_S = 300.0
ROWS = 12

MOST_MB = 400
MOST_GROWTH_MB = 6
"""From the second quarter to the last. The index of the lines said in between takes about 2."""


class Sample(NamedTuple):
    day: int
    messages: int
    outreach: int
    resident_mb: float
    unshared_mb: float
    threads: int
    handles: int
    children: int
    cpu_s: float

    def __str__(self) -> str:
        return "".join(f"{value:>13,.{int(isinstance(value, float))}f}" for value in self)


def until(condition: Callable[[], object], every_ms: int = 20) -> None:
    loop, timer, give_up_s = QEventLoop(), QTimer(interval=every_ms), time.monotonic() + PATIENCE_S
    timer.timeout.connect(lambda: (condition() or time.monotonic() > give_up_s) and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    if not condition():
        raise TimeoutError("the app is stuck, or was told to quit")


def rest(seconds: float) -> None:
    end_s = time.monotonic() + seconds
    until(lambda: time.monotonic() >= end_s, 100)


def finished(work: Future[object]) -> object:
    until(work.done)
    return work.result()


def conversations(script: list[ScriptLine]) -> Iterator[list[ScriptLine]]:
    together: list[ScriptLine] = []
    for line in script[1:]:
        if together and (line.say is None or line.at - together[-1].at > SAME_CONVERSATION):
            yield together
            together = []
        together.append(line)


class Soak:
    def __init__(self, desktop: Desktop, clock: AdjustableClock, days: int, minutes: float) -> None:
        self.desktop, self.link, self.clock, self.days = desktop, desktop.link, clock, days
        self.counts, self.troubles = Counter[str](), list[str]()
        self.first_day = clock().replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
        self.began_s, self.lasts_s, self.waited_s = time.monotonic(), 60 * minutes, 0.0
        self.pages = cycle(name for name in PAGES if name != "Conversation")
        self.link.reached_out.connect(lambda _: self.counts.update(["outreach"]))
        self.link.noticed.connect(self.troubles.append)

    def run(self) -> Iterator[Sample]:
        until(lambda: self.link.awake)
        talks = list(conversations(ordinary(0, self.days)))
        with closing(Worker("backup")) as backer:
            for day in range(self.days):
                while talks and talks[0][0].at < FIRST_DAY + timedelta(days=day) + NIGHT:
                    self.converse(talks.pop(0))
                self.wait_for(self.first_day + timedelta(days=day) + NIGHT)
                self.clock.speed = 1
                if trouble := finished(backer.submit(lambda: back_up_if_due(self.desktop.home, self.clock()))):
                    self.troubles.append(trouble)
                yield self.sample(day + 1)
                if (day + 1) % UNLOADED_EVERY_NIGHTS == 0:
                    finished(self.link.runtime.submit(lambda companion: self.link.runtime.unload_idle(companion, 0)))

    def wait_for(self, moment: datetime) -> None:
        """At the pace that ends the last day on time, if the days to come are as busy as those so far."""
        now_s, lived = time.monotonic(), max(1.0, (self.clock() - self.first_day) / timedelta(days=1))
        left, spent_s = max(1.0, self.days - lived), now_s - self.began_s
        a_day_s = (self.lasts_s - spent_s) / left - (spent_s - self.waited_s) / lived
        self.clock.speed = timedelta(days=1).total_seconds() / max(a_day_s, SHORTEST_DAY_S)
        until(lambda: self.clock() >= moment, 100)
        self.waited_s += time.monotonic() - now_s

    def converse(self, lines: list[ScriptLine]) -> None:
        link, voiced = self.link, self.counts["conversations"] % VOICED_EVERY == 1
        self.wait_for(self.first_day + (lines[0].at - FIRST_DAY))
        self.clock.speed = 1
        if voiced:
            link.use_voice(VOICE)
        window = self.desktop.open()
        window.go("Conversation")
        for line in lines:
            self.clock.hold(max(self.clock(), self.first_day + (line.at - FIRST_DAY)))
            window.conversation.composer.setPlainText(line.say)
            window.conversation.composer.submit()
            if voiced and line is lines[0]:
                self.hear_the_voice()
            until(self.answered)
        self.clock.release()
        self.counts.update(conversations=1, messages=len(lines))
        window.go(next(self.pages))
        rest(LOOK_S)
        window.close()

    def answered(self) -> bool:
        return not self.link.unheard and not self.link.drafts

    def hear_the_voice(self) -> None:
        """On a busy machine it can take minutes, so it is stopped as a user would stop it."""
        enough_s = time.monotonic() + VOICE_AWAITED_S
        until(lambda: self.answered() or time.monotonic() > enough_s)
        self.counts.update({"loads of the voice": len(psutil.Process().children()), "stopped": not self.answered()})
        self.link.runtime.stop()
        self.link.use_voice("plain")

    def sample(self, day: int) -> Sample:
        process = psutil.Process()
        memory, said = process.memory_info(), (self.counts["messages"], self.counts["outreach"])
        held = process.num_threads(), process.num_fds(), len(process.children())
        return Sample(
            day, *said, memory.rss / 1e6, (memory.rss - memory.shared) / 1e6, *held, sum(process.cpu_times()[:4])
        )


def verdict(samples: list[Sample], soak: Soak) -> bool:
    quarter = len(samples) // 4

    def growth(field: str) -> float:
        values = [getattr(sample, field) for sample in samples]
        return statistics.median(values[-quarter:]) - statistics.median(values[quarter : 2 * quarter])

    checks = [
        ("Most resident memory, MB", max(sample.resident_mb for sample in samples), MOST_MB),
        ("Growth of unshared memory from the second quarter to the last, MB", growth("unshared_mb"), MOST_GROWTH_MB),
        *((f"  of {field}", growth(field), 0) for field in ("threads", "handles", "children")),
        ("Errors", len(soak.troubles), 0),
    ]
    soak.counts["backups"] = shelf.listed(soak.desktop.home)[0].number
    print(", ".join(f"{count:,} {name}" for name, count in soak.counts.items()), *set(soak.troubles), sep="\n")
    for name, value, most in checks:
        print(f"{name:<70}{value:>8.1f}   at most {most:<6}{'met' if value <= most else 'MISSED'}")
    return all(value <= most for _, value, most in checks)


def soak(home: Path, days: int, minutes: float) -> bool:
    clock, samples = AdjustableClock(), []
    with application() as app, closing(Desktop(app, home, clock)) as desktop:
        life = Soak(desktop, clock, days, minutes)
        sys.excepthook = lambda *fault: (sys.__excepthook__(*fault), life.troubles.append(repr(fault[1])))
        desktop.start(hidden=True)
        print("".join(f"{name.replace('_mb', ' MB').replace('cpu_s', 'CPU s'):>13}" for name in Sample._fields))
        for sample in life.run():
            samples.append(sample)
            if sample.day % max(1, days // ROWS) == 0 or sample.day in (1, days):
                print(sample, flush=True)
        sys.excepthook = sys.__excepthook__
    return verdict(samples, life)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=365)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--home", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.home:  # the real command, up to where it starts the app
        anima_desktop.ui.app.run = lambda home, hidden: int(not soak(home, options.days, options.minutes))
        sys.argv[1:] = "--home", str(options.home)
        anima_desktop.__main__.main()
    # The app gets a process of its own, which holds nothing that building its past has loaded.
    from parts.display import own_desktop
    from parts.lives import talkative

    from anima_models import hub

    hub.fetch(VOICE)
    with tempfile.TemporaryDirectory() as scratch, own_desktop(Path(scratch)):
        talkative(home := Path(scratch, "home"), MEMORIES)
        app = [sys.executable, __file__, *sys.argv[1:], "--home", home]
        sys.exit(subprocess.run(app, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}, check=False).returncode)


if __name__ == "__main__":
    main()

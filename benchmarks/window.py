"""The tray and the window, beside our targets. It runs on an X server of its own, with openbox, trayer and dunst.

python benchmarks/window.py [--keep FOLDER] [--only launch idle first timeline talk stalls]

The five-year log is really lived, with a conversation about once a week. The long conversations are not: their lines
and events are written in bulk, then indexed and embedded as usual. A stall is the longest gap between two ticks of a
5 ms timer on the main thread, so other programs that want the processor lengthen it.
"""

import argparse
import gc
import hashlib
import os
import shutil
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path
from random import Random

import psutil
from parts.display import own_desktop, running
from parts.lives import five_years, talkative
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from anima_desktop.__main__ import OBJECTS_BETWEEN_COLLECTIONS
from anima_desktop.runtime import AdjustableClock
from anima_desktop.ui.app import application
from anima_desktop.ui.desktop import Desktop
from anima_desktop.ui.timeline.axis import DAY_S, Span
from anima_engine.history import History
from anima_engine.lab.scenarios import pool
from anima_models import hub
from anima_models.embedding import MiniLmEmbedder

MESSAGES_SENT = 50
IDLE_S = 120
UNLOADED_WITHIN_S = 125
"""With the setting at one minute, where the default is ten."""
DOWNLOAD_BYTES = 300_000_000

# The real command, with a few lines that print when things happen.
WATCHED = """
import os, sys, time
from anima_desktop.__main__ import main
from PySide6.QtCore import QTimer
from anima_desktop.ui.desktop import Desktop

def tell(what):
    print(what, time.monotonic(), time.process_time(), longest, flush=True)

def steps(desktop):
    while desktop.tray.geometry().isEmpty():
        yield
    tell("tray")
    while not desktop.link.awake:
        yield
    tell("ready")
    yield from range(200)
    tell("settled")
    if used:
        desktop.link.configure(voice_idle_minutes=1)
        desktop.open()
        for text in ("What did I tell you about my sister?", *os.environ["TALK"].splitlines()):
            desktop.link.send(text, print)
            while desktop.link.unheard or desktop.link.drafts:
                yield
        for page in ("Timeline", "Inner life", "Memory", "Settings", "Conversation"):
            desktop.open().go(page)
            yield from range(200)
        desktop.window.close()
        tell("resting")

def start(desktop, hidden, start=Desktop.start):
    def tick():
        global longest, last
        longest, last = max(longest, time.monotonic() - last), time.monotonic()
        if next(waiting, "done") == "done":
            timer.stop()
    global last
    start(desktop, hidden=hidden)
    waiting, timer, last = steps(desktop), QTimer(desktop, interval=5, timeout=tick), time.monotonic()
    timer.start()

Desktop.start, used, longest = start, sys.argv.pop() == "used", 0
main()
"""


def row(name: str, value: float, unit: str, target: str = "", peer: str = "") -> None:
    print(
        f"{name:<70}{value:>9,.{3 if value < 0.1 else 2 if value < 10 else 0}f} {unit:<6}{target:<10}{peer}", flush=True
    )


@contextmanager
def launched(home: Path, *flags: str, **environment: str) -> Iterator[tuple[psutil.Process, dict[str, list[float]]]]:
    """With the seconds, the processor's seconds and the longest stall up to each moment."""
    began_s, seen = time.monotonic(), {}
    with running(sys.executable, "-c", WATCHED, "--home", home, *flags, **environment) as app:
        while ("resting" if "used" in flags else "settled") not in seen:
            what, at_s, *figures = app.stdout.readline().split()
            seen[what] = [float(at_s) - began_s, *map(float, figures)]
        yield psutil.Process(app.pid), seen


def launch(home: Path) -> None:
    runs = []
    for _ in range(5):
        with launched(home, "unused") as (_, seen):
            runs.append(seen)
    for what, name, target, peer in (("tray", "tray visible", "1 s", ""), ("ready", "ready", "2.5 s", "56 s CPU")):
        row(f"Launch until {name}, median of 5", statistics.median(run[what][0] for run in runs), "s", target, peer)
        row("  processor time", statistics.median(run[what][1] for run in runs), "s")
    stalls_ms = [1000 * run["settled"][2] for run in runs]
    row("Longest stall until a second after that, median", statistics.median(stalls_ms), "ms", "50 ms")
    row("  worst", max(stalls_ms), "ms", "50 ms")


def first_launch(scratch: Path) -> None:
    cache = {"XDG_CACHE_HOME": str(scratch / "cache"), "ANIMA_MODELS": str(hub.models_folder())}
    with launched(scratch / "newborn", "unused", **cache) as (app, seen):
        row("The very first launch, which compiles, until ready", seen["ready"][0], "s", "25 s")
        row("  processor time, with the compiler's process", sum(app.cpu_times()[:4]), "s")
        row("  longest stall", 1000 * seen["settled"][2], "ms")


def idle(home: Path) -> None:
    def switches(app: psutil.Process) -> int:
        return sum(sum(psutil.Process(thread.id).num_ctx_switches()[:1]) for thread in app.threads())

    def resident_mb(app: psutil.Process) -> float:
        return app.memory_info().rss / 1e6

    def busy_s(app: psutil.Process) -> float:
        return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{app.pid}").glob("task/*/schedstat")) / 1e9

    talk = Random(0).sample(pool("talk") + pool("questions") + pool("warm"), MESSAGES_SENT - 1)
    with launched(home, "--hidden", "used", TALK="\n".join(talk)) as (app, _):
        name = f"Resident memory at 10,000 memories, after {MESSAGES_SENT} messages and every page"
        row(name, resident_mb(app), "MB", "400 MB", "676-890 MB")
        row("  not backed by a file", resident_mb(app) - app.memory_info().shared / 1e6, "MB")
        time.sleep(UNLOADED_WITHIN_S)
        before = busy_s(app), switches(app)
        time.sleep(IDLE_S)
        row(
            "Idle in the tray afterwards, with its models unloaded",
            100 * (busy_s(app) - before[0]) / IDLE_S,
            "%",
            "0.05%",
            "0.37%",
        )
        row("  wake-ups", (switches(app) - before[1]) / IDLE_S, "/s", "0.5", "8.2")
        row("  resident memory", resident_mb(app), "MB", "400 MB", "676-890 MB")


def until(condition: Callable[[], object]) -> tuple[float, float]:
    """Runs Qt until it holds. Gives the milliseconds that took, and the longest stall."""
    loop, timer = QEventLoop(), QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    ticks = [time.perf_counter()]
    timer.timeout.connect(lambda: (ticks.append(time.perf_counter()), condition() and loop.quit()))
    timer.start()
    loop.exec()
    timer.stop()
    return 1000 * (ticks[-1] - ticks[0]), 1000 * max(b - a for a, b in pairwise(ticks))


def timed(act: Callable[[], object], done: Callable[[], object]) -> tuple[float, float]:
    began = time.perf_counter()
    act()
    acting_ms = 1000 * (time.perf_counter() - began)
    waited_ms, stall_ms = until(done)
    return acting_ms + waited_ms, max(acting_ms, stall_ms)


def rest(seconds: float) -> None:
    end_s = time.monotonic() + seconds
    until(lambda: time.monotonic() > end_s)


@contextmanager
def opened(app: QApplication, home: Path) -> Iterator[Desktop]:
    with History.open(home) as history:
        clock = AdjustableClock(history.status().at)
    with closing(Desktop(app, home, clock)) as desktop:
        desktop.open()
        desktop.window.resize(1280, 720)
        warmed = []
        until(lambda: desktop.link.awake)
        desktop.link.command(lambda companion: None, warmed.append)
        until(lambda: warmed)
        rest(1)
        yield desktop


def timeline(app: QApplication, home: Path) -> None:
    with opened(app, home) as desktop:
        window, chance = desktop.window, Random(1)
        began_s = time.process_time()
        opening = timed(
            lambda: window.go("Timeline"), lambda: window.current.band.drawn and window.current.story.entries
        )
        row(
            f"Five years ({desktop.link.status.seq:,} events): the timeline's first opening", opening[0], "ms", "500 ms"
        )
        row("  processor time", 1000 * (time.process_time() - began_s), "ms")
        band, title = window.current.band, window.current.inspector.title
        rest(1)

        def scrub() -> float:
            before, at_s = title.text(), chance.uniform(band.life.start_s, band.life.end_s)
            return timed(lambda: band.go_to(at_s), lambda: title.text() != before)[0]

        def zoom() -> float:
            before, start_s = band._curves, chance.uniform(band.life.start_s, band.life.end_s)
            span = Span(start_s, start_s + DAY_S * 1000 ** chance.random())
            return timed(lambda: band.look_at(span), lambda: band._curves is not before and band.drawn)[0]

        for name, act, target in (("a drag to any moment", scrub, "50 ms"), ("a zoom to any span", zoom, "")):
            began_s = time.process_time()
            times = sorted(act() for _ in range(60))
            row(f"  {name}, median", statistics.median(times), "ms", target)
            row("    95th percentile", times[56], "ms", target)
            row("    processor time, mean", 1000 * (time.process_time() - began_s) / 60, "ms")


def talk(app: QApplication, home: Path) -> None:
    with opened(app, home) as desktop:
        page, chance = desktop.window.conversation, Random(1)
        bar = page.transcript.verticalScrollBar()

        def scroll() -> tuple[float, float]:
            before = page.page
            return timed(lambda: bar.setValue(0), lambda: page.page is not before)

        def jump() -> tuple[float, float]:
            line = chance.randrange(1, 100_000)
            return timed(lambda: page.open_at(line), lambda: line in page.transcript.bubbles)

        for name, act in (("scrolling back a page", scroll), ("opening at any message", jump)):
            times = [act() for _ in range(30)]
            row(f"100,000 messages: {name}, median", statistics.median(ms for ms, _ in times), "ms")
            row("  longest stall", max(ms for _, ms in times), "ms", "50 ms")
        row(
            "  a search that finds nothing", timed(lambda: page.search.setText("zebu"), page.results.isVisible)[0], "ms"
        )


@contextmanager
def local_hub(models: Path) -> Iterator[None]:
    block = b"GGUF" + bytes(10**6 - 4)
    digest = hashlib.sha256()
    for _ in range(DOWNLOAD_BYTES // len(block)):
        digest.update(block)

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self) -> None:
            self.send_response(200)
            self.send_header("ETag", digest.hexdigest())
            self.send_header("Content-Length", str(DOWNLOAD_BYTES))
            self.end_headers()

        def do_GET(self) -> None:
            self.do_HEAD()
            for _ in range(DOWNLOAD_BYTES // len(block)):
                self.wfile.write(block)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        os.environ.update(HF_ENDPOINT=address, ANIMA_MODELS=str(models), no_proxy="127.0.0.1")
        yield
        server.shutdown()


def stalls(app: QApplication, home: Path, scratch: Path) -> None:
    hub.fetch("smollm2-135m")
    with opened(app, shutil.copytree(home, scratch / "stalls")) as desktop:
        link, composer = desktop.link, desktop.window.conversation.composer

        def reply(text: str) -> float:
            composer.setPlainText(text)
            return timed(composer.submit, lambda: not link.unheard and not link.drafts)[1]

        link.use_voice("smollm2-135m")
        row("Longest stall in five replies of the 135M voice", max(map(reply, pool("talk.good")[:5])), "ms", "50 ms")
        link.use_voice("plain")
        year_on, done = link.now() + timedelta(days=365), []
        link.clock.hold(year_on)
        lived_ms, stall_ms = timed(
            lambda: link.command(lambda companion: companion.catch_up(), done.append), lambda: done
        )
        row("Longest stall while it catches up a year", stall_ms, "ms", "50 ms")
        row("  the year takes", lived_ms / 1000, "s", "10 s")
        link.clock.release()
        with local_hub(scratch / "models"):
            fetched = timed(
                lambda: link.use_voice("smollm2-360m", download=True),
                lambda: (link.voice.name, link.voice.state) == ("smollm2-360m", "ready"),
            )
        row("Longest stall in a download of 300 MB from this machine", fetched[1], "ms", "50 ms")


def main() -> None:
    parts = ["launch", "first", "idle", "timeline", "talk", "stalls"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="keep the logs here, and reuse them")
    parser.add_argument("--only", nargs="*", choices=parts, default=parts)
    options = parser.parse_args()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    MiniLmEmbedder().fetch()
    with ExitStack() as held:
        scratch = Path(held.enter_context(tempfile.TemporaryDirectory()))

        def home(name: str, make: Callable[[Path], None]) -> Path:
            if not (path := (options.keep or scratch) / name).exists():
                make(path)
            return path

        def ten_thousand() -> Path:
            return home("10,000", lambda path: talkative(path, 10_000))

        held.enter_context(own_desktop(scratch))
        app = held.enter_context(application())
        sys.excepthook = sys.__excepthook__
        measures = {
            "launch": lambda: launch(ten_thousand()),
            "first": lambda: first_launch(scratch),
            "idle": lambda: idle(ten_thousand()),
            "timeline": lambda: timeline(app, home("five years", five_years)),
            "talk": lambda: talk(app, home("100,000", lambda path: talkative(path, 100_000))),
            "stalls": lambda: stalls(app, ten_thousand(), scratch),
        }
        print(f"{'':<70}{'measured':>9} {'':<6}{'target':<10}Anima in Julia")
        for part in options.only:
            measures[part]()
        print(f"Load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores", flush=True)


if __name__ == "__main__":
    main()

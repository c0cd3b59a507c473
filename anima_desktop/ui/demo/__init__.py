"""The demo: a throwaway companion with three simulated months behind it, and a clock that can be sped up."""

import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QApplication

from anima_desktop.runtime import AdjustableClock
from anima_desktop.ui.app import application
from anima_desktop.ui.demo.views import SPEEDS, Growing, Speed
from anima_desktop.ui.desktop import Desktop
from anima_desktop.ui.look.theme import Theme
from anima_desktop.ui.reader import Courier

SEED = 3


def run() -> int:
    with application() as app, ExitStack() as held:
        home = Path(held.enter_context(tempfile.TemporaryDirectory(prefix="anima-demo-")))
        Theme(app).choose("system")
        growing, courier, stop = Growing(), Courier(), threading.Event()
        growing.show()

        def grow() -> datetime:
            from anima_desktop.ui.demo import past

            def on_progress(share: float) -> None:
                courier.post(lambda: growing.progress.setValue(round(100 * share)))

            return past.live(home, past.script(SEED, datetime.now().astimezone()), on_progress, stop)

        def begin(at: datetime) -> None:
            held.callback(open_demo(app, home, at).close)
            growing.deleteLater()

        grown = held.enter_context(ThreadPoolExecutor(1, "past")).submit(grow)
        held.callback(stop.set)
        courier.deliver(grown, begin, lambda cause: app.exit())
        status = app.exec()
        if grown.done():
            grown.result()  # raises what went wrong
        return status


def open_demo(app: QApplication, home: Path, at: datetime) -> Desktop:
    clock = AdjustableClock(at)
    desktop = Desktop(app, home, clock, demo=True)
    speed = Speed(desktop.link, clock)
    speed.run_at(len(SPEEDS) - 1)
    desktop.window.banners.add(speed)
    desktop.open().go("Timeline")
    return desktop

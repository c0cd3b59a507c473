"""Clocks for a running companion."""

import threading
import time
from collections.abc import Callable
from datetime import datetime, timedelta


class AdjustableClock:
    """A clock whose `speed` can be set from any thread. It stands still while the machine sleeps."""

    def __init__(self, start: datetime | None = None, speed: float = 1.0) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self._lock = threading.RLock()
        self._speed, self._held = speed, False
        self._restart(start or datetime.now().astimezone())

    def __call__(self) -> datetime:
        with self._lock:
            elapsed_s = time.monotonic() - self._started_s
            return self._start + timedelta(seconds=elapsed_s * (1 if self._held else self._speed))

    @property
    def speed(self) -> float:
        return self._speed

    @speed.setter
    def speed(self, speed: float) -> None:
        with self._lock:
            self._restart(self())
            self._speed = speed
        self.on_change()

    def hold(self, at: datetime) -> None:
        """Go to `at` and keep real time until `release`, so that hours do not pass while a voice finds its words."""
        with self._lock:
            self._restart(at)
            self._held = True

    def release(self) -> None:
        with self._lock:
            self._restart(self())
            self._held = False

    def _restart(self, at: datetime) -> None:
        self._start, self._started_s = at, time.monotonic()

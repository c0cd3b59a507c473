"""Wakes the engine now and then. It never decides that the companion speaks."""

from collections.abc import Callable
from datetime import UTC

from apscheduler.executors.debug import DebugExecutor
from apscheduler.schedulers.background import BackgroundScheduler

JOB = "wake"


class Waker(BackgroundScheduler):  # type: ignore[misc]
    def __init__(self, wake: Callable[[], None], every_s: float) -> None:
        # The job only queues a command, so it runs on the scheduler's own thread. One missed in sleep runs on waking.
        super().__init__(timezone=UTC, executors={"default": DebugExecutor()})
        self._every_s = every_s
        self.add_job(wake, "interval", seconds=every_s, id=JOB, coalesce=True, misfire_grace_time=None)

    def set_interval(self, every_s: float) -> None:
        self._every_s = every_s
        self.reschedule_job(JOB, trigger="interval", seconds=every_s)

    def _process_jobs(self) -> float | None:
        """Runs are planned in wall time, so a clock that is set back would otherwise put the next one off as far."""
        wait_s: float | None = super()._process_jobs()
        if wait_s is not None and wait_s > 2 * self._every_s:
            self.set_interval(self._every_s)
            return self._every_s
        return wait_s

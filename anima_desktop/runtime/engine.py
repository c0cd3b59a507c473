"""The one thread that touches the companion."""

from __future__ import annotations

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

from anima_engine.errors import AnimaError

if TYPE_CHECKING:
    from anima_engine.companion import Companion

T = TypeVar("T")

log = logging.getLogger(__name__)


class Worker:
    """A thread that does its jobs in order. A job handed to it after `close` fails."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, name)

    def submit(self, job: Callable[[], T]) -> Future[T]:
        try:
            return self._thread.submit(_logged, job)
        except RuntimeError:
            refused = Future[T]()
            refused.set_exception(AnimaError("Anima is closing"))
            return refused

    def close(self) -> None:
        """Finish the jobs that are waiting."""
        self._thread.shutdown()


class Engine:
    def __init__(self, after_each: Callable[[Companion], None]) -> None:
        self._worker, self._after_each = Worker("engine"), after_each
        self._opened: Future[Companion]

    def open(self, opener: Callable[[], Companion]) -> None:
        self._opened = self._worker.submit(opener)

    def submit(self, command: Callable[[Companion], T]) -> Future[T]:
        def run() -> T:
            companion = self._opened.result()
            try:
                return command(companion)
            finally:
                self._after_each(companion)

        return self._worker.submit(run)

    def close(self) -> None:
        self._worker.close()
        if not self._opened.exception():
            self._opened.result().close()


def cause_of(error: BaseException) -> str:
    """One line for the user. An unforeseen error's own text is left out, since it may quote a message."""
    if isinstance(error, AnimaError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"Anima met a fault of its own ({type(error).__name__}); `anima doctor` says where its log file is"


def _logged(job: Callable[[], T]) -> T:
    try:
        return job()
    except AnimaError:
        raise
    except Exception:
        log.exception("A job failed")
        raise

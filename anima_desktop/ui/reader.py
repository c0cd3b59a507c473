"""The one route by which the window reads the log: a thread of its own, with results on the main thread."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from anima_desktop.runtime.engine import cause_of
from anima_engine.errors import AnimaError

if TYPE_CHECKING:
    from anima_engine.history import History

T = TypeVar("T")


class Courier(QObject):
    """Brings the outcome of work on another thread to the main one."""

    failed = Signal(str)
    _arrived = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._open = True
        self._arrived.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def post(self, act: Callable[[], object]) -> None:
        """From any thread."""
        if self._open:
            self._arrived.emit(act)

    def deliver(
        self, work: Future[T], then: Callable[[T], object] | None = None, fail: Callable[[str], object] | None = None
    ) -> None:
        """A failure goes to `fail`, or else to `failed`. A method of a widget that has gone is not called."""

        def arrive(work: Future[T]) -> None:
            if work.cancelled() or not all(isValid(getattr(act, "__self__", None)) for act in (then, fail)):
                return
            if error := work.exception():
                (fail or self.failed.emit)(cause_of(error))
                if not isinstance(error, AnimaError):
                    raise error
            elif then:
                then(work.result())

        # A callback that held its own future would be a cycle, and keep the result until the next collection.
        work.add_done_callback(lambda done: self.post(lambda: arrive(done)))

    def close(self) -> None:
        self._open = False

    def _run(self, act: Callable[[], object]) -> None:
        if self._open:
            act()


class Reader:
    def __init__(self, home: Path, courier: Courier) -> None:
        self._home, self._courier = home, courier
        self._thread = ThreadPoolExecutor(1, "reader")
        self._latest: dict[object, Future[Any]] = {}

    def read(
        self, view: Callable[[History], T], then: Callable[[T], object], fail: Callable[[str], object] | None = None
    ) -> None:
        """A read that has not begun gives way to a newer one for the same `then`, so a drag leaves no queue."""
        self._latest = {key: work for key, work in self._latest.items() if not work.done()}
        if waiting := self._latest.get(then):
            waiting.cancel()
        self._latest[then] = work = self._thread.submit(lambda: view(self._current()))
        self._courier.deliver(work, then, fail)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        if "_history" in vars(self):
            self._history.close()

    def _current(self) -> History:
        if "_history" in vars(self) and self._history.database.replaced:
            vars(self).pop("_history").close()
        return self._history

    @cached_property
    def _history(self) -> History:
        from anima_engine.history import History

        return History.open(self._home)

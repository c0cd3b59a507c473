"""How a download tells its caller where it is, and how the caller stops it."""

import threading
from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from anima_engine.errors import AnimaError

Stage = Literal["waiting", "limited", "downloading", "converting"]


class Cancelled(AnimaError):
    """The caller stopped a download. What had arrived is kept for the next try."""


class Progress(Struct, frozen=True):
    """Bytes done in a stage. "waiting", for another process that is fetching the same model, has a total of 0.

    "limited", while the hub takes no more requests, counts the seconds of that wait.
    """

    stage: Stage
    done: int
    total: int


OnProgress = Callable[[Progress], None]


class Watcher(Struct, frozen=True):
    """The caller of a download. Each report is also a chance to stop."""

    on_progress: OnProgress | None = None
    cancel: threading.Event | None = None

    def tell(self, stage: Stage, done: int, total: int) -> None:
        if self.on_progress:
            self.on_progress(Progress(stage, done, total))
        if self.cancel and self.cancel.is_set():
            raise Cancelled("The download was cancelled. It will resume from where it stopped.")

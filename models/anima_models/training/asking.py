"""One long request to a child process, which can be given up at any time."""

import subprocess
import threading
from collections.abc import Callable, Generator
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from anima_engine.errors import AnimaError
from anima_models import child
from anima_models.training.job import Failed

POLL_S = 0.25
_GONE = object()


def ask(
    process: "subprocess.Popen[bytes]", request: object, check: Callable[[], None], failure: str
) -> Generator[Any, None, None]:
    """The child's messages, for as long as they are wanted. It never ends by itself, but raises.

    `check` is called a few times a second, and raises to give up. `failure` has a place for the {cause}.
    """
    messages = SimpleQueue[object]()

    def relay() -> None:
        assert process.stdin and process.stdout  # noqa: PT018
        with suppress(OSError, ValueError):
            child.send(process.stdin, request)
        for message in child.receive(process.stdout):
            messages.put(message)
        messages.put(_GONE)

    relaying = threading.Thread(target=relay, name="asking", daemon=True)
    relaying.start()
    try:
        while True:
            try:
                message = messages.get(timeout=POLL_S)
            except Empty:
                message = None
            check()
            if message is _GONE or isinstance(message, Failed):
                cause = message.cause if isinstance(message, Failed) else "its process ended unexpectedly"
                raise AnimaError(failure.format(cause=cause))
            if message is not None:
                yield message
    finally:
        process.kill()
        relaying.join()
        child.end(process)

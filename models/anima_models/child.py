"""Child processes for llama.cpp, which end with their parent however it ends.

A child's standard input is a pipe that only the parent holds. The system closes it when the parent dies, even by
`kill -9`, and the child exits on reading its end. `multiprocessing` is avoided because it reruns the caller's script.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any


def start(module: str, *arguments: str) -> subprocess.Popen[bytes]:
    """Run one of our modules as a child, with pipes to its standard input and output."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # llama.cpp's messages may quote the prompt
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,  # Ctrl-C in a terminal is for the parent to handle
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def end(child: subprocess.Popen[bytes]) -> None:
    """Kill a child, close its pipes and wait for it."""
    with suppress(OSError), child:  # closing flushes, which fails if the child left a message unread
        child.kill()


def send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def receive(pipe: IO[bytes]) -> Iterator[Any]:
    """The messages that `send` put in the pipe, until it closes."""
    with suppress(EOFError, OSError, ValueError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


def listen(on_message: Callable[[Any], None]) -> None:
    """In a child: hand the parent's messages to `on_message` on a thread, and exit when the parent is gone."""

    def read() -> None:
        try:
            for message in receive(os.fdopen(0, "rb")):
                on_message(message)
        finally:
            os._exit(0)

    threading.Thread(target=read, daemon=True).start()

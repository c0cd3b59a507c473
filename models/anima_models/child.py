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
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, NoReturn

NICENESS = 10
"""At the lowest priority, a busy machine would starve the work."""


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
    # On Windows, a read that waits on descriptor 0 hangs the first import of numpy or torch (numpy issue 24290).
    pipe = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as null:
        os.dup2(null.fileno(), 0)

    def read() -> None:
        try:
            for message in receive(pipe):
                on_message(message)
        finally:
            os._exit(0)

    threading.Thread(target=read, daemon=True).start()


def take_output() -> IO[bytes]:
    """In a child: the pipe to the parent, for messages alone."""
    out = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the messages
    return out


def work_in_background(
    work: Callable[[Any, Callable[[object], None]], None], failed: Callable[[str], object], *, give_way: bool = True
) -> NoReturn:
    """All of a child that takes one long request. `work` gets it, and a function that sends to the parent."""
    out = take_output()
    if give_way:
        _give_way()  # before any thread starts, as each has its own priority on Linux
    requests = SimpleQueue[object]()
    listen(requests.put)
    try:
        work(requests.get(), lambda message: send(out, message))
    except Exception as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else f"{type(error).__name__}: {error}"
        send(out, failed(" ".join(cause.split())))
        os._exit(1)
    os._exit(0)


def _give_way() -> None:
    import psutil

    with suppress(psutil.AccessDenied):  # it is lower already
        psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", NICENESS))
    with suppress(OSError):  # Linux shares the processor between sessions first, and a child has its own
        Path("/proc/self/autogroup").write_text(str(NICENESS))

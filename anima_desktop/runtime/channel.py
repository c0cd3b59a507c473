"""The line on which other processes hand operations to a running companion. Only this user can open it.

It is a Unix socket in a private folder (a named pipe on Windows), since a home's own path may be too long for one.
Its address and a random key are in a private file in the home, and nothing is unpickled before both ends have proved
that they know the key.
"""

from __future__ import annotations

import json
import logging
import os
import secrets
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener, answer_challenge, deliver_challenge
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from anima_desktop.runtime.engine import cause_of
from anima_engine.errors import AnimaError

if TYPE_CHECKING:
    from anima_desktop.runtime.session import Session

T = TypeVar("T")
Tell = Callable[[Any], None]
Operation = Callable[["Session", Tell], T]
"""A module's function, or a `partial` of one. It runs beside the companion, and may `tell` its caller of progress."""

ADDRESS_NAME = "app.address"
SOCKET_NAME = "anima.socket"
LONGEST_FOLDER_BYTES = 70
"""A socket's whole path must fit in 104 bytes on macOS and 108 on Linux."""
FAREWELL_S = 1.0

log = logging.getLogger(__name__)


class NobodyHome(Exception):
    """No running companion answered, so the operation has not begun."""


def call(home: Path, operation: Operation[T], on_told: Tell | None = None) -> T:
    """Run an operation in the process that has this home. Raises NobodyHome, or the operation's AnimaError."""
    try:
        address, key = _read_address(home)
        connection = Client(address, authkey=key)
    except (OSError, ValueError, EOFError, AuthenticationError) as error:
        raise NobodyHome from error
    with connection:
        with suppress(OSError):  # reading reports it
            connection.send(operation)
        while True:
            try:
                kind, value = connection.recv()
            except (OSError, EOFError) as error:
                raise AnimaError("the running Anima closed before it had answered") from error
            if kind == "failed":
                raise AnimaError(value)
            if kind == "done":
                result: T = value
                return result
            if on_told:
                on_told(value)


def is_served(home: Path) -> bool:
    """Whether a running companion has this home."""
    try:
        Client(_read_address(home)[0]).close()
    except (OSError, ValueError):
        return False
    return True


class Server:
    """Make one only while holding the app's lock. Callers queue up until `serve`."""

    def __init__(self, home: Path) -> None:
        self._home, self._key = home, secrets.token_bytes(32)
        self._stopping = threading.Event()
        self._acceptor: threading.Thread | None = None
        self._callers: set[threading.Thread] = set()
        _clear_address(home)
        try:
            self._address = _new_address()
            self._listener = Listener(self._address, backlog=64)
            (home / ADDRESS_NAME).touch(0o600)
            (home / ADDRESS_NAME).write_text(json.dumps([self._address, self._key.hex(), _identity(home)]), "ascii")
        except OSError as error:
            raise AnimaError(f"cannot open the local socket for {home}: {error.strerror or error}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        for caller in self._callers.copy():
            caller.join(FAREWELL_S)

    def serve(self, session: Session) -> None:
        self._acceptor = threading.Thread(target=self._accept, args=[session], name="channel", daemon=True)
        self._acceptor.start()

    def stop(self) -> None:
        """Take no more operations."""
        if self._stopping.is_set():
            return
        self._stopping.set()
        if self._acceptor:
            with suppress(OSError):
                Client(self._address).close()  # only a caller ends the wait in `accept`
            self._acceptor.join(FAREWELL_S)
        with suppress(OSError):
            self._listener.close()
        _clear_address(self._home)

    def _accept(self, session: Session) -> None:
        with suppress(OSError):
            while not self._stopping.is_set():
                connection = self._listener.accept()
                caller = threading.Thread(target=self._answer, args=[session, connection], name="caller", daemon=True)
                caller.start()
                self._callers = {known for known in (*self._callers, caller) if known.is_alive()}

    def _answer(self, session: Session, connection: Connection[Any, Any]) -> None:
        with connection, suppress(OSError, EOFError, AuthenticationError):
            deliver_challenge(connection, self._key)
            answer_challenge(connection, self._key)
            try:
                operation = connection.recv()
            except (AttributeError, ImportError):
                connection.send(("failed", "the running Anima is of another version: quit it and start it again"))
                return
            try:
                connection.send(("done", operation(session, lambda value: connection.send(("told", value)))))
            except Exception as error:
                if not isinstance(error, AnimaError | ConnectionError):
                    log.exception("An operation failed")
                connection.send(("failed", cause_of(error)))


def _new_address() -> str:
    if sys.platform == "win32":
        return rf"\\.\pipe\anima-{secrets.token_hex(16)}"
    folders = (os.environ.get("XDG_RUNTIME_DIR", ""), tempfile.gettempdir())
    usable = (path for path in folders if os.access(path, os.W_OK) and len(os.fsencode(path)) <= LONGEST_FOLDER_BYTES)
    return str(Path(tempfile.mkdtemp(prefix="anima-", dir=next(usable, "/tmp")), SOCKET_NAME))


def _identity(home: Path) -> str:
    found = home.stat()
    return f"{found.st_dev}:{found.st_ino}"


def _read_address(home: Path) -> tuple[str, bytes]:
    address, key, identity = json.loads((home / ADDRESS_NAME).read_bytes())
    if identity != _identity(home):
        raise FileNotFoundError("the address came with a copy of another home")
    return address, bytes.fromhex(key)


def _clear_address(home: Path) -> None:
    """Also clears up after an app that was killed."""
    with suppress(OSError, ValueError):
        socket = Path(_read_address(home)[0])
        if socket.name == SOCKET_NAME:
            socket.unlink(missing_ok=True)
            socket.parent.rmdir()
    with suppress(OSError):
        (home / ADDRESS_NAME).unlink()

"""The connection to a companion's SQLite file: its pragmas, its lock, its transactions and its errors."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine, event
from sqlalchemy.engine import ExceptionContext

from anima_engine.errors import AnimaError
from anima_engine.log.schema import APPLICATION_ID, FORMAT_VERSION, metadata

LOG_NAME = "anima.db"
LOCK_NAME = "writer.lock"
BUSY_TIMEOUT_S = 10.0

_WRITER_PRAGMAS = (
    "page_size=8192",  # an event is about 2 KB, which would leave smaller pages half empty
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
    "temp_store=MEMORY",  # else text could outlive its erasure in a temporary file
)


class HomeBusy(AnimaError):
    """Another process is this home's writer."""


class NoCompanion(AnimaError):
    """Nobody was born in this home yet."""


class LogDamaged(AnimaError):
    """The file cannot be read as it was written."""

    def __str__(self) -> str:
        return f"{self.args[0]}. `anima restore` mends it from the latest backup and from what can still be read"


class Database:
    """One connection, for one thread at a time. A writer holds the home's lock until it is closed."""

    def __init__(self, home: Path, *, write: bool) -> None:
        self.home = home
        self.path = home / LOG_NAME
        self.writable = write
        self._depth = 0
        with ExitStack() as opened:
            if write:
                self._claim_home(opened)
            elif not self.path.is_file():
                raise NoCompanion(f'there is no companion in {home} yet: start `anima`, or run `anima say "hello"`')
            # The driver's own transaction handling leaves DDL outside, so `transaction` emits BEGIN itself.
            engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool, isolation_level="AUTOCOMMIT")
            event.listen(engine, "handle_error", self._explain)
            self.connection: Connection = opened.enter_context(engine.connect())
            self._check_format()
            self._opened = opened.pop_all()

    def close(self) -> None:
        self._opened.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing for a writer, one consistent view for a reader. An inner one joins the outer."""
        outermost = self._depth == 0
        if outermost:
            self.connection.exec_driver_sql("BEGIN IMMEDIATE" if self.writable else "BEGIN")
        self._depth += 1
        try:
            yield
            if outermost:
                self.connection.exec_driver_sql("COMMIT")
        finally:
            self._depth -= 1
            # On an interrupt, SQLAlchemy has closed the connection, which rolls back.
            if outermost and not self.connection.invalidated and self._driver.in_transaction:
                self._driver.rollback()

    def pragma(self, name: str) -> object:
        """Run a pragma, and return its first value if it has one."""
        result = self.connection.exec_driver_sql(f"PRAGMA {name}")
        return result.scalar() if result.returns_rows else None

    def _claim_home(self, opened: ExitStack) -> None:
        from filelock import FileLock, Timeout  # it loads asyncio, which readers need not wait for

        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            opened.enter_context(FileLock(self.home / LOCK_NAME, timeout=0, mode=0o600, thread_local=False))
            if not self.path.exists():
                self.home.chmod(0o700)
                self.path.touch(0o600)
        except Timeout:
            raise HomeBusy(f"another Anima is already running in {self.home}") from None
        except OSError as error:
            raise AnimaError(f"cannot write to the home folder {self.home}: {error.strerror}") from error

    def _connect(self) -> sqlite3.Connection:
        self._driver = sqlite3.connect(self.path, timeout=BUSY_TIMEOUT_S, check_same_thread=False)
        return self._driver

    def _check_format(self) -> None:
        blank = not self.connection.exec_driver_sql("SELECT count(*) FROM sqlite_master").scalar()
        version, owner = self.pragma("user_version"), self.pragma("application_id")
        if not blank and owner != APPLICATION_ID:
            raise LogDamaged(f"{self.path} is not a companion's log")
        if not blank and version != FORMAT_VERSION:
            raise AnimaError(f"{self.path} has format {version} and this Anima reads {FORMAT_VERSION}: update Anima")
        if not self.writable:
            if blank:
                raise NoCompanion(f"there is no companion in {self.home} yet")
            self.pragma("query_only=ON")
            return
        for pragma in _WRITER_PRAGMAS:
            self.pragma(pragma)
        if self.pragma("secure_delete") != 1:
            raise AnimaError("this build of SQLite cannot overwrite deleted text (secure_delete)")
        if blank:
            with self.transaction():
                metadata.create_all(self.connection)
                self.pragma(f"application_id={APPLICATION_ID}")
                self.pragma(f"user_version={FORMAT_VERSION}")

    def _explain(self, context: ExceptionContext) -> Exception | None:
        error = context.original_exception
        if isinstance(error, sqlite3.OperationalError):
            return AnimaError(f"cannot use {self.path}: {error}")
        if type(error) is sqlite3.DatabaseError:
            return LogDamaged(f"{self.path} is damaged ({error}); it was left as it is")
        return None

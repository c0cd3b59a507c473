"""The connection to a companion's SQLite file: its pragmas, its lock, its transactions and its errors."""

import sqlite3
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import ClauseElement, Engine, NullPool, create_engine, event, select
from sqlalchemy.dialects import sqlite
from sqlalchemy.engine import ExceptionContext

from anima_engine.errors import AnimaError
from anima_engine.log import WAY_TO_MEND, schema, write_ahead

LOG_NAME = "anima.db"
LOCK_NAME = "writer.lock"
BUSY_TIMEOUT_S = 10.0
PAGE_BYTES = 8192
"""An event is about 2 KB, which would leave smaller pages half empty."""

_ALONE = "immutable=1"
_UNSHARED = f"mode=ro&vfs={'win32' if sys.platform == 'win32' else 'unix'}-none"
"""The ways to read a file, without and with its write-ahead log, that make no other. Neither takes a lock."""
_CANNOT_WRITE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL)
_COMMITS = select(schema.head.c.commits)
_WRITER_PRAGMAS = (
    "journal_mode=WAL",
    "wal_autocheckpoint=0",
    f"journal_size_limit={write_ahead.CHECKPOINT_BYTES}",
    "synchronous=FULL",
    "checkpoint_fullfsync=ON",  # on macOS a plain fsync leaves the disk free to reorder writes in a power cut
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
        return f"{self.args[0]}{WAY_TO_MEND}"


class Database:
    """One connection, for one thread at a time. A writer holds the home's lock until it is closed.

    A writer migrates a file of an older format. A reader leaves it as it is, and reads a migrated copy in memory. A
    reader needs no room on the disk, and no right to write.
    """

    def __init__(
        self,
        home: Path,
        *,
        write: bool,
        once_claimed: Callable[[], object] | None = None,
        before_migrating: Callable[[], object] | None = None,
    ) -> None:
        self.home = home
        self.path = home / LOG_NAME
        self.writable = write
        self.damage: LogDamaged | None = None
        """Once a check on another thread has set it, no transaction begins."""
        self.await_check: Callable[[], object] = lambda: None
        """Waits for that check, and raises what it found."""
        self.on_replaced: Callable[[], object] = lambda: None
        """Called before and after a writer's transaction, while `replaced`."""
        self._depth = 0
        self._commits: int | None = None
        """As `head` has them. None until that table is there."""
        self._marked, self._set_up = False, True
        self._lock: tuple[int, int] | None = None
        with ExitStack() as self._opened:
            if write:
                self.claim_home()
                self._make_ready(once_claimed)
            elif not self.path.is_file():
                raise NoCompanion(f'there is no companion in {home} yet: start `anima`, or run `anima say "hello"`')
            self.stale_wal = bool(write_ahead.size_bytes(self.path)) and write_ahead.is_stale(self.path)
            """It had a write-ahead log older than itself. A reader passes over that, and a writer deletes it."""
            self._connecting = self._opened.enter_context(ExitStack())
            if write:
                self._prepare_writing(before_migrating)
            else:
                self._prepare_reading()
            self._files = self._identities()
            self._opened = self._opened.pop_all()

    def close(self) -> None:
        self._opened.close()

    @property
    def replaced(self) -> bool:
        """Whether the names of its files no longer lead to those that it has open."""
        return any(was and was != now for was, now in zip(self._files, self._identities(), strict=True))

    @property
    def has_its_file(self) -> bool:
        return self._files[0] == _identity(self.path)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing for a writer, one consistent view for a reader. An inner one joins the outer."""
        outermost = self._depth == 0
        counted = outermost and self._commits is not None
        if outermost and self.damage:
            raise LogDamaged(*self.damage.args)
        if counted:
            self.mind_the_files()
            self._checkpoint_if_due()
        if outermost:
            self.run_sql("BEGIN IMMEDIATE" if self.writable else "BEGIN", [{}])
        self._depth += 1
        changes, commits = self._driver.total_changes, self._commits
        try:
            yield
            if counted and self._driver.total_changes != changes:
                commits = self._count(needs_wal=False)
            if outermost:
                self.run_sql("COMMIT", [{}])
                self._commits = commits
        finally:
            self._depth -= 1
            # On an interrupt, SQLAlchemy has closed the connection, which rolls back.
            if outermost and not self.connection.invalidated and self._driver.in_transaction:
                self._driver.rollback()
        if counted:
            with suppress(AnimaError):  # it is committed, and the next transaction tries again
                self.mind_the_files()

    def mind_the_files(self) -> None:
        if self.connection.invalidated:  # by an interrupt, which has closed the files
            return
        if self.replaced:
            self.on_replaced()
        elif not self._set_up:
            self._resume()

    def run(self, statement: ClauseElement, **values: object) -> list[Any]:
        """Run a statement that is a module's constant, and give its rows as SQLite has them: a Boolean is 0 or 1.

        A turn has forty small statements, and `connection` takes several times as long over each as SQLite does.
        """
        sql, fixed = _compiled(statement, tuple(values))
        return self.run_sql(sql, [fixed | values])

    def run_each(self, statement: ClauseElement, rows: Sequence[dict[str, Any]]) -> None:
        """As `run`, for each of `rows`."""
        if rows:
            sql, fixed = _compiled(statement, tuple(rows[0]))
            self.run_sql(sql, [fixed | row for row in rows])

    def run_sql(self, sql: str, rows: Sequence[Mapping[str, object]]) -> list[Any]:
        """As `run_each`, for what only SQLite's own dialect can say."""
        try:
            return execute(self._driver, sql, rows)
        except sqlite3.DatabaseError as error:
            raise _explained(error, self.path) or error from error

    def value(self, statement: ClauseElement, **values: object) -> Any:
        """As `run`, for the first value, or None."""
        rows = self.run(statement, **values)
        return rows[0][0] if rows else None

    def pragma(self, name: str) -> object:
        """Run a pragma, and return its first value if it has one."""
        result = self.connection.exec_driver_sql(f"PRAGMA {name}")
        return result.scalar() if result.returns_rows else None

    def copy_file(self, target: Path) -> None:
        """In the format that it has. Only the rows that exist are written, so nothing deleted comes along."""
        self._file.exec_driver_sql("PRAGMA query_only=OFF")  # it forbids writing to the copy too
        self._file.exec_driver_sql("VACUUM INTO ?", (str(target.absolute()),))
        try:
            with closing(sqlite3.connect(target)) as copy:  # it may have been taken in the middle of a checkpoint
                if copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'head'").fetchall():
                    copy.executescript("PRAGMA journal_mode=MEMORY; UPDATE head SET needs_wal = 0 WHERE needs_wal")
        except sqlite3.DatabaseError as error:
            raise _explained(error, self.path) or error from error

    def claim_home(self) -> None:
        """Take the lock, unless it has the one that is there."""
        from filelock import FileLock, Timeout  # it loads asyncio, which readers need not wait for

        lock = self.home / LOCK_NAME
        if self._lock and self._lock == _identity(lock):
            return
        with _writing_to(self.home):
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                self._opened.enter_context(FileLock(lock, timeout=0, mode=0o600, thread_local=False))
            except Timeout:
                raise HomeBusy(f"another Anima is already running in {self.home}") from None
        self._lock = _identity(lock)

    def sees_its_last_commit(self) -> bool:
        """It does not if a program that opened the new files has also changed the index that they share with it."""
        return self._stored_commits() >= (self._commits or 0)

    def reconnect(self) -> None:
        """Have a writer go on with the file that now has the name."""
        self.connection.invalidate()
        self.connection.rollback()
        with self._opening(self.path):
            _ = self.connection.connection
        self._files, self._marked, self._set_up = [_identity(self.path), None, None], False, False
        self._resume()

    def _resume(self) -> None:
        self._set_up_writing()
        self.pragma("foreign_keys=ON")
        self._commits, self._files, self._set_up = self._stored_commits(), self._identities(), True

    def _make_ready(self, once_claimed: Callable[[], object] | None) -> None:
        with _writing_to(self.home):
            if once_claimed:
                once_claimed()
            if not self.path.exists():
                self.home.chmod(0o700)
                self.path.touch(0o600)

    def _identities(self) -> list[tuple[int, int] | None]:
        parts = self.path, write_ahead.wal_of(self.path), write_ahead.index_of(self.path)
        return [_identity(part) for part in parts]

    def _checkpoint_if_due(self) -> None:
        """Move the write-ahead log into the file, with the mark by which the file says that it needs the next one."""
        if self._marked and 0 < write_ahead.size_bytes(self.path) <= write_ahead.CHECKPOINT_BYTES:
            return
        self._marked = moved = False
        self._count(needs_wal=True)
        with suppress(AnimaError):  # a full disk may still have room for the next commit
            [(_, frames, copied)] = self.run_sql("PRAGMA wal_checkpoint(PASSIVE)", [{}])
            moved = frames == copied
        self._commits = self._count(needs_wal=False)
        self._marked = moved

    def _count(self, *, needs_wal: bool) -> int:
        self.run_sql(write_ahead.COUNT, [{"needs_wal": needs_wal}])
        return self._stored_commits()

    def _stored_commits(self) -> int:
        return self.value(_COMMITS) or 0

    @contextmanager
    def _opening(self, to: Path | str) -> Iterator[None]:
        def connect() -> sqlite3.Connection:
            self._driver = sqlite3.connect(to, BUSY_TIMEOUT_S, check_same_thread=False, uri=isinstance(to, str))
            return self._driver

        token = _opening.set((connect, self.path))
        try:
            yield
        finally:
            _opening.reset(token)

    def _connect(self, to: Path | str) -> None:
        """To a file, or to a URI."""
        with self._opening(to):
            self.connection = self._connecting.enter_context(_engine().connect().execution_options(path=self.path))

    def _open_file(self, options: str | None = None) -> int:
        """Returns its format, or 0 if it is blank."""
        self._connect(write_ahead.uri(self.path, options) if options else self.path)
        self._file = self.connection
        if options == _UNSHARED:
            self.pragma("locking_mode=EXCLUSIVE")  # which keeps the index in memory
        tables = self.connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars().all()
        if not self.stale_wal and self._lacks_its_wal(tables):
            raise LogDamaged(
                f"part of {self.path} is missing: it was copied while Anima ran, without the {LOG_NAME}-wal that "
                "holds what was said last. Copy both, or export from the original"
            )
        if not tables:
            return 0
        version, known = self.pragma("user_version"), schema.FORMAT_VERSION
        if self.pragma("application_id") != schema.APPLICATION_ID or not isinstance(version, int) or version < 1:
            raise LogDamaged(f"{self.path} is not a companion's log")
        if version > known:
            raise AnimaError(f"{self.path} has format {version} and this Anima reads {known}: update Anima")
        return version

    def _lacks_its_wal(self, tables: Sequence[str]) -> bool:
        """Format 1 made even its tables in the write-ahead log, so of its first run only a header is in the file."""
        if tables:
            needs = schema.head.name in tables and self.connection.scalar(select(schema.head.c.needs_wal))
        else:
            needs = self.pragma("page_count")
        return bool(needs) and not write_ahead.size_bytes(self.path)

    def _prepare_reading(self) -> None:
        # A connection that may write clears up the files that it made. It would also move a write-ahead log that is
        # not its own into the file, so one that finds any only reads.
        has_wal = bool(write_ahead.size_bytes(self.path))
        try:
            version = self._open_file(_ALONE if self.stale_wal else "mode=ro" if has_wal else None)
        except AnimaError as error:
            if getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF not in _CANNOT_WRITE:
                raise
            self._connecting.close()
            version = self._open_file(_UNSHARED if has_wal else _ALONE)
        if not version:
            raise NoCompanion(f"there is no companion in {self.home} yet")
        self.pragma("temp_store=MEMORY")
        if version < schema.FORMAT_VERSION:
            file = self._driver
            self._connect("file::memory:")
            try:
                file.backup(self._driver)
            except sqlite3.DatabaseError as error:
                raise _explained(error, self.path) or error from error
            self.pragma("temp_store=MEMORY")
            self._migrate(version)
        self.pragma("query_only=ON")

    def _prepare_writing(self, before_migrating: Callable[[], object] | None) -> None:
        if self.stale_wal:
            with _writing_to(self.home):
                write_ahead.wal_of(self.path).unlink()
                write_ahead.index_of(self.path).unlink(missing_ok=True)
        version = self._open_file()
        outdated = 0 < version < schema.FORMAT_VERSION
        if outdated and before_migrating:
            before_migrating()
        if not version:  # ahead of the write-ahead log, so that the file alone is never blank
            self.pragma(f"page_size={PAGE_BYTES}")
            with self.transaction():
                schema.metadata.create_all(self.connection)
                self.pragma(f"application_id={schema.APPLICATION_ID}")
                self.pragma(f"user_version={schema.FORMAT_VERSION}")
        self._set_up_writing()
        if outdated:
            self._migrate(version)
        self.pragma("foreign_keys=ON")
        self._commits = self._stored_commits()

    def _set_up_writing(self) -> None:
        for pragma in _WRITER_PRAGMAS:
            self.pragma(pragma)
        if self.pragma("secure_delete") != 1:
            raise AnimaError("this build of SQLite cannot overwrite deleted text (secure_delete)")

    def _migrate(self, version: int) -> None:
        from anima_engine.log.migration import migrate

        self.pragma("foreign_keys=OFF")
        migrate(self, version)


def execute(driver: sqlite3.Connection, sql: str, rows: Sequence[Mapping[str, object]]) -> list[Any]:
    return (driver.execute(sql, rows[0]) if len(rows) == 1 else driver.executemany(sql, rows)).fetchall()


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino


@contextmanager
def _writing_to(home: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AnimaError(f"cannot write to the home folder {home}: {error.strerror}") from error


@cache
def _compiled(statement: ClauseElement, names: tuple[str, ...]) -> tuple[str, dict[str, Any]]:
    """Its text, and the values that are written into it."""
    compiled = statement.compile(dialect=sqlite.dialect(paramstyle="named"), column_keys=list(names))
    return str(compiled), {name: value for name, value in (compiled.params or {}).items() if value is not None}


_opening: ContextVar[tuple[Callable[[], sqlite3.Connection], Path]] = ContextVar("opening")


@cache
def _engine() -> Engine:
    """One for every file, since each engine compiles its statements afresh, and a backup opens several files."""
    # The driver's own transaction handling leaves DDL outside, so `transaction` emits BEGIN itself.
    engine = create_engine(
        "sqlite://", creator=lambda: _opening.get()[0](), poolclass=NullPool, isolation_level="AUTOCOMMIT"
    )
    event.listen(engine, "handle_error", _explain)
    return engine


def _explain(context: ExceptionContext) -> Exception | None:
    options = context.connection.get_execution_options() if context.connection else {}
    return _explained(context.original_exception, options.get("path") or _opening.get()[1])


def _explained(error: BaseException, path: Path) -> Exception | None:
    if isinstance(error, sqlite3.OperationalError):
        return AnimaError(f"cannot use {path}: {error}")
    if type(error) is sqlite3.DatabaseError:
        return LogDamaged(f"{path} is damaged ({error}); it was left as it is")
    return None

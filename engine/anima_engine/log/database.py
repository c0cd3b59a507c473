"""The connection to a companion's SQLite file: its pragmas, its lock, its transactions and its errors."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import ClauseElement, Connection, Engine, NullPool, create_engine, event
from sqlalchemy.dialects import sqlite
from sqlalchemy.engine import ExceptionContext

from anima_engine.errors import AnimaError
from anima_engine.log import WAY_TO_MEND, schema

LOG_NAME = "anima.db"
LOCK_NAME = "writer.lock"
BUSY_TIMEOUT_S = 10.0

_WRITER_PRAGMAS = (
    "page_size=8192",  # an event is about 2 KB, which would leave smaller pages half empty
    "journal_mode=WAL",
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

    A writer migrates a file of an older format. A reader leaves it as it is, and reads a migrated copy in memory.
    """

    def __init__(self, home: Path, *, write: bool, before_migrating: Callable[[], object] | None = None) -> None:
        self.home = home
        self.path = home / LOG_NAME
        self.writable = write
        self.damage: LogDamaged | None = None
        """Once a check on another thread has set it, no transaction begins."""
        self._depth = 0
        with ExitStack() as opened:
            if write:
                self._claim_home(opened)
            elif not self.path.is_file():
                raise NoCompanion(f'there is no companion in {home} yet: start `anima`, or run `anima say "hello"`')
            self.connection = self._file = opened.enter_context(self._connect(self.path))
            version = self._stored_version()
            if write:
                self._prepare_writing(version, before_migrating)
            else:
                self._prepare_reading(version, opened)
            self._opened = opened.pop_all()

    def close(self) -> None:
        self._opened.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing for a writer, one consistent view for a reader. An inner one joins the outer."""
        outermost = self._depth == 0
        if outermost:
            if self.damage:
                raise LogDamaged(*self.damage.args)
            self.run_sql("BEGIN IMMEDIATE" if self.writable else "BEGIN", [{}])
        self._depth += 1
        try:
            yield
            if outermost:
                self.run_sql("COMMIT", [{}])
        finally:
            self._depth -= 1
            # On an interrupt, SQLAlchemy has closed the connection, which rolls back.
            if outermost and not self.connection.invalidated and self._driver.in_transaction:
                self._driver.rollback()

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
        self._file.exec_driver_sql("VACUUM INTO ?", (str(target),))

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

    def _connect(self, to: Path | str) -> Connection:
        def connect() -> sqlite3.Connection:
            self._driver = sqlite3.connect(to, timeout=BUSY_TIMEOUT_S, check_same_thread=False)
            return self._driver

        token = _opening.set((connect, self.path))
        try:
            return _engine().connect().execution_options(path=self.path)
        finally:
            _opening.reset(token)

    def _stored_version(self) -> int:
        """0 for a blank file."""
        if not self.connection.exec_driver_sql("SELECT count(*) FROM sqlite_master").scalar():
            return 0
        version, known = self.pragma("user_version"), schema.FORMAT_VERSION
        if self.pragma("application_id") != schema.APPLICATION_ID or not isinstance(version, int) or version < 1:
            raise LogDamaged(f"{self.path} is not a companion's log")
        if version > known:
            raise AnimaError(f"{self.path} has format {version} and this Anima reads {known}: update Anima")
        return version

    def _prepare_reading(self, version: int, opened: ExitStack) -> None:
        if not version:
            raise NoCompanion(f"there is no companion in {self.home} yet")
        if version < schema.FORMAT_VERSION:
            file = self._driver
            self.connection = opened.enter_context(self._connect(":memory:"))
            try:
                file.backup(self._driver)
            except sqlite3.DatabaseError as error:
                raise _explained(error, self.path) or error from error
            self.pragma("temp_store=MEMORY")
            self._migrate(version)
        self.pragma("query_only=ON")

    def _prepare_writing(self, version: int, before_migrating: Callable[[], object] | None) -> None:
        outdated = 0 < version < schema.FORMAT_VERSION
        if outdated and before_migrating:
            before_migrating()
        for pragma in _WRITER_PRAGMAS:
            self.pragma(pragma)
        if self.pragma("secure_delete") != 1:
            raise AnimaError("this build of SQLite cannot overwrite deleted text (secure_delete)")
        if outdated:
            self._migrate(version)
        elif not version:
            with self.transaction():
                schema.metadata.create_all(self.connection)
                self.pragma(f"application_id={schema.APPLICATION_ID}")
                self.pragma(f"user_version={schema.FORMAT_VERSION}")
        self.pragma("foreign_keys=ON")

    def _migrate(self, version: int) -> None:
        from anima_engine.log.migration import migrate

        self.pragma("foreign_keys=OFF")
        migrate(self, version)


def execute(driver: sqlite3.Connection, sql: str, rows: Sequence[Mapping[str, object]]) -> list[Any]:
    return (driver.execute(sql, rows[0]) if len(rows) == 1 else driver.executemany(sql, rows)).fetchall()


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

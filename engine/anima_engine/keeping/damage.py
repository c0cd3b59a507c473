"""Noticing damage when a log is opened for writing, and keeping work that reads all of it out of the writer's way."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from anima_engine.errors import AnimaError
from anima_engine.keeping import copies, replacement, shelf
from anima_engine.log import write_ahead
from anima_engine.log.database import LOG_NAME, Database, LogDamaged
from anima_engine.log.store import EventStore
from anima_engine.memory.forgetting import unscrubbed

ALWAYS_CHECKED_BYTES = 4_000_000
"""A larger file is checked only if it is not as Anima closed it. The daily backup reads all of it in any case."""
SEAL_NAME = "closed"
LEFT_OPEN = b"open"
"""The seal of a file that a writer has. One that finds it follows a crash."""

OnDamage = Callable[[LogDamaged], None]


@contextmanager
def checked_log(
    home: Path, on_damage: OnDamage | None = None, on_set_aside: Callable[[Path], None] = lambda _: None
) -> Iterator[Database]:
    """The writer's connection. Raises LogDamaged before anything is written, and where a birth would hide a loss.

    SQLite survives a crash unless the disk fails it, so after one a large file is checked beside the writer, and only
    the user's words and choices wait for that. Damage then ends all writing, and goes to `on_damage` or else is raised
    on closing. `on_set_aside` gets the folder of another life that a program had put in the open log's place.
    """
    from anima_engine.keeping.backups import back_up  # which checks for damage in turn

    path, seal = home / LOG_NAME, home / SEAL_NAME

    def look_over() -> None:
        if kept := replacement.finish(home):
            on_set_aside(kept)
        if not (path.is_file() and path.stat().st_size):
            if shelf.listed(home):
                raise LogDamaged(
                    f"{path} is missing or empty, but {home} has backups (to start anew, delete that folder)"
                )
            if write_ahead.size_bytes(path):
                raise AnimaError(f"{path} is missing or empty, and {LOG_NAME}-wal is only a part of it: copy both")

    def put_back() -> None:
        if kept := replacement.put_back(database):
            on_set_aside(kept)

    crashed = sealed = False
    with suppress(OSError):
        if _is_large(home):
            found = seal.read_bytes()
            crashed, sealed = found == LEFT_OPEN, found == _outline(home)
    database = Database(
        home, write=True, once_claimed=look_over, before_migrating=lambda: back_up(home, "before-migration")
    )
    with closing(database):
        database.on_replaced = put_back
        thread, checking = ThreadPoolExecutor(1, "upkeep"), None
        if crashed and not unscrubbed(database):  # which opening finishes, by rewriting all text
            checking = thread.submit(_check_beside, database, on_damage)
            database.await_check = partial(_await, checking, database)
        elif not sealed:
            check(database)
        try:
            if not checking:
                _seal(home, LEFT_OPEN)
            yield database
        finally:
            thread.shutdown()
            if database.damage and not on_damage:
                raise database.damage
            if home.is_dir() and not database.damage:
                database.mind_the_files()
    if not (checking and checking.exception()):
        _seal(home)


def check(database: Database) -> None:
    try:
        EventStore(database).check()
    except (TypeError, ValueError) as error:
        raise LogDamaged(f"{database.path} is damaged: it holds values that no log has") from error
    except AnimaError as error:
        if copies.is_damage(error.__cause__):
            raise LogDamaged(str(error)) from error
        raise


def _await(checking: Future[None], writer: Database) -> None:
    if checking.exception() and writer.damage:
        raise LogDamaged(*writer.damage.args)


def _check_beside(writer: Database, on_damage: OnDamage | None) -> None:
    try:
        with closing(Database(writer.home, write=False)) as reader:
            check(reader)
    except Exception as error:
        _seal(writer.home, b"")  # the next start checks first
        if isinstance(error, LogDamaged):
            writer.damage = error
            if on_damage:
                on_damage(error)
        raise


def _is_large(home: Path) -> bool:
    return (home / LOG_NAME).stat().st_size > ALWAYS_CHECKED_BYTES


def _seal(home: Path, mark: bytes | None = None) -> None:
    """By default, as closed. A seal that is lost or torn costs only a check."""
    with suppress(OSError):
        if _is_large(home):
            (home / SEAL_NAME).write_bytes(_outline(home) if mark is None else mark)


def _outline(home: Path) -> bytes:
    """A crash leaves the write-ahead log behind."""
    found = (home / LOG_NAME).stat()
    return f"{found.st_size} {found.st_mtime_ns} {(home / f'{LOG_NAME}-wal').exists()}".encode()

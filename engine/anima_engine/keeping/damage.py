"""Noticing damage when a log is opened for writing."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from anima_engine.errors import AnimaError
from anima_engine.keeping import copies, shelf
from anima_engine.log.database import LOG_NAME, Database, LogDamaged
from anima_engine.log.store import EventStore

ALWAYS_CHECKED_BYTES = 4_000_000
"""A larger file is checked only if it is not as Anima closed it. The daily backup reads all of it in any case."""
SEAL_NAME = "closed"


@contextmanager
def checked_log(home: Path) -> Iterator[Database]:
    """The writer's connection. Raises LogDamaged before anything is written, and where a birth would hide a loss."""
    from anima_engine.keeping.backups import back_up  # which checks for damage in turn

    path, seal = home / LOG_NAME, home / SEAL_NAME
    size = path.stat().st_size if path.is_file() else 0
    if not size and shelf.listed(home):
        raise LogDamaged(f"{path} is missing or empty, but {home} has backups (to start anew, delete that folder)")
    sealed = False
    with suppress(OSError):
        sealed = size > ALWAYS_CHECKED_BYTES and seal.read_bytes() == _outline(home)
    with closing(Database(home, write=True, before_migrating=lambda: back_up(home, "before-migration"))) as database:
        if not sealed:
            check(database)
        yield database
    with suppress(OSError):
        if path.stat().st_size > ALWAYS_CHECKED_BYTES:
            seal.write_bytes(_outline(home))


def check(database: Database) -> None:
    try:
        EventStore(database).check()
    except (TypeError, ValueError) as error:
        raise LogDamaged(f"{database.path} is damaged: it holds values that no log has") from error
    except AnimaError as error:
        if copies.is_damage(error.__cause__):
            raise LogDamaged(str(error)) from error
        raise


def _outline(home: Path) -> bytes:
    """A crash leaves the write-ahead log behind."""
    found = (home / LOG_NAME).stat()
    return f"{found.st_size} {found.st_mtime_ns} {(home / f'{LOG_NAME}-wal').exists()}".encode()
